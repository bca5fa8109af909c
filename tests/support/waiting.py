"""For tests of --wait: the plugin in the background, and a workload that keeps it waiting."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .api import Api, ref
from .plugin import SANITIZER_REPORT, Plugin, Result


def crash(api: Api, name: str, **more: object) -> None:
    """Gives the workload of this name a pod in a crash loop. `more` is for its container."""
    pod = ref("v1", "Pod", f"{name}-1", "shop")
    pod["metadata"]["labels"] = {"app": name}
    api.apply(ref("v1", "ServiceAccount", "default", "shop"))
    api.apply({**pod, "spec": {"containers": [{"name": "app", "image": "app", **more}]}})
    state = {"waiting": {"reason": "CrashLoopBackOff"}}
    container = {"name": "app", "image": "app", "imageID": "", "ready": False, "restartCount": 3}
    api.set_status(pod, {"containerStatuses": [{**container, "state": state}]})


class Waiter:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self.said = ""

    def says(self, text: str) -> None:
        """Reads stderr up to a line with this text."""
        assert self.process.stderr
        for line in self.process.stderr:
            self.said += line
            if text in line:
                return
        raise AssertionError(f"it ended without saying {text!r}: {self.said}")

    def keeps_waiting(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1.5)
        return self.process.returncode is None

    def result(self) -> Result:
        stdout, stderr = self.process.communicate(timeout=100)
        assert not SANITIZER_REPORT.search(stderr), stderr
        return Result(self.process.returncode, stdout, self.said + stderr)


@contextmanager
def waiting(plugin: Plugin, *arguments: str | Path) -> Iterator[Waiter]:
    command: list[str | Path] = [
        plugin.binary,
        "health",
        "--wait",
        "--timeout=90s",
        "-o",
        "json",
        *arguments,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=plugin.env, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Waiter(process)
        finally:
            process.kill()
