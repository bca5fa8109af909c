"""The hand edits that a proposal would undo, by making Sveltos deploy again."""

import pytest

from support.api import b64
from support.charts import SIZE, Chart, data
from support.model import DRIFT_MODE
from support.objects import config_map, deployment, secret
from support.programs import output_of
from support.proposals import actions, edited, holding, propose, relabelled, topic

OVERWRITES = "ClusterProfile/web overwrites hand edits of "
WAYS = pytest.mark.parametrize("flags", [["--only-proposed"], []], ids=["proposed", "whole"])


@WAYS
def test_a_change_to_one_object_undoes_the_edits_of_the_others(fleet, sveltos, flags):
    edge = fleet.cluster("edge")
    rest = [deployment("api"), secret("login", {"pw": "canary-old"}), config_map("gone")]
    source = fleet.source("web", [config_map("a"), *rest])
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.deploy(fleet.profile("other", config_map("elsewhere")), edge)
    edge.api.kubectl("set", "image", "-n", "shop", "deployment/api", "api=api:hotfix")
    edge.api.kubectl("set", "env", "-n", "shop", "deployment/api", "STAYS=1")
    edge.api.patch(secret("login", {}), {"data": {"pw": b64("canary-new")}})
    edge.api.patch(config_map("elsewhere"), {"data": {"key": "mine"}})
    edge.api.delete(config_map("gone"))

    change = holding(source, config_map("a", {"key": "next"}), *rest, config_map("new"))
    result = propose(sveltos, [change], *flags)
    assert sorted(topic(result, "HandEdit")) == [
        "ClusterProfile/web brings back ConfigMap shop/gone, which was deleted by hand",
        OVERWRITES + "Deployment shop/api: spec.template.spec.containers[name=api].image "
        "(changed by kubectl-set)",
        OVERWRITES + "Secret shop/login: data.pw (changed by kubectl-patch)",
    ]
    assert b64("canary-new") not in result.stdout
    if flags:
        assert actions(result) == ["Create new", "Update a"]
    assert not topic(sveltos.json("diff"), "HandEdit")


def test_an_edit_that_the_proposal_adopts_is_not_lost(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [deployment("api")])
    fleet.deploy(fleet.profile("web", source), edge)
    edge.api.kubectl("set", "image", "-n", "shop", "deployment/api", "api=api:hotfix")
    adopted = deployment("api", replicas=3, image="api:hotfix")
    adopted["spec"]["template"]["spec"]["containers"].insert(0, {"name": "first", "image": "x"})
    assert not topic(propose(sveltos, [holding(source, adopted)], "--only-proposed"), "HandEdit")
    other = holding(source, deployment("api", image="api:2"))
    assert len(topic(propose(sveltos, [other], "--only-proposed"), "HandEdit")) == 1


def test_only_what_sveltos_hashes_starts_a_deploy(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [config_map("a")])
    live = fleet.api.get(fleet.deploy(fleet.profile("web", source), edge).profile.object)
    edge.api.patch(config_map("a"), {"data": {"key": "mine"}})
    labelled = holding(source, config_map("a"))
    labelled["metadata"]["labels"] = {"team": "shop"}
    of_charts = [{"name": "up", "featureID": "Helm", "group": "", "version": "v1", "kind": "Pod"}]
    for quiet in (
        labelled,
        relabelled(edge.object, zone="a"),
        edited(live, maxUpdate=1, stopMatchingBehavior="LeavePolicies", validateHealths=of_charts),
        edited(live, syncMode="DryRun"),
        edited(live, syncMode="OneTime"),
    ):
        assert not topic(propose(sveltos, [quiet], "--only-proposed"), "HandEdit"), quiet
    for setting in ({"syncMode": DRIFT_MODE}, {"reloader": True}):
        result = propose(sveltos, [edited(live, **setting)], "--only-proposed")
        assert len(topic(result, "HandEdit")) == 1 and result.exit == 0 and not result.items


