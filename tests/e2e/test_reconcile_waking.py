"""When the controller hears reconcile's request, and what may keep it from acting on it."""

import pytest

from support.api import b64
from support.model import DRIFT_MODE, SVELTOS, timestamp
from support.objects import config_map
from support.reconciling import await_request, feature, is_reset, reconciling
from support.releases import run_version

NOW = ("reconcile", "--yes", "--no-wait")
MAP = config_map("web")
GATED = "failed to validate preDeployChecks health check 'database' for feature Resources failed"


@pytest.fixture
def deployed(fleet):
    deployed = fleet.deploy(fleet.profile("web", MAP), fleet.cluster("edge"))
    deployed.cluster.api.patch(MAP, {"data": {"key": "mine"}})
    return deployed


def is_retriggered(deployed):
    metadata = deployed.hub.get(deployed.summary)["metadata"]
    return f"{SVELTOS}retrigger" in metadata.get("annotations", {})


def poll_in(deployed, seconds):
    moment = timestamp(-seconds)
    deployed.hub.set_status(deployed.summary, {"nextReconcileTime": moment})
    return moment


@pytest.mark.parametrize("version", ["v1.4.0", "main"])
def test_without_retrigger_every_request_changes_the_hash(fleet, sveltos, deployed, version):
    run_version(fleet, version)
    hashes = []
    for _ in range(3):
        assert sveltos(*NOW).exit == 0
        hashes.append(feature(deployed).get("hash"))
        deployed.cluster.api.patch(MAP, {"data": MAP["data"]})
        assert sveltos.json("reconcile", "--dry-run").items[0]["trigger"] == "Unanswered"
    assert hashes == [None, b64("reconcile requested"), None]
    assert not is_retriggered(deployed)
    (item,) = sveltos.json("reconcile", "--yes", "--timeout=1s").items
    assert "has not taken up the request" in item["outcome"]


@pytest.mark.parametrize("version", ["v1.4.0", "v1.5.0"])
def test_a_feature_with_no_status_is_woken_too(fleet, sveltos, deployed, version):
    run_version(fleet, version)
    fleet.api.set_status(deployed.summary, {"featureSummaries": None})
    assert sveltos(*NOW).exit == 0
    assert is_retriggered(deployed) if version == "v1.5.0" else is_reset(deployed)


@pytest.mark.parametrize(("seconds", "flags"), [(3600, []), (200, ["--timeout=3m"])])
def test_a_poll_beyond_the_timeout_is_not_waited_for(sveltos, deployed, seconds, flags):
    moment = poll_in(deployed, seconds)
    assert f"will not start before {moment}" in sveltos("reconcile", "--dry-run").stdout
    result = sveltos.json("reconcile", "--yes", *flags)
    (item,) = result.items
    assert (result.exit, item["action"], item["notBefore"]) == (1, "TimedOut", moment)
    assert "nextReconcileTime" in item["outcome"] and is_reset(deployed)


def test_the_default_timeout_allows_for_a_poll(sveltos, deployed):
    poll_in(deployed, 330)
    with reconciling(sveltos) as waiter:
        await_request(deployed)
        assert waiter.keeps_waiting()
        deployed.run()
        result = waiter.result()
    assert (result.exit, result.items[0]["action"]) == (0, "Repaired")


def test_a_failing_gate_ends_the_wait(sveltos, deployed):
    with reconciling(sveltos) as waiter:
        await_request(deployed)
        failed = {"status": "Failed", "failureMessage": GATED, "lastAppliedTime": timestamp(-1)}
        deployed.set_feature("Resources", hash=b64("new"), **failed)
        result = waiter.result()
    outcome = result.items[0]["outcome"]
    assert (result.exit, "nothing was applied" in outcome, "'database'" in outcome) == (
        2,
        True,
        True,
    )


def test_but_not_while_another_repair_may_open_it(fleet, sveltos, deployed):
    other = fleet.deploy(fleet.profile("database", config_map("database")), deployed.cluster)
    deployed.cluster.api.delete(config_map("database"))
    with reconciling(sveltos) as waiter:
        await_request(deployed)
        await_request(other)
        failed = {"status": "Failed", "failureMessage": GATED, "lastAppliedTime": timestamp(-1)}
        deployed.set_feature("Resources", hash=b64("new"), **failed)
        other.run()
        assert waiter.keeps_waiting()
        deployed.run()
        result = waiter.result()
    assert (result.exit, [item["action"] for item in result.items]) == (0, ["Repaired"] * 2)


def test_a_closed_gate_is_refused_unless_another_repair_may_open_it(fleet, sveltos):
    edge, database = fleet.cluster("edge"), config_map("database", namespace="data")
    check = {"name": "up", "featureID": "Resources", "version": "v1", "kind": "ConfigMap"}
    checks = [check | {"namespace": "data"}]
    gated = fleet.deploy(
        fleet.profile("web", MAP, syncMode=DRIFT_MODE, preDeployChecks=checks), edge
    )
    fleet.deploy(fleet.profile("database", database), edge)
    edge.api.delete(MAP)
    assert sveltos.json("drift").item("web")["repair"]["automatic"]
    edge.api.delete(database)
    assert "no ConfigMap matches" in sveltos.json("drift").item("web")["repair"]["message"]
    result = sveltos.json(*NOW, "-p", "web")
    assert (result.exit, result.items[0]["reason"], is_reset(gated)) == (1, "PreDeployCheck", False)
    assert sveltos(*NOW).exit == 0 and is_reset(gated)
