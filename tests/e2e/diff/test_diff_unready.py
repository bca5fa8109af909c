"""What only unready clusters would get or lose, beside a harmless edit elsewhere."""

import pytest

from support.api import ref
from support.objects import config_map
from support.proposals import actions, edited, holding, propose

ANY_ENV = {"matchExpressions": [{"key": "env", "operator": "Exists"}]}
ABSENT = {"kind": "ConfigMap", "namespace": "addons", "name": "absent"}
WAYS = ([], ["--only-proposed"])


def env(name):
    return {"matchLabels": {"env": name}}


def profile(selector, reference):
    spec = {"clusterSelector": selector, "policyRefs": [reference]}
    return {**ref("config.projectsveltos.io/v1beta1", "ClusterProfile", "new"), "spec": spec}


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


@pytest.fixture
def lab(fleet, edge):
    cluster = fleet.cluster("lab", labels={"env": "lab"}, api=edge.api)
    fleet.api.set_status(cluster.object, {"ready": False})
    return cluster


@pytest.fixture
def harmless(fleet, edge):
    source = fleet.source("web", [config_map("a")])
    fleet.deploy(fleet.profile("web", source, clusterSelector=env("prod")), edge)
    return holding(source, config_map("a", {"key": "next"}))


def test_a_broken_profile_is_an_error_unless_it_was_broken(fleet, sveltos, lab, harmless):
    broken = profile(env("lab"), ABSENT)
    for flags in WAYS:
        assert actions(propose(sveltos, [broken], *flags)) == ["Error absent"]
        assert actions(propose(sveltos, [broken, harmless], *flags)) == ["Error absent", "Update a"]
    retiered = edited(fleet.api.apply(broken), tier=50)
    for flags in WAYS:
        result = propose(sveltos, [retiered], *flags)
        assert result.exit == 2 and not result.items


def test_a_start_is_a_gap_unless_a_ready_cluster_shows_it(fleet, sveltos, lab, harmless):
    tools = fleet.source("tools", [config_map("tool")]).reference
    for flags in WAYS:
        unseen = propose(sveltos, [profile(env("lab"), tools), harmless], *flags)
        assert [gap["cluster"] for gap in unseen.gaps] == [lab.id]
        seen = propose(sveltos, [profile(ANY_ENV, tools), harmless], *flags)
        assert actions(seen) == ["Create tool", "Update a"]


def test_a_withdrawal_is_a_gap_unless_it_leaves_all(fleet, sveltos, lab, harmless):
    tools = fleet.profile("tools", config_map("tool"), clusterSelector=env("lab"))
    fleet.deploy(tools, lab)
    narrowed = edited(tools.object, clusterSelector=env("none"))
    result = propose(sveltos, [narrowed, harmless], "--only-proposed")
    assert result.exit == 2 and "stops matching" in result.gaps[0]["message"]
    leaving = edited(narrowed, stopMatchingBehavior="LeavePolicies")
    assert actions(propose(sveltos, [leaving, harmless], "--only-proposed")) == ["Update a"]
