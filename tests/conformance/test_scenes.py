"""The plugin's answers on recordings of real controllers, judged by the recordings' own verifier.

SVELTOS_CONFORMANCE_DIR holds lab/verify and scenes/NAME/truth.json.
"""

import json
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from support.plugin import BINARY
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


@cache
def verify(scene: str, user: str) -> str:
    """One replay serves all of a scene's checks."""
    command = [sys.executable, f"{MATERIAL}/lab/verify", str(BINARY), f"{MATERIAL}/scenes/{scene}"]
    command += ["--viewer"] if user == "viewer" else []
    done = subprocess.run(command + check_names(scene, user), capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("scene", "user", "check"),
    [(s, user, c) for s in SCENES for user in ("admin", "viewer") for c in check_names(s, user)],
)
def test_scene(scene, user, check):
    require(*PROGRAMS)
    output = verify(scene, user)
    verdict = re.search(rf"^(ok|FAIL) +{re.escape(check)}: .*(\n {{7}}.*)*", output, re.M)
    if not verdict or verdict[1] != "ok":
        pytest.fail(verdict[0] if verdict else output, pytrace=False)
