"""A selection that names nothing is an error, and one that names a workload finds its binding."""

import pytest

from support.api import ref
from support.model import Release
from support.objects import config_map, deployment
from support.proposals import actions, holding, propose
from support.sources import notes

READERS = ("drift", "diff", "stale", "health", "inventory", "render")


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


def test_a_namespace_that_nothing_has_is_an_error(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", config_map("web")), edge)
    edge.api.ensure_namespace("empty")
    for command in (*READERS, "prune", "reconcile"):
        more = () if command in READERS else ("--dry-run",)
        for namespace in ("shop", "empty", "fleet"):
            assert sveltos(command, "-n", namespace, *more).exit == 0, (command, namespace)
        mistyped = sveltos(command, "-n", "shpo", "--allow-gaps", *more)
        assert (mistyped.exit, mistyped.stdout) == (2, ""), command
        assert "-n shpo: no selected cluster has that namespace" in mistyped.stderr


def test_a_namespace_that_is_still_to_come_is_none(fleet, edge, sveltos):
    profile = fleet.profile("web", config_map("web"))
    fleet.deploy(profile, edge)
    fleet.edit(profile.sources[0], [config_map("web"), config_map("new", namespace="later")])
    assert sveltos.json("drift", "-n", "later").item("new", verdict="Pending")
    assert sveltos.json("diff", "-n", "later").item("new", action="Create")


def test_a_cluster_that_does_not_answer_may_have_the_namespace(fleet, edge, sveltos):
    profile = fleet.profile("web", config_map("web"))
    fleet.deploy(profile, edge)
    fleet.deploy(profile, fleet.cluster("far", api=edge.api, reachable=False))
    result = sveltos.json("drift", "-n", "other", "--allow-gaps")
    assert result.exit == 2 and result.gaps and "is known to have" in notes(result)


def test_a_kind_that_nothing_has_is_an_error(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", config_map("web")), edge)
    assert sveltos.json("inventory", "--kind", "cm").item("web")
    for known in ("jobs", "HelmRelease"):
        assert sveltos("inventory", "--kind", known).exit == 0
    mistyped = sveltos("inventory", "--kind", "cm", "--kind", "Deploymnet")
    assert (mistyped.exit, mistyped.stdout) == (2, "") and "--kind Deploymnet" in mistyped.stderr


def test_a_namespace_does_not_hide_a_proposal(fleet, edge, sveltos):
    here, there = config_map("here"), config_map("there", namespace="tools")
    profile = fleet.profile("web", here, there)
    fleet.deploy(profile, edge)
    hidden = propose(sveltos, [holding(profile.sources[0], here)], "-n", "shop")
    assert (hidden.exit, hidden.stdout) == (2, "")
    assert "1 change outside namespace shop" in hidden.stderr
    changed = config_map("here", {"key": "other"})
    partial = propose(sveltos, [holding(profile.sources[0], changed)], "-n", "shop")
    assert partial.item("here", action="Update") and "outside namespace shop" in notes(partial)
    gated = propose(sveltos, [holding(profile.sources[0], changed)], "-nshop", "--fail-on=Delete")
    assert gated.exit == 2 and "add -A" in gated.stderr
    whole = propose(sveltos, [holding(profile.sources[0], changed)], "-nshop", "-A")
    assert actions(whole) == ["Delete there", "Update here"]
    named = propose(sveltos, [holding(profile.sources[0], here)], "cm/here")
    assert "1 change to other objects" in notes(named)


@pytest.mark.parametrize("shard", ["0/2", "1/2"])
def test_a_shard_refuses_what_no_shard_can_have(fleet, edge, sveltos, shard):
    fleet.deploy(fleet.profile("web", config_map("web")), edge)
    for sound in (["-n", "shop"], ["cm/web"], ["--kind", "cm"]):
        assert sveltos("inventory", "--shard", shard, *sound).exit == 0, sound
    for mistyped in (["-n", "shpo"], ["confgmap/web"], ["--kind", "confgmap"]):
        assert sveltos("inventory", "--shard", shard, *mistyped).exit == 2, mistyped
    assert "nothing in this shard" in notes(sveltos.json("drift", "--shard", shard, "cm/wbe"))


def profiles(result):
    return sorted(item["profile"].removeprefix("ClusterProfile/") for item in result.items)


def test_health_selects_the_bindings_that_deploy_there(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", deployment("web")), edge)
    fleet.deploy(fleet.profile("tools", config_map("tools", namespace="tools")), edge)
    chart = Release(
        "agent", "system", [deployment("agent"), config_map("agent", namespace="system")]
    )
    fleet.deploy(fleet.profile("chart", chart), edge)
    assert profiles(sveltos.json("health", "-n", "shop")) == ["chart", "web"]
    assert profiles(sveltos.json("health", "-n", "system")) == ["chart"]
    assert profiles(sveltos.json("health", "-n", "fleet")) == ["chart", "tools", "web"]
    assert profiles(sveltos.json("health", "-n", "shop", "deploy/web")) == ["web"]
    assert profiles(sveltos.json("health", "deploy/agent", "deploy/web")) == ["chart", "web"]
    assert profiles(sveltos.json("health", "-n", "tools", "--shallow")) == ["tools"]
    assert sveltos("health", "deploy/wbe").exit == 2


def test_health_suggests_restoring_only_what_is_gone(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", deployment("web"), config_map("tuned")), edge)
    edge.api.delete(deployment("web"))
    edge.api.patch(config_map("tuned"), {"data": {"key": "edited"}})
    (cause,) = sveltos.json("health").items[0]["causes"]
    repair = sveltos.json(*cause["command"].split()[2:], "--dry-run")
    assert [item["object"]["name"] for item in repair.items] == ["web"]


def test_health_selects_a_deploy_that_never_got_there(fleet, edge, sveltos):
    profile = fleet.profile("web", config_map("web"))
    deployed = fleet.deploy(profile, edge)
    fleet.edit(profile.sources[0], [config_map("web"), deployment("new", "later")])
    deployed.set_feature("Resources", status="Failed", failureMessage="quota exceeded")
    (item,) = sveltos.json("health", "-n", "later").items
    assert item["verdict"] == "Failed"

    edge.api.ensure_namespace("empty")
    assert not sveltos.json("health", "-n", "empty").items
    fleet.api.delete(ref("v1", "ConfigMap", "web", "addons"))
    assert profiles(sveltos.json("health", "-n", "empty")) == ["web"], "nothing rules it out now"
