"""Every command in every format, for the sweeps that read all that comes out."""

import os
import pty
import select
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from support.plugin import SANITIZER_REPORT, Plugin, Result

COMMANDS = (
    "clusters",
    "drift --all --strict",
    "diff --all --full",
    "diff --reported --all",
    "stale",
    "health --all",
    "render",
    "inventory",
    "prune --dry-run --allow-empty",
    "reconcile --dry-run",
    "reconcile --dry-run --direct",
)
FORMATS = ("", "wide", "json", "yaml", "name")
# Shows each change of a writer in turn, and declines it.
ONE_BY_ONE = {b"[o]ne": b"o\n", b"[q]uit": b"n\n"}


def in_every_format(commands: Sequence[str] = COMMANDS) -> Iterator[str]:
    for command in commands:
        own = ("markdown", "github") if command.startswith("diff") else ()
        for name in (*FORMATS, *own):
            yield f"{command} -o {name}" if name else command


def run_all(plugin: Plugin, commands: Sequence[str], *more: str) -> dict[str, Result]:
    """A mistyped command would print nothing and so pass, so each must give a report."""
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda command: plugin(*command.split(), *more), commands)
        by_command = dict(zip(commands, results, strict=True))
    for command, result in by_command.items():
        assert result.stdout or "-o name" in command, f"{command}: {result.stderr[-500:]}"
    return by_command


def converse(plugin: Plugin, arguments: Sequence[str], answers: dict[bytes, bytes]) -> str:
    """All that a terminal is sent. Each key of `answers` is answered whenever it is shown."""
    ours, theirs = pty.openpty()
    env = {**plugin.env, "TERM": "xterm", "PAGER": "", "LINES": "200", "COLUMNS": "400"}
    command = [str(plugin.binary), *arguments]
    shown, answered = b"", 0
    with subprocess.Popen(
        command, cwd=plugin.home, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other side has closed
            while select.select([ours], [], [], 120)[0] and (more := os.read(ours, 1 << 16)):
                shown += more
                if asked := [key for key in answers if key in shown[answered:]]:
                    os.write(ours, answers[asked[0]])
                    answered = len(shown)
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
    os.close(ours)
    text = shown.decode(errors="replace")
    assert process.returncode >= 0 and not SANITIZER_REPORT.search(text), text
    return text
