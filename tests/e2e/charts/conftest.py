from pathlib import Path

import pytest

from support.charts import Chart, put_on_path
from support.fleet import Fleet
from support.model import Cluster
from support.plugin import Plugin
from support.sources import FileServer


@pytest.fixture
def edge(fleet: Fleet) -> Cluster:
    return fleet.cluster("edge")


@pytest.fixture
def chart(fleet: Fleet, server: FileServer, sveltos: Plugin, tmp_path: Path) -> Chart:
    return Chart(fleet, server, sveltos, tmp_path / "helm")


@pytest.fixture(params=["helm", "helm3"])
def either_helm(request: pytest.FixtureRequest, sveltos: Plugin, tmp_path: Path) -> None:
    """The plugin renders with the newest helm, then with the oldest."""
    put_on_path(sveltos, request.param, tmp_path / "bin")
