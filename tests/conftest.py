"""Fixtures. Servers start when first needed and are wiped after each test that used them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from support.api import Api
from support.fleet import Fleet
from support.plugin import Plugin
from support.programs import require
from support.servers import PROGRAMS, Servers
from support.sources import FileServer
from support.standing import borrowed
from sweeps.counts import COUNTS


def pytest_itemcollected(item: pytest.Function) -> None:
    if "running_servers" in item.fixturenames:
        item.add_marker("servers")


def pytest_sessionfinish(session: pytest.Session) -> None:
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["counts"] = dict(COUNTS)


def pytest_testnodedown(node: Any) -> None:
    """Adds up what xdist's workers counted. One that crashed has no output."""
    COUNTS.update(getattr(node, "workeroutput", {}).get("counts", {}))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for what, count in COUNTS.items():
        terminalreporter.write_line(f"{count} {what}")


@pytest.fixture(scope="session")
def running_servers(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Servers]:
    require(*PROGRAMS)
    with borrowed() as standing:
        started = standing or Servers(tmp_path_factory.mktemp("servers"))
        started.reset()
        yield started
        started.stop()


@pytest.fixture
def servers(running_servers: Servers) -> Iterator[Servers]:
    yield running_servers
    running_servers.reset()


@pytest.fixture
def management(servers: Servers) -> Api:
    """Serves the Sveltos, Cluster API and Flux kinds."""
    return servers.get("management")


@pytest.fixture
def karmada(servers: Servers) -> Api:
    """Serves the Karmada kinds and nothing of Sveltos."""
    return servers.get("karmada")


@pytest.fixture
def fleet(servers: Servers) -> Fleet:
    """Sveltos installed in agent mode, with no cluster yet."""
    built = Fleet(servers)
    built.install()
    return built


@pytest.fixture
def server() -> Iterator[FileServer]:
    """Serves charts and other files on loopback."""
    started = FileServer()
    yield started
    started.stop()


@pytest.fixture
def home(tmp_path: Path) -> Path:
    folder = tmp_path / "home"
    folder.mkdir()
    return folder


@pytest.fixture
def sveltos(home: Path, management: Api) -> Plugin:
    """The plugin, with the management cluster's administrator in KUBECONFIG."""
    return Plugin(home, management)


@pytest.fixture
def offline(home: Path) -> Plugin:
    """The plugin with no kubeconfig; starts no server."""
    return Plugin(home)
