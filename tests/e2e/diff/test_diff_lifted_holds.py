"""A proposal that lifts a hold answers for all that waited behind it."""

import pytest

from support.objects import config_map, deployment
from support.proposals import actions, changed_lines, edited, holding, propose, topic
from support.sources import only_gap

PAUSED = "profile.projectsveltos.io/paused"


def gate(sveltos, *files):
    return propose(sveltos, list(files), "--only-proposed", "--protect", "cm")


def hold(fleet, obj, **spec):
    fleet.api.patch(obj, {"spec": spec}, "harness")
    return fleet.api.get(obj)


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


@pytest.fixture
def web(fleet, edge):
    """Its source has changed since the deploy: `a` is edited and `b` dropped."""
    source = fleet.source("web", [config_map("a", {"key": "old"}), config_map("b")])
    profile = fleet.profile("web", source)
    fleet.deploy(profile, edge)
    fleet.edit(source, [config_map("a", {"key": "new"})])
    return profile


def assert_lets_loose(result):
    assert actions(result) == ["Delete b", "Update a"]
    assert {"-key: old", "+key: new"} <= set(changed_lines(result.item("a")))
    assert result.report["limits"] and not topic(result, "HandEdit")


def test_leaving_a_mode_that_deploys_nothing(fleet, sveltos, web):
    for mode, other in (("DryRun", "OneTime"), ("OneTime", "DryRun")):
        live = hold(fleet, web.object, syncMode=mode)
        assert_lets_loose(gate(sveltos, edited(live, syncMode="Continuous")))
        assert actions(gate(sveltos, edited(live, syncMode=other))) == []


def test_unpausing_a_profile(fleet, sveltos, web):
    live = edited(fleet.api.get(web.object))
    paused = {**live, "metadata": {"name": "web", "annotations": {PAUSED: "true"}}}
    fleet.api.apply(paused, "kubectl")
    fleet.api.apply({**live, "metadata": {"name": "web"}})
    assert_lets_loose(gate(sveltos, live))


def test_unpausing_a_cluster_leaves_a_dry_run_held(fleet, sveltos, edge, web):
    resumed = edited(hold(fleet, edge.object, paused=True), paused=False)
    assert_lets_loose(gate(sveltos, resumed))
    hold(fleet, web.object, syncMode="DryRun")
    assert actions(gate(sveltos, resumed)) == []


def test_hand_edits_are_lost_only_if_a_deploy_waited(fleet, sveltos, edge):
    source = fleet.source("web", [config_map("a")])
    fleet.deploy(fleet.profile("web", source), edge)
    edge.api.patch(config_map("a"), {"data": {"key": "mine"}})
    resumed = edited(hold(fleet, edge.object, paused=True), paused=False)
    quiet = gate(sveltos, resumed)
    assert actions(quiet) == [] and not topic(quiet, "HandEdit")
    fleet.edit(source, [config_map("a"), config_map("b")])
    result = gate(sveltos, resumed)
    assert actions(result) == ["Create b", "Update a"]
    (note,) = topic(result, "HandEdit")
    assert "overwrites hand edits of ConfigMap shop/a" in note


def test_a_render_that_fails_behind_a_hold_too_is_a_gap(fleet, sveltos, edge, web):
    resumed = edited(hold(fleet, edge.object, paused=True), paused=False)
    fleet.api.delete(web.sources[0].object)
    for flags in ([], ["--only-proposed"]):
        result = propose(sveltos, [resumed], *flags)
        assert only_gap(result, "SourceMissing") and not result.items and result.exit == 2


def test_a_refusal_behind_a_hold_is_an_error_unless_sveltos_has_met_it(fleet, sveltos, edge):
    source = fleet.source("web", [deployment("web")])
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    fleet.edit(source, [deployment("web", replicas=-1)])
    resumed = edited(hold(fleet, edge.object, paused=True), paused=False)
    assert actions(gate(sveltos, resumed)) == ["Error web"]
    deployed.set_feature("Resources", status="Failed", failureMessage="replicas: Invalid value")
    result = gate(sveltos, resumed)
    assert "fails without the proposal too" in only_gap(result, "ServerError")


def test_removing_or_mending_a_dependency(fleet, sveltos, web):
    live = hold(fleet, web.object, dependsOn=["base"])
    assert_lets_loose(gate(sveltos, edited(live, dependsOn=[])))

    source = fleet.source("base", [], text="{{ if }", template=True)
    base = fleet.profile("base", source, clusterRefs=live["spec"]["clusterRefs"])
    assert_lets_loose(gate(sveltos, edited(live, dependsOn=[])))
    mended = gate(sveltos, holding(source, config_map("c")))
    assert actions(mended) == ["Create c", "Delete b", "Update a"]
    assert not gate(sveltos, edited(base.object, tier=50)).items
