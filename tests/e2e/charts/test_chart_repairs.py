"""Repairs of a chart's crds/, which an upgrade does not always write."""

import pytest
import yaml

from support.api import wait_until
from support.crds import crd
from support.deploy import CONTROLLER, FIELD_MANAGER
from support.model import DRIFT_MODE
from support.releases import run_version

CUP = crd("example.com/v1", "Cup")
UPGRADED = {"options": {"upgradeOptions": {"upgradeCRDs": True}}}


@pytest.mark.parametrize(
    ("version", "entry", "reason", "writer"),
    [
        ("v1.14.0", {}, "NeedsDirect", (CONTROLLER, "Apply")),
        ("v1.6.1", {}, "NeedsDirect", (CONTROLLER, "Update")),
        ("v1.6.1", UPGRADED, None, (FIELD_MANAGER, "Apply")),
    ],
)
def test_one_that_is_gone_is_put_back(chart, fleet, edge, sveltos, version, entry, reason, writer):
    conf = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}"
    chart.publish("1.0.0", {"templates/conf.yaml": conf, "crds/cup.yaml": yaml.dump(CUP)})
    chart.deploy(edge, entry=entry, syncMode=DRIFT_MODE, extraLabels={"a": "b"} if entry else {})
    run_version(fleet, version)
    edge.api.delete(CUP)
    wait_until(lambda: not edge.api.find(CUP), "the CRD to go")
    name = CUP["metadata"]["name"]
    assert "crds/" in sveltos.json("drift").item(name)["repair"]["message"]
    assert sveltos.json("reconcile", "--dry-run", f"crd/{name}").items[0].get("reason") == reason
    result = sveltos.json("reconcile", "--direct", "--yes", f"crd/{name}")
    assert (result.exit, result.item(name)["action"]) == (0, "Repaired")
    made = edge.api.get(CUP)["metadata"]
    written = [e for e in made["managedFields"] if "subresource" not in e]
    assert [(each["manager"], each["operation"]) for each in written] == [writer]
    assert "labels" not in made
