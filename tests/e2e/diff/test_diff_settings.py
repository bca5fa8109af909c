"""Changed settings, and what holds a change back."""

from support.model import DRIFT_MODE
from support.objects import config_map
from support.proposals import actions, edited, holding, propose, relabelled, topic
from support.sources import notes

PROD = {"matchLabels": {"env": "prod"}}


def test_each_setting_is_said_once_and_fails_nothing(fleet, sveltos):
    clusters = [fleet.cluster(name, labels={"env": "prod"}) for name in ("a", "b")]
    check = {"name": "up", "featureID": "Helm", "group": "", "version": "v1", "kind": "Pod"}
    profile = fleet.profile("web", config_map("a"), clusterSelector=PROD, validateHealths=[check])
    for cluster in clusters:
        fleet.deploy(profile, cluster)
    change = edited(
        profile.object,
        syncMode=DRIFT_MODE,
        clusterSelector={"matchExpressions": [{"key": "env", "operator": "Exists"}]},
        setRefs=["spare"],
        maxUpdate="50%",
        continueOnError=False,
        validateHealths=[{**check, "kind": "Node"}, {**check, "name": "more"}],
        driftExclusions=[{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}],
    )
    change["metadata"]["annotations"] = {"profile.projectsveltos.io/paused": ""}
    for flags in ([], ["--only-proposed"]):
        result = propose(sveltos, [change], *flags)
        assert result.exit == 0 and not result.items
        assert [text.split(" changes ", 1)[1] for text in topic(result, "Setting")] == [
            'clusterSelector from "env=prod" to "env"',
            "driftExclusions by adding /spec/replicas of Deployment",
            "maxUpdate from none to 50%",
            "paused from false to true",
            "setRefs by adding spare",
            f"syncMode from Continuous to {DRIFT_MODE}, so hand edits are put back from now on",
            "validateHealths by adding more; editing up",
        ]
    assert not topic(propose(sveltos, [edited(profile.object)]), "Setting")
    moved = propose(sveltos, [relabelled(each.object, env="prod", zone="x") for each in clusters])
    assert topic(moved, "Setting") == ["the cluster changes labels by adding zone=x"] * 2


def test_a_failing_dependency_is_named_and_a_met_one_is_not(fleet, sveltos):
    edge = fleet.cluster("edge")
    root = fleet.deploy(fleet.profile("root", config_map("root")), edge)
    base = fleet.deploy(fleet.profile("base", config_map("base"), dependsOn=["root"]), edge)
    source = fleet.source("web", [config_map("web")])
    fleet.deploy(fleet.profile("web", source, dependsOn=["base"]), edge)

    def held(*more):
        files = [holding(source, config_map("web", {"key": "next"})), *more]
        return propose(sveltos, files, "--only-proposed").item("web").get("notes")

    assert not held()
    root.set_feature("Resources", status="Failed", failureMessage="no")
    assert not held()
    base.set_feature("Resources", status="Provisioning")
    assert held() == ["held back: it depends on base, which waits for root, which is failing"]
    base.set_feature("Resources", status="Failed", failureMessage="no")
    assert held() == ["held back: it depends on base, which is failing"]
    cure = holding(base.profile.sources[0], config_map("base", {"key": "next"}))
    assert "unless this change cures that" in held(cure)[0]


def test_max_update_paces_a_profile_and_not_its_sources(fleet, sveltos):
    source = fleet.source("web", [config_map("a")])
    profile = fleet.profile("web", source, clusterSelector=PROD, maxUpdate="50%")
    for name in ("a", "b"):
        fleet.deploy(profile, fleet.cluster(name, labels={"env": "prod"}))
    paced = propose(sveltos, [edited(profile.object, tier=50)])
    assert "goes to 1 of 2 clusters at a time" in notes(paced)
    at_once = propose(sveltos, [edited(profile.object, tier=50, maxUpdate=2)])
    assert "at a time" not in notes(at_once)
    assert "2 clusters at once" in notes(propose(sveltos, [holding(source, config_map("b"))]))


def test_an_unready_cluster_fails_only_a_change_that_no_other_previews(fleet, sveltos):
    edge = fleet.cluster("edge", labels={"env": "prod"})
    for name, env in (("new", "prod"), ("lab", "lab")):
        unready = fleet.cluster(name, labels={"env": env}, api=edge.api, reachable=False)
        fleet.api.set_status(unready.object, {"ready": False})
    source = fleet.source("web", [config_map("a")])
    profile = fleet.profile("web", source, clusterSelector=PROD)
    fleet.deploy(profile, edge)
    assert sveltos.json("diff").exit == 0

    grown = holding(source, config_map("a"), config_map("b"))
    result = propose(sveltos, [grown], "--only-proposed")
    assert actions(result) == ["Create b"]
    assert [(note["cluster"], note["message"]) for note in result.report["notes"]] == [
        (
            "fleet/new",
            "held back: the cluster is not ready; ClusterProfile/web is deployed there once it is",
        )
    ]
    assert len(topic(result, "Hold")) == 1
    assert propose(sveltos, [edited(profile.object, reloader=True)], "--only-proposed").exit == 0

    anywhere = {"matchExpressions": [{"key": "env", "operator": "Exists"}]}
    for flags in ([], ["--only-proposed"]):
        widened = propose(sveltos, [edited(profile.object, clusterSelector=anywhere)], *flags)
        assert widened.exit == 2 and [gap["cluster"] for gap in widened.gaps] == ["fleet/lab"]


def test_a_source_that_only_an_unready_cluster_reads_is_no_all_clear(fleet, sveltos):
    edge = fleet.cluster("edge", labels={"env": "prod"})
    new = fleet.cluster("new", labels={"env": "prod"}, api=edge.api, reachable=False)
    fleet.api.set_status(new.object, {"ready": False})
    source = fleet.source("edge", [config_map("a")])
    profile = fleet.deploy(fleet.profile("web", source, clusterSelector=PROD), edge).profile
    own = {**source.reference, "name": "{{ .Cluster.metadata.name }}"}
    fleet.api.patch(profile.object, {"spec": {"policyRefs": [own]}})
    theirs = holding(source, config_map("a"))
    theirs["metadata"]["name"] = "new"
    result = propose(sveltos, [theirs], "--only-proposed")
    assert result.exit == 2 and "not ready" in result.gaps[0]["message"]

    named = {key: new.object[key] for key in ("apiVersion", "kind")}
    by_name = edited(profile.object, clusterRefs=[{**named, "namespace": "fleet", "name": "new"}])
    result = propose(sveltos, [by_name], "--only-proposed")
    assert result.exit == 2 and "the cluster is not ready" in notes(result)
