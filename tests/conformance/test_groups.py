"""The finished groups of the recordings' cases, judged by the recordings' own runners.

SVELTOS_CONFORMANCE_DIR holds pending/groups.json, which names each group's cases and scene checks.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.plugin import BINARIES, BINARY
from support.programs import require
from support.servers import PROGRAMS

MATERIAL = Path(os.environ["SVELTOS_CONFORMANCE_DIR"])
GROUPS = json.loads((MATERIAL / "pending/groups.json").read_text())
FINISHED = ("promises", "fidelity", "gate", "health", "karmada")
# A sanitized binary cannot start within the address space that this case allows.
NEEDS_PLAIN_BINARY = "little_memory_*"


@pytest.mark.servers
@pytest.mark.parametrize(("group", "part"), [(g, part) for g in FINISHED for part in GROUPS[g]])
def test_group(group, part):
    require("helm", "tmux", *PROGRAMS)
    names = [n for n in GROUPS[group][part] if n != NEEDS_PLAIN_BINARY or "release" in BINARIES]
    runner, chosen = (
        ("cases", [f"-k{n}" for n in names]) if part.endswith(".py") else ("verify", names)
    )
    command = [
        MATERIAL / "lab" / runner,
        BINARIES.get("release", BINARY),
        MATERIAL / "pending" / part,
    ]
    done = subprocess.run([sys.executable, *command, *chosen], capture_output=True, text=True)
    if done.returncode or "ok " not in done.stdout:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
