"""preDeployChecks and preDeleteChecks, as `diff` runs them against the cluster."""

import pytest

from support.api import b64
from support.model import Release
from support.objects import config_map, secret
from support.proposals import edited, holding, propose

OPEN = "function evaluate() return {healthy = obj.data.open == 'yes', message = obj.data.why} end"


def check(feature, kind="ConfigMap", script=OPEN):
    where = {"version": "v1", "group": "", "kind": kind, "namespace": "gate"}
    return {"name": "door", "featureID": feature, **where, "script": script}


@pytest.fixture
def edge(fleet):
    cluster = fleet.cluster("edge")
    cluster.api.apply(config_map("door", {"open": "no", "why": "closed for the night"}, "gate"))
    return cluster


def test_a_change_waits_until_its_check_passes(fleet, sveltos, edge):
    source = fleet.source("web", [config_map("web")])
    profile = fleet.profile("web", source, preDeployChecks=[check("Resources")])
    fleet.deploy(profile, edge)
    assert sveltos.json("diff").exit == 0
    assert not [
        event
        for event in edge.api.audit()
        if "/namespaces/gate/configmaps?" in event["requestURI"] and event["verb"] == "list"
    ]
    files = [holding(source, config_map("web", {"size": "large"}))]
    assert propose(sveltos, files).item("web", action="Update")["notes"] == [
        "held back: door of preDeployChecks fails on ConfigMap gate/door: closed for the night"
    ]
    retiered = [edited(fleet.api.get(profile.object), tier=50)]
    assert "closed for the night" in propose(sveltos, retiered).item("web")["notes"][0]
    edge.api.apply(config_map("door", {"open": "yes"}, "gate"))
    assert "notes" not in propose(sveltos, files).item("web")


def test_an_uninstall_waits_for_the_delete_checks(fleet, sveltos, edge):
    release = Release("cache", "shop", [config_map("conf")])
    profile = fleet.profile("cache", release, preDeleteChecks=[check("Helm")])
    fleet.deploy(profile, edge)
    dropped = propose(sveltos, [edited(fleet.api.get(profile.object), helmCharts=[])])
    for result in (dropped, sveltos.json("diff", "--delete", "clusterprofile/cache")):
        for name in ("cache", "conf"):
            assert "held back: door of preDeleteChecks" in result.item(name)["notes"][0]
            assert result.item(name)["held"]


def test_a_proposed_check_learns_nothing_of_a_secret(fleet, sveltos, edge):
    profile = fleet.profile("web", config_map("web"))
    fleet.deploy(profile, edge)
    probe = (
        "function evaluate() return {healthy = obj.data.key == 'YQ==', message = obj.data.key} end"
    )
    checks = [check("Resources", "Secret", probe), check("Resources")]
    files = [edited(fleet.api.get(profile.object), preDeployChecks=checks, tier=50)]
    outputs = set()
    for value in ("a", "b"):
        edge.api.apply(secret("key", {"key": value}, "gate"))
        outputs.add(propose(sveltos, files).stdout)
    (output,) = outputs
    assert "whose proposed script, without --show-secrets, cannot be run" in output
    assert "fails on" not in output
    assert "fails on Secret gate/key: Yg==" in propose(sveltos, files, "--show-secrets").stdout


def test_a_script_that_cannot_be_run_does_not_quote_a_secret(fleet, sveltos, edge):
    probe = "function evaluate() return {healthy = metrics[obj.data.key] > 0} end"
    source = fleet.source("web", [config_map("web")])
    checks = [check("Resources", "Secret", probe)]
    fleet.deploy(fleet.profile("web", source, preDeployChecks=checks), edge)
    edge.api.apply(secret("key", {"key": "canary-key"}, "gate"))
    files = [holding(source, config_map("web", {"size": "large"}))]
    (note,) = propose(sveltos, files).item("web")["notes"]
    assert "could not be run" in note and b64("canary-key") not in note
    assert b64("canary-key") in propose(sveltos, files, "--show-secrets").stdout
