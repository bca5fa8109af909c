"""Other programs that tests run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


def require(*programs: str) -> None:
    """Skips the test if one is not on PATH; in CI that is a failure."""
    if missing := [program for program in programs if not shutil.which(program)]:
        reason = f"NOT TESTED: {', '.join(missing)} not found; tests/run installs what it can"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)


def output_of(
    *command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None, exit: int = 0
) -> str:
    """Runs a command, with `env` added to the environment, and checks its exit status."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == exit, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout
