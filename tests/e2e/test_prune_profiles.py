"""prune and the objects that deploy in their own right."""

import pytest

from support.api import ref
from support.crds import CONFIG, LIB
from support.leftovers import refusal
from support.objects import config_map


def drop_locally(fleet, *objects):
    """Profile `root` deployed the objects to the management cluster, and no longer renders them."""
    source = fleet.source("root", [config_map("kept"), *objects], local=True)
    deployed = fleet.deploy(fleet.profile("root", source), fleet.cluster("edge"))
    fleet.edit(source, [config_map("kept")])
    deployed.run()


@pytest.mark.parametrize(
    "inner",
    [
        ref(CONFIG, "ClusterProfile", "inner"),
        ref(CONFIG, "Profile", "inner", "fleet"),
        ref(CONFIG, "ClusterPromotion", "inner"),
        ref(LIB, "EventTrigger", "inner"),
        ref(LIB, "ClusterSet", "inner"),
    ],
    ids=lambda inner: inner["kind"],
)
def test_what_deploys_is_pruned_only_with_its_flag(fleet, sveltos, inner):
    drop_locally(fleet, inner, config_map("old"))
    assert "--include-profiles" in refusal(sveltos.json("stale"), "inner")
    assert sveltos("prune", "--yes").exit == 0
    assert sveltos("prune", "--yes", "-c", "edge", f"{inner['kind']}/inner").exit == 0
    assert fleet.api.find(inner) and not fleet.api.find(config_map("old"))
    assert sveltos("prune", "--yes", "--include-profiles").exit == 0
    assert not fleet.api.find(inner)


def test_a_namespace_does_not_take_a_profile_along(fleet, sveltos):
    team, inner = ref("v1", "Namespace", "team"), ref(CONFIG, "Profile", "inner", "team")
    drop_locally(fleet, team, inner)
    result = sveltos.json("stale", "--include-namespaces")
    assert "it holds Profile team/inner" in refusal(result, "team")
