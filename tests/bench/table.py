"""The table of results."""

import os
import platform
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .measure import Cost


@dataclass
class Row:
    work: str
    plugin: Cost
    comparisons: list[str]
    floor: Cost | None = None
    peer: tuple[str, Cost] | None = None


def times_floor(plugin: Cost, floor: Cost) -> str:
    return f"{figure(plugin.wall / floor.wall)}x the floor"


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 20 else f"{value:.{1 if abs(value) >= 3 else 2}f}"


def _seconds(value: float) -> str:
    return f"{figure(value * 1000)} ms" if value < 0.1 else f"{figure(value)} s"


def _line(row: Row) -> str:
    peer = ""
    if row.peer:
        name, cost = row.peer
        peer = f"{name}: {_seconds(cost.wall)}, {figure(cost.megabytes)} MB"
    cells = [
        row.work,
        _seconds(row.plugin.wall),
        _seconds(row.plugin.cpu),
        f"{figure(row.plugin.megabytes)} MB",
        _seconds(row.floor.wall) if row.floor else "",
        peer,
        "; ".join(row.comparisons),
    ]
    return f"| {' | '.join(cells)} |"


def _version(*command: str) -> str:
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    numbers = re.findall(r"\d+\.\d+[.\d]*", output)
    return f"{command[0]} {numbers[0]}"


def _machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    versions = [_version(program, "--version") for program in ("kube-apiserver", "etcd", "curl")]
    return (
        f"{len(os.sched_getaffinity(0))} cores ({models[0] if models else platform.machine()}) "
        f"and {gigabytes:.0f} GB, shared with the servers; {', '.join(versions)}."
    )


def markdown(rows: list[Row]) -> str:
    head = ["| Work | Time | CPU | Memory | Floor | Peer | Compared |", "|---" * 7 + "|"]
    return "\n".join([*head, *map(_line, rows), "", _machine()])
