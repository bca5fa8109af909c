"""Which clusters gain and lose what, and who gets an object that two profiles want."""

import pytest
import yaml

from support.api import ref
from support.crds import CONFIG, LIB
from support.objects import config_map, secret
from support.proposals import actions, changed_lines, edited, holding, propose, relabelled
from support.sources import notes, pointer

PROD = {"matchLabels": {"env": "prod"}}


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


def deployed(fleet, edge, name, *objects, **spec):
    profile = fleet.profile(name, *objects, clusterSelector=PROD, **spec)
    fleet.deploy(profile, edge)
    return profile


def test_a_label_withdraws_or_leaves(fleet, sveltos, edge):
    record = fleet.source("record", [config_map("local")], local=True)
    deployed(fleet, edge, "goes", config_map("goes"), record)
    deployed(fleet, edge, "stays", config_map("stays"), stopMatchingBehavior="LeavePolicies")
    fleet.profile("needed", config_map("needed"))
    test = {"matchLabels": {"env": "test"}}
    fleet.profile("comes", config_map("comes"), clusterSelector=test, dependsOn=["needed"])
    result = propose(sveltos, [relabelled(edge.object, env="test")], "-l", "env=test")
    assert actions(result) == ["Create comes", "Create needed", "Delete goes", "Delete local"]
    assert result.item("local")["deploymentType"] == "Local"
    assert "LeavePolicies leaves" in notes(result)
    gone = sveltos.json("diff", "--delete", "sveltoscluster/fleet/edge", "--only-proposed")
    assert actions(gone) == ["Delete local"]


def test_removal_waits_for_dependents(fleet, sveltos, edge):
    deployed(fleet, edge, "base", config_map("base"))
    deployed(fleet, edge, "app", config_map("app"), dependsOn=["base"])
    result = sveltos.json("diff", "--delete", "clusterprofile/base")
    assert actions(result) == ["Error app"]
    assert "while ClusterProfile/app depends on it" in notes(result)
    both = sveltos.json("diff", "--delete", "clusterprofile/base", "--delete", "ClusterProfile/app")
    assert actions(both) == ["Delete app", "Delete base"]


def test_a_set_chooses_again(fleet, sveltos, edge):
    fleet.cluster("spare", labels={"env": "prod"})
    chosen = [{"apiVersion": LIB, "kind": "SveltosCluster", "namespace": "fleet", "name": "edge"}]
    spec = {"clusterSelector": PROD, "maxReplicas": 1}
    status = {"selectedClusterRefs": chosen}
    active = fleet.api.apply({**ref(LIB, "ClusterSet", "active"), "spec": spec, "status": status})
    fleet.deploy(fleet.profile("web", config_map("a"), setRefs=["active"]), edge)
    assert sveltos.json("diff").exit == 0
    moved = propose(sveltos, [relabelled(edge.object, env="test")], "--only-proposed")
    assert [(item["cluster"], item["action"]) for item in moved.items] == [
        ("fleet/edge", "Delete"),
        ("fleet/spare", "Create"),
    ]
    assert actions(propose(sveltos, [edited(active, maxReplicas=2)])) == ["Create a"]


def test_nothing_is_deleted_on_a_partial_render_or_without_every_stamp(fleet, sveltos, edge):
    first = fleet.source("first", [config_map("a"), config_map("b"), config_map("disowned")])
    second = fleet.source("second", [config_map("c")])
    deployed(fleet, edge, "web", first, second)
    unowned = {"metadata": {"annotations": {"projectsveltos.io/reference-name": None}}}
    edge.api.patch(config_map("disowned"), unowned)
    files = [holding(first, config_map("a"))]
    assert actions(propose(sveltos, files)) == ["Delete b"]
    result = propose(sveltos, files, "--delete", "cm/addons/second")
    assert actions(result) == ["Error second"]


