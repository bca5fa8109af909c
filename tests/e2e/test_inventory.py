"""`inventory`: what is deployed where, what uses a source, and where an object came from."""

import pytest

from support.api import ref
from support.model import Release
from support.objects import config_map, deployment, owned, secret, service


def names(result):
    return {(i.get("cluster"), i["object"]["kind"], i["object"]["name"]) for i in result.items}


def run_pod(api, workload):
    """As the Deployment controller does, which copies the annotations to the ReplicaSet."""
    live = api.get(workload)
    name, spec = live["metadata"]["name"], live["spec"]
    replica_set = owned("apps/v1", "ReplicaSet", f"{name}-1", live, {"app": name})
    replica_set["metadata"]["annotations"] = live["metadata"]["annotations"]
    replica_set["spec"] = {key: spec[key] for key in ("selector", "template")}
    replica_set = api.apply(replica_set, "kube-controller-manager")
    pod = owned("v1", "Pod", f"{name}-1-a", replica_set, {"app": name})
    api.apply({**pod, "spec": spec["template"]["spec"]}, "kube-controller-manager")
    return replica_set


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


@pytest.fixture
def web(fleet, edge):
    flux = {
        "kustomize.toolkit.fluxcd.io/name": "apps",
        "kustomize.toolkit.fluxcd.io/namespace": "f",
    }
    local = fleet.source("record", [config_map("record", namespace="fleet")], local=True)
    contents = (local, deployment("web"), service("web"))
    return fleet.deploy(fleet.profile("web", *contents, metadata={"labels": flux}), edge)


@pytest.fixture
def cache(fleet, edge):
    release = Release("cache", "cache", [deployment("cache", "cache")], version="2.3.1")
    release.repository = release.repository.replace("://", "://robot:canary-password@")
    return fleet.deploy(fleet.profile("cache", release, namespace="fleet"), edge)


def test_lists_the_records_without_entering_a_cluster(web, cache, edge, sveltos):
    edge.api.clear_audit()
    result = sveltos.json("inventory")
    assert (result.exit, result.gaps, edge.api.audit()) == (0, [], [])
    assert names(result) == {
        ("fleet/edge", "Deployment", "web"),
        ("fleet/edge", "Service", "web"),
        ("fleet/edge", "ConfigMap", "record"),
        ("fleet/edge", "HelmRelease", "cache"),
    }
    assert result.item("record")["deploymentType"] == "Local"
    assert result.item("cache", profile="Profile/fleet/cache")["chart"] == {
        "name": "example/cache",
        "version": "2.3.1",
        "appVersion": "2.3.1",
        "repository": Release.repository,
    }
    assert "2.3.1" in sveltos("inventory").stdout
    for narrowing in (["--kind", "hr"], ["-p", "cache"], ["-n", "cache"], ["--recorded", "cache"]):
        assert sveltos.json("inventory", *narrowing).items == [result.item("cache")]
    assert edge.api.audit() == []


def test_a_record_that_may_be_partial_is_a_gap(web, cache, sveltos):
    web.set_feature("Resources", status="Failed")
    result = sveltos.json("inventory")
    assert (result.exit, len(result.items)) == (2, 4)
    assert [(g["profile"], g["reason"]) for g in result.gaps] == [
        ("ClusterProfile/web", "NoReport")
    ]
    assert sveltos("inventory", "-p", "cache").exit == 0


def test_a_lost_record_is_not_an_empty_cluster(web, fleet, sveltos):
    fleet.api.delete(fleet.api.items(web.summary["apiVersion"], "ClusterConfiguration")[0])
    result = sveltos.json("inventory")
    assert (result.exit, result.items, result.gaps[0]["reason"]) == (2, [], "NoReport")


def test_a_record_outlives_its_profile(web, edge, fleet, sveltos):
    fleet.api.patch(web.summary, {"metadata": {"finalizers": None}})
    fleet.api.delete(web.summary)
    fleet.api.delete(web.profile.object)
    assert "is gone" in sveltos.json("inventory").item("record")["notes"][0]
    assert "no longer manages" in sveltos.json("inventory", "svc/web").item("web")["notes"][0]


def test_usage_resolves_templates_and_includes_idle_profiles(fleet, edge, sveltos):
    values = {
        "kind": "Secret",
        "namespace": "addons",
        "name": "{{ .Cluster.metadata.name }}-values",
    }
    release = Release("cache", "cache", [service("cache", "cache")], entry={"valuesFrom": [values]})
    shared = fleet.source("shared", [config_map("a")])
    fleet.deploy(fleet.profile("used", shared, release), edge)
    fleet.profile("idle", shared)
    result = sveltos.json("inventory", "--usage", "-n", "addons", "cm/shared")
    assert [(i.get("cluster"), i["profile"]) for i in result.items] == [
        (None, "ClusterProfile/idle"),
        ("fleet/edge", "ClusterProfile/used"),
    ]
    secrets = sveltos.json("inventory", "--usage", "--kind", "secret")
    assert names(secrets) == {("fleet/edge", "Secret", "edge-values")}


