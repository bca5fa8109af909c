"""Fleets that last for a whole file."""

from collections.abc import Iterator

import pytest

from support.fleet import Fleet
from support.programs import require
from support.servers import Servers
from support.sources import FileServer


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
