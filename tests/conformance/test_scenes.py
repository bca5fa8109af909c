"""The plugin's answers on recordings of real controllers, judged by the recordings' own verifier.

SVELTOS_CONFORMANCE_DIR holds lab/verify and scenes/NAME/truth.json.
"""

import json
import os
import re
import tempfile
from functools import cache
from pathlib import Path

import pytest

from conformance.replay import replayed
from support.plugin import BINARIES
from support.programs import require
from support.servers import PROGRAMS

MATERIAL = Path(os.environ["SVELTOS_CONFORMANCE_DIR"])
SCENES = sorted(truth.parent.name for truth in MATERIAL.glob("scenes/*/truth.json"))
assert SCENES, f"no scenes/*/truth.json under {MATERIAL}"

# Only a server's dry run shows that a field is immutable, and that takes the right to patch.
NEED_PATCH = {"diff-immutable"}


def check_names(scene: str, user: str) -> list[str]:
    checks = json.loads((MATERIAL / "scenes" / scene / "truth.json").read_text())["checks"]
    return [
        check["name"]
        for check in checks
        if user == "admin" or not (check.get("writes") or check["name"] in NEED_PATCH)
    ]


RUNS = [(binary, user) for binary in BINARIES for user in ("viewer", "admin")]


@cache
def outputs(scene: str) -> dict[tuple[str, str], str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        replayed(MATERIAL, MATERIAL / "scenes" / scene, Path(folder)) as replay,
    ):
        return {
            (binary, user): replay.verify(BINARIES[binary], user, check_names(scene, user))
            for binary, user in RUNS
        }


@pytest.mark.servers
@pytest.mark.parametrize(
    ("scene", "binary", "user", "check"),
    [(s, binary, user, c) for s in SCENES for binary, user in RUNS for c in check_names(s, user)],
)
def test_scene(scene, binary, user, check):
    require(*PROGRAMS)
    output = outputs(scene)[binary, user]
    verdict = re.search(rf"^(ok|FAIL) +{re.escape(check)}: .*(\n {{7}}.*)*", output, re.M)
    if not verdict or verdict[1] != "ok":
        pytest.fail(verdict[0] if verdict else output, pytrace=False)