def test_what_is_repaired_or_spared_anyway_is_left_out(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [config_map("a"), deployment("api")])
    spared = [{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]
    profile = fleet.profile("web", source, syncMode=DRIFT_MODE, driftExclusions=spared)
    fleet.deploy(profile, edge)
    live = fleet.api.get(profile.object)
    edge.api.patch(config_map("a"), {"data": {"key": "mine"}})
    edge.api.patch(deployment("api"), {"spec": {"replicas": 9}})
    redeployed = propose(sveltos, [edited(live, reloader=True)], "--only-proposed")
    assert not topic(redeployed, "HandEdit")
    unspared = propose(sveltos, [edited(live, driftExclusions=[])], "--only-proposed")
    assert topic(unspared, "HandEdit") == [
        OVERWRITES + "Deployment shop/api: spec.replicas (changed by kubectl-patch)"
    ]


def test_a_takeover_undoes_them_too(fleet, sveltos):
    edge = fleet.cluster("edge")
    profile = fleet.deploy(fleet.profile("old", config_map("a")), edge).profile
    edge.api.patch(config_map("a"), {"data": {"key": "mine"}})
    heir = edited(fleet.api.get(profile.object), tier=50)
    heir["metadata"]["name"] = "web"
    assert topic(propose(sveltos, [heir], "--only-proposed"), "HandEdit") == [
        OVERWRITES + "ConfigMap shop/a: data.key (changed by kubectl-patch)"
    ]


def test_keys_and_names_that_a_secret_shaped_stay_hidden(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.api.apply(secret("vault", {"word": "canary"}, "addons"))
    word = '{{ (getResource "S").data.word | b64dec }}'
    text = "".join(
        f"---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n  namespace: shop\n"
        f"data:\n  {word}: x\n"
        for name in ("a", word)
    )
    objects = [config_map(name, {"canary": "x"}) for name in ("a", "canary")]
    source = fleet.source("web", objects, text=text, template=True)
    named = {"apiVersion": "v1", "kind": "Secret", "namespace": "addons", "name": "vault"}
    reads = [{"identifier": "S", "resource": named}]
    profile = fleet.profile("web", source, templateResourceRefs=reads)
    fleet.deploy(profile, edge)
    edge.api.patch(objects[0], {"data": {"canary": "mine"}})
    edge.api.delete(objects[1])
    change = [edited(fleet.api.get(profile.object), reloader=True)]
    result = propose(sveltos, change, "--only-proposed")
    assert len(topic(result, "HandEdit")) == 2 and "canary" not in result.stdout
    assert "data.canary" in propose(sveltos, change, "--only-proposed", "--show-secrets").stdout


@WAYS
def test_a_chart_loses_them_only_when_it_is_upgraded(fleet, sveltos, server, tmp_path, flags):
    edge, chart = fleet.cluster("edge"), Chart(fleet, server, sveltos, tmp_path / "chart")
    chart.publish("1.0.0", {**SIZE, "templates/b.yaml": data("fixed", "key: value")})
    chart.deploy(edge)
    edge.api.patch(config_map("fixed"), {"data": {"key": "mine"}})
    assert not topic(propose(sveltos, [edited(chart.profile, tier=50)], *flags), "HandEdit")
    assert topic(chart.propose(*flags, values="size: 2"), "HandEdit") == [
        "ClusterProfile/app overwrites hand edits of ConfigMap shop/fixed: data.key "
        "(changed by kubectl-patch)"
    ]

    output_of(
        *("helm", "upgrade", "app", chart.folder / "app.tgz", "-n", "shop", "--set", "size=7"),
        "--force-conflicts",
        env={"KUBECONFIG": str(edge.api.kubeconfig_file()), "HOME": str(chart.folder)},
    )
    assert topic(chart.propose(*flags, values="size: 2"), "HandEdit") == [
        "ClusterProfile/app overwrites hand edits of HelmRelease shop/app: an upgrade or rollback "
        "outside Sveltos"
    ]


def test_an_edit_of_an_excluded_field_never_arrives(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [deployment("api")])
    exclusions = [{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]
    profile = fleet.profile("web", source, syncMode=DRIFT_MODE, driftExclusions=exclusions)
    fleet.deploy(profile, edge)
    edge.api.patch(deployment("api"), {"spec": {"replicas": 7}})

    def is_warned(*others, **fields):
        files = [holding(source, deployment("api", **fields)), *others]
        said = "the edit of /spec/replicas in Deployment shop/api never arrives"
        return said in propose(sveltos, files, "--only-proposed").stdout

    assert is_warned(replicas=5)
    assert not is_warned(replicas=7) and not is_warned(image="api:2")
    assert not is_warned(edited(fleet.api.get(profile.object), syncMode="Continuous"), replicas=5)