def test_usage_includes_a_spec_that_has_not_arrived(web, fleet, sveltos):
    newer = fleet.source("newer", [config_map("a")])
    fleet.api.patch(web.profile.object, {"spec": {"policyRefs": [newer.reference]}})
    result = sveltos.json("inventory", "--usage")
    assert "not reached" in result.item("newer")["notes"][0]
    assert "notes" not in result.item("web")


def test_usage_tells_unused_from_mistyped(web, fleet, sveltos):
    fleet.api.apply(secret("spare", {"key": "canary-value"}, "addons"))
    unused = sveltos.json("inventory", "--usage", "secret/spare")
    assert (unused.exit, unused.items) == (0, [])
    assert "uses Secret addons/spare" in unused.report["notes"][0]["message"]
    mistyped = sveltos("inventory", "--usage", "secret/spar")
    assert (mistyped.exit, mistyped.stdout) == (2, "")


def test_a_pod_leads_to_its_source_key_profile_and_owner(web, edge, sveltos):
    run_pod(edge.api, deployment("web"))
    item = sveltos.json("inventory", "pod/web-1-a").item("web-1-a", profile="ClusterProfile/web")
    assert [parent["kind"] for parent in item["parents"]] == ["ReplicaSet", "Deployment"]
    source = {"kind": "ConfigMap", "namespace": "addons", "name": "web", "key": "content.yaml"}
    assert item["source"] == source
    assert (item["owner"]["kind"], item["owner"]["name"]) == ("Kustomization", "apps")
    assert "ConfigMap addons/web, content.yaml" in sveltos("inventory", "pod/web-1-a").stdout


def test_a_pod_leads_to_its_release(cache, edge, sveltos):
    run_pod(edge.api, deployment("cache", "cache"))
    item = sveltos.json("inventory", "-n", "cache", "po/cache-1-a").item("cache-1-a")
    assert [parent["kind"] for parent in item["parents"]] == ["ReplicaSet", "Deployment"]
    assert (item["source"]["kind"], item["chart"]["version"]) == ("HelmRelease", "2.3.1")
    assert item["profile"] == "Profile/fleet/cache"


def test_chains_that_end_early_say_why(web, edge, fleet, sveltos):
    edge.api.delete(run_pod(edge.api, deployment("web")))
    loop = edge.api.apply(config_map("loop"))
    edge.api.apply(owned("v1", "ConfigMap", "loop", loop, {}))
    edge.api.delete(service("web"))
    result = sveltos.json("inventory", "pod/web-1-a", "cm/loop", "svc/web", "cm/record")
    assert (result.exit, result.gaps) == (0, [])
    assert result.item("web-1-a")["message"] == "its owner, ReplicaSet web-1, is gone"
    assert "profile" not in result.item("loop")
    assert "missing" in result.item("web")["notes"][0]
    assert result.item("record", deploymentType="Local")["source"]["key"] == "content.yaml"
    fleet.edit(web.profile.sources[-1], [service("web")])
    assert "no longer gives" in sveltos.json("inventory", "deploy/web").item("web")["notes"][0]
    assert sveltos("inventory", "pod/absent").exit == 2


def test_a_cluster_with_no_way_in_gives_its_record_and_a_gap(fleet, sveltos):
    fleet.deploy(fleet.profile("web", deployment("web")), fleet.cluster("far", pull=True))
    result = sveltos.json("inventory", "deploy/web")
    assert (result.exit, result.gaps[0]["reason"]) == (2, "NoAccess")
    assert result.item("web")["profile"] == "ClusterProfile/web"


def test_watch_namespaces_bound_the_search(fleet, sveltos):
    scope = {"agent.projectsveltos.io/watch-namespaces": "shop"}
    narrow = fleet.cluster("narrow", annotations=scope, user="tenant")
    fleet.deploy(fleet.profile("web", config_map("a")), narrow)
    narrow.api.apply(ref("v1", "ConfigMap", "a", "other"))
    rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list"]}]
    narrow.api.grant("tenant", rules, "shop")
    result = sveltos.json("inventory", "cm/a")
    assert (result.gaps, result.item("a")["object"]["namespace"]) == ([], "shop")


def test_a_snapshot_gives_the_same_answers(web, cache, sveltos, offline):
    assert sveltos("snapshot", "saved").exit == 0
    for question in ([], ["--usage"], ["-n", "shop", "deploy/web"], ["hr/cache"]):
        live = sveltos.json("inventory", *question)
        saved = offline.json("inventory", *question, "--from", "saved")
        assert live.items and (saved.items, saved.gaps) == (live.items, []), question
    # It holds the Deployments that have Sveltos' or Helm's label; another could have this name.
    anywhere = offline.json("inventory", "deploy/cache", "--from", "saved")
    assert anywhere.items == sveltos.json("inventory", "deploy/cache").items
    assert [gap["reason"] for gap in anywhere.gaps] == ["NotInSnapshot"]
