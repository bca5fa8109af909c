"""Fleets that last for a whole file, and the counts that close a run."""

from collections.abc import Iterator
from typing import Any

import pytest

from support.fleet import Fleet
from support.programs import require
from support.servers import Servers
from support.sources import FileServer
from sweeps.counts import COUNTS


@pytest.fixture(scope="module")
def lasting_fleet(running_servers: Servers) -> Iterator[Fleet]:
    built = Fleet(running_servers)
    built.install()
    yield built
    running_servers.reset()


@pytest.fixture(scope="module")
def charts() -> Iterator[FileServer]:
    require("helm")
    started = FileServer()
    yield started
    started.stop()


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for what, count in COUNTS.items():
        terminalreporter.write_line(f"{count} {what}")