def test_a_move_deletes_and_creates_unless_a_lower_tier_takes_over(fleet, sveltos, edge):
    old = deployed(fleet, edge, "old", config_map("kept"), config_map("moved"))
    new = deployed(fleet, edge, "new", config_map("own"))
    files = [
        holding(old.sources[0], config_map("kept")),
        holding(new.sources[0], config_map("own"), config_map("moved")),
    ]
    assert actions(propose(sveltos, files)) == ["Create moved", "Delete moved"]
    assert actions(propose(sveltos, files, "-p", "old")) == ["Delete moved"]
    created = propose(sveltos, files, "-p", "new").item("moved", action="Create")
    assert created["notes"] == ["moves here from ClusterProfile/old, which deletes it first"]
    lowered = [*files, edited(fleet.api.get(new.object), tier=50)]
    taken = propose(sveltos, lowered).item("moved", action="Update")
    assert "+projectsveltos.io/owner-name: new" in changed_lines(taken)
    assert actions(propose(sveltos, lowered, "-p", "old")) == []
    refused = propose(sveltos, files[1:], "-p", "new").item("moved", action="Conflict")
    assert "ClusterProfile/old holds it" in refused["message"]


def test_tiers_settle_conflicts(fleet, sveltos, edge):
    holder = deployed(fleet, edge, "holder", config_map("shared"))
    rival = fleet.profile("rival", config_map("shared", {"key": "mine"}), clusterSelector=PROD)
    assert actions(sveltos.json("diff")) == ["Conflict shared"]
    for change in (edited(rival.object, tier=99), edited(holder.object, tier=101)):
        result = propose(sveltos, [change], "--only-proposed")
        assert result.item("shared", profile="ClusterProfile/rival")["action"] == "Update"
        assert result.item("shared", profile="ClusterProfile/holder")["action"] == "Conflict"


def test_a_profile_can_conflict_with_itself(fleet, sveltos, edge):
    first = fleet.source("first", [config_map("a"), config_map("b")])
    second = fleet.source("second", [config_map("c")])
    deployed(fleet, edge, "web", first, second)
    gains = holding(second, config_map("c"), config_map("b"))
    assert actions(propose(sveltos, [gains])) == ["Conflict b"]
    assert actions(propose(sveltos, [gains, holding(first, config_map("a"))])) == ["Conflict b"]


def test_what_is_held_back_is_shown_with_a_note(fleet, sveltos, edge):
    profile = deployed(fleet, edge, "web", config_map("a"), syncMode="OneTime")
    fleet.edit(profile.sources[0], [config_map("b")])
    fleet.api.patch(edge.object, {"spec": {"paused": True}})
    result = sveltos.json("diff")
    assert actions(result) == ["Create b", "Delete a"]
    said = " ".join(result.item("a")["notes"])
    assert "OneTime" in said and "paused" in said


def test_an_unreachable_cluster_is_one_gap(fleet, sveltos, edge):
    dead = fleet.cluster("dead", api=edge.api, reachable=False, labels={"env": "prod"})
    deployed(fleet, dead, "web", config_map("a"))
    for arguments in ((), ("--delete", "clusterprofile/web")):
        result = sveltos.json("diff", "-c", "dead", *arguments)
        assert result.exit == 2 and not result.items
        assert [gap["reason"] for gap in result.gaps] == ["Unreachable"]


def test_watch_namespaces_confine_the_search(fleet, sveltos):
    scope = {"agent.projectsveltos.io/watch-namespaces": "shop"}
    edge = fleet.cluster("edge", annotations=scope, labels={"env": "prod"})
    deployed(fleet, edge, "web", config_map("a"), config_map("b", namespace="elsewhere"))
    assert actions(sveltos.json("diff", "--delete", "clusterprofile/web")) == ["Delete a"]


def report_for(profile, cluster, **status):
    name = f"{profile.name}--sveltos--{cluster.name}"
    report = ref(CONFIG, "ClusterReport", name, cluster.namespace)
    report["metadata"]["labels"] = {"projectsveltos.io/cluster-profile-name": profile.name}
    spec = {"clusterNamespace": cluster.namespace, "clusterName": cluster.name}
    return {**report, "spec": spec, "status": status}


