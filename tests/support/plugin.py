"""Runs the plugin as a user would, and checks what must hold for every run."""

import json
import os
import re
import subprocess
import threading
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import jsonschema

from .api import Api, Object

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SVELTOS_PLUGIN", ROOT / "build/plugin/kubectl-sveltos")).absolute()
# Those that must give the recorded answers: the static release too, when it is named.
BINARIES = {"built": BINARY}
if "SVELTOS_RELEASE_PLUGIN" in os.environ:
    BINARIES["release"] = Path(os.environ["SVELTOS_RELEASE_PLUGIN"]).absolute()
SCHEMAS = ROOT / "docs/schemas"
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+:\d+: runtime error: ")
INHERITED = re.compile(r"PATH|TMPDIR|\w+SAN_OPTIONS|GCOV_\w+")


@cache
def _validators(thread: int) -> dict[str, Any]:
    """By kind of report. A resolver keeps its place in a schema, so each thread has its own."""
    schemas = {file.as_uri(): json.loads(file.read_text()) for file in SCHEMAS.glob("*.json")}
    return {
        Path(uri).stem: jsonschema.Draft7Validator(
            schema, resolver=jsonschema.RefResolver(uri, schema, store=schemas)
        )
        for uri, schema in schemas.items()
        if uri.endswith("Report.json")
    }


def validate(report: Object) -> None:
    """Checks a report against its kind's JSON Schema."""
    validators = _validators(threading.get_ident())
    assert report.get("kind") in validators, f"no schema for a report of kind {report.get('kind')}"
    validators[report["kind"]].validate(report)


@dataclass
class Result:
    exit: int
    stdout: str
    stderr: str

    @cached_property
    def report(self) -> Object:
        assert self.stdout, f"no report; exit {self.exit}: {self.stderr}"
        report: Object = json.loads(self.stdout)
        validate(report)
        return report

    @property
    def items(self) -> list[Object]:
        return list(self.report["items"])

    @property
    def gaps(self) -> list[Object]:
        return list(self.report["gaps"])

    def item(self, name: str, **fields: object) -> Object:
        """The one item whose object has this name, and which has these fields."""
        found = [
            item
            for item in self.items
            if item.get("object", {}).get("name") == name
            and all(item.get(key) == value for key, value in fields.items())
        ]
        assert len(found) == 1, f"{len(found)} items for {name} {fields}: {self.stdout}"
        return found[0]


class Plugin:
    """Runs in an empty HOME, which is also the working directory; `env` may be edited."""

    def __init__(self, home: Path, api: Api | None = None) -> None:
        self.home = home
        self.api = api
        self.binary = BINARY
        self.env = {key: value for key, value in os.environ.items() if INHERITED.fullmatch(key)}
        self.env |= {"HOME": str(home), "LANG": "C.UTF-8"}
        if api:
            self.env["KUBECONFIG"] = str(api.kubeconfig_file())

    def __call__(
        self,
        *arguments: str | Path,
        user: str | None = None,
        env: dict[str, str] | None = None,
        stdin: str = "",
        timeout: float = 120,
    ) -> Result:
        environment = {**self.env, **(env or {})}
        if user:
            assert self.api, "a user needs a server"
            environment["KUBECONFIG"] = str(self.api.kubeconfig_file(user))
        done = subprocess.run(
            [self.binary, *arguments],
            cwd=self.home,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        assert done.returncode >= 0, f"killed by signal {-done.returncode}: {done.stderr}"
        return Result(done.returncode, done.stdout, done.stderr)

    def json(
        self,
        *arguments: str | Path,
        user: str | None = None,
        env: dict[str, str] | None = None,
        stdin: str = "",
    ) -> Result:
        """Adds `-o json`, and validates the report unless the run gave none."""
        result = self(*arguments, "-o", "json", user=user, env=env, stdin=stdin)
        assert not result.stdout or result.report
        return result
