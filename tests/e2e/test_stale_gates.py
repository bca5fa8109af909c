"""What Sveltos waits for before it uninstalls a release that has left its profile."""

import pytest

from support.model import Release
from support.objects import config_map

BUSY = {
    "name": "drained",
    "featureID": "Helm",
    "version": "v1",
    "kind": "ConfigMap",
    "namespace": "jobs",
    "script": 'function evaluate() return {healthy = false, message = "busy"} end',
}


@pytest.mark.parametrize(
    ("checks", "passes_with_no_match"), [("preDeleteChecks", True), ("preDeployChecks", False)]
)
def test_an_uninstall_waits_for_the_checks(fleet, sveltos, checks, passes_with_no_match):
    edge = fleet.cluster("edge")
    kept, left = (Release(name, "shop", [config_map(name)]) for name in ("kept", "left"))
    deployed = fleet.deploy(fleet.profile("apps", kept, left, **{checks: [BUSY]}), edge)
    charts = {"helmCharts": deployed.profile.spec["helmCharts"][:1]}
    fleet.api.patch(deployed.profile.object, {"spec": charts})
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": charts}})
    assert sveltos.json("stale").item("left")["removal"]["automatic"] == passes_with_no_match
    edge.api.apply(config_map("running", namespace="jobs"))
    said = f"not while drained of its {checks} fails on ConfigMap jobs/running: busy"
    assert sveltos.json("stale").item("left")["removal"] == {"automatic": False, "message": said}