def entry(action, kind, name, message=""):
    resource = {"group": "", "version": "v1", "kind": kind, "namespace": "shop", "name": name}
    return {"action": action, "resource": resource, "message": message}


def test_reports_are_shown_masked_and_stand_in_for_pull_mode(fleet, sveltos):
    pulled = fleet.cluster("pulled", pull=True)
    profile = fleet.profile("web", config_map("a"), syncMode="DryRun")
    deployment = fleet.deploy(profile, pulled)
    assert [gap["reason"] for gap in sveltos.json("diff", "--reported").gaps] == ["NoReport"]
    assert [gap["reason"] for gap in sveltos.json("diff").gaps] == ["NoAccess"]
    leak = "--- deployed: Secret s\n+++ proposed: Secret s\n@@ -9 +9 @@\n-        pw: Y2FuYXJ5\n"
    release = {"action": "Install", "chartName": "cache", "releaseNamespace": "shop"}
    report = report_for(
        profile,
        pulled,
        resourceReports=[entry("Update", "Secret", "s", leak), entry("Update", "ConfigMap", "a")],
        kustomizeResourceReports=[entry("Delete", "ConfigMap", "k")],
        helmResourceReports=[entry("Error", "Secret", "h", 'Invalid value: "canary"')],
        releaseReports=[release],
    )
    fleet.api.apply(report)
    for result in (sveltos.json("diff", "--reported"), sveltos.json("diff")):
        assert actions(result) == ["Create cache", "Delete k", "Error h", "Update s"]
        assert {item["basis"] for item in result.items} == {"reported"}
        assert "Y2FuYXJ5" not in result.stdout and "canary" not in result.stdout
    deployment.set_feature("Resources", status="Failed", failureMessage="no such source")
    assert [gap["reason"] for gap in sveltos.json("diff", "--reported").gaps] == ["NoReport"]
    fleet.api.delete(profile.object)
    assert actions(sveltos.json("diff", "--reported")) == []


def test_a_report_from_before_a_secret_changed_is_masked(fleet, sveltos, edge):
    vault = fleet.api.apply(secret("vault", {"dsn": "third-password"}, "addons"))
    text = yaml.dump(config_map("a", {"dsn": "DSN"}))
    text = text.replace("DSN", '{{ (getResource "S").data.dsn | b64dec }}')
    content = fleet.source("web", [config_map("a")], text=text, template=True)
    resource = pointer(vault, apiVersion="v1", namespace="addons")
    reads = [{"identifier": "S", "resource": resource}]
    profile = deployed(fleet, edge, "web", content, syncMode="DryRun", templateResourceRefs=reads)
    change = "--- deployed: a\n+++ proposed: a\n@@ -1,2 +1,2 @@\n data:\n"
    change += "-  dsn: canary-first\n+  dsn: canary-second\n"
    reports = [entry("Update", "ConfigMap", "a", change)]
    fleet.api.apply(report_for(profile, edge, resourceReports=reports))
    assert "canary-second" in sveltos("diff", "--reported", "--show-secrets").stdout
    result = sveltos.json("diff", "--reported")
    assert actions(result) == ["Update a"] and "canary" not in result.stdout


def test_a_reference_that_the_controller_resolved_is_no_change_of_the_profile(fleet, sveltos):
    pulled = fleet.cluster("pulled", pull=True)
    source = fleet.source("web", [config_map("a")], "fleet")
    profile = fleet.profile("web", source, syncMode="DryRun")
    fleet.deploy(profile, pulled)
    unresolved = {**source.reference, "namespace": ""}
    fleet.api.patch(profile.object, {"spec": {"policyRefs": [unresolved]}})
    reports = [entry("Create", "ConfigMap", "a")]
    fleet.api.apply(report_for(profile, pulled, resourceReports=reports))
    result = sveltos.json("diff", "--reported")
    assert (actions(result), result.gaps) == (["Create a"], [])
