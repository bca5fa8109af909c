"""What goes with a Namespace or CRD, and the limits --protect and --max-clusters."""

import pytest

from support import crds
from support.api import ref
from support.model import Release
from support.objects import config_map, deployment, owned, secret
from support.proposals import actions, edited, holding, propose, topic

SHOP = ref("v1", "Namespace", "shop")
PASSES = ("--only-proposed", "--fail-on", "Error")


def limits(result):
    return [f"{limit['flag']}: {limit['message']}" for limit in result.report.get("limits", [])]


def drop_namespace(fleet, edge):
    """Deploys a namespace with tenants in it, and gives the file that no longer has it."""
    source = fleet.source("base", [SHOP, config_map("own"), config_map("stays", namespace="ops")])
    fleet.deploy(fleet.profile("base", source), edge)
    pages = [config_map(f"page-{n}") for n in range(7)]
    fleet.deploy(fleet.profile("web", deployment("web"), *pages), edge)
    fleet.deploy(fleet.profile("cache", Release("cache", "shop", [config_map("conf")])), edge)
    edge.api.apply(secret("by-hand", {"pw": "canary"}))
    revision = owned("apps/v1", "ControllerRevision", "r", edge.api.get(deployment("web")), {})
    edge.api.apply({**revision, "revision": 1, "data": {}})
    return [holding(source, config_map("stays", namespace="ops"))]


def test_a_namespace_takes_along_what_others_put_there(fleet, sveltos):
    edge = fleet.cluster("edge")
    files = drop_namespace(fleet, edge)
    result = propose(sveltos, files, *PASSES)
    assert actions(result) == ["Delete own", "Delete shop"] and result.exit == 0
    lost = topic(result, "Contents")
    assert [text.removeprefix("deleting Namespace shop ") for text in lost] == [
        "destroys 1 object that no profile deploys: Secret by-hand",
        "destroys 2 objects of ClusterProfile/cache: HelmRelease cache, ConfigMap conf",
        "destroys 8 objects of ClusterProfile/web: Deployment web, ConfigMap page-0, "
        "ConfigMap page-1, ConfigMap page-2, ConfigMap page-3, ConfigMap page-4 and 2 more",
    ]

    for word in ("NS", "secrets", "deploy", "deployments.v1.apps", "hr", "controllerrevision"):
        result = propose(sveltos, files, *PASSES, "--protect", f"pvc,{word}", "--protect", "sts")
        assert result.exit == 1 and len(limits(result)) == 1, word
    narrowed = propose(sveltos, files, *PASSES, "--protect", "secret", "configmap/own")
    assert limits(narrowed) == [
        "protect: Secret is protected, and the change deletes Secret shop/by-hand "
        "(with Namespace shop) on fleet/edge"
    ]
    assert not topic(narrowed, "Contents")
    assert propose(sveltos, files, *PASSES, "--protect", "pvc,serviceaccount").exit == 0


def test_what_cannot_be_listed_is_a_gap_only_if_it_is_protected(fleet, sveltos):
    edge = fleet.cluster("edge", user="tenant")
    kinds = ["namespaces", "configmaps", "persistentvolumeclaims"]
    edge.api.grant("tenant", [{"apiGroups": [""], "resources": kinds, "verbs": ["get", "list"]}])
    source = fleet.source("base", [SHOP, config_map("a", namespace="ops")])
    fleet.deploy(fleet.profile("base", source), edge)
    files = [holding(source, config_map("a", namespace="ops"))]
    result = propose(sveltos, files, *PASSES, "--protect", "pvc")
    assert result.exit == 0
    assert "could not be listed (Forbidden): Secret, " in topic(result, "Contents")[0]
    result = propose(sveltos, files, *PASSES, "--protect", "secret")
    assert result.exit == 2 and [gap["reason"] for gap in result.gaps] == ["Forbidden"]


def test_a_crd_that_a_chart_drops_takes_its_objects(fleet, sveltos):
    edge = fleet.cluster("edge")
    release = Release("vaults", "shop", [crds.crd("example.com/v1", "Vault")])
    fleet.deploy(fleet.profile("vaults", release), edge)
    edge.api.apply(ref("example.com/v1", "Vault", "main", "ops"))
    result = sveltos.json("diff", "--delete", "clusterprofile/vaults", *PASSES)
    assert topic(result, "Contents") == [
        "deleting CustomResourceDefinition vaults.example.com destroys 1 object that no profile "
        "deploys: Vault ops/main"
    ]
    protected = ("--protect", "vaults.example.com,crd,clusterprofile")
    result = sveltos.json("diff", "--delete", "clusterprofile/vaults", *PASSES, *protected)
    assert result.exit == 1 and len(limits(result)) == 3
    assert limits(result)[0].endswith("deletes ClusterProfile vaults on management")


def test_a_rename_loses_what_the_namespace_holds(fleet, sveltos):
    edge = fleet.cluster("edge")
    profile = fleet.deploy(fleet.profile("old", SHOP, config_map("a")), edge).profile
    edge.api.apply(secret("by-hand", {"pw": "canary"}))
    renamed = edited(fleet.api.get(profile.object))
    renamed["metadata"]["name"] = "new"
    result = propose(sveltos, [renamed], "--delete", "clusterprofile/old", *PASSES, "--protect=cm")
    assert actions(result) == ["Create a", "Create shop", "Delete a", "Delete shop"]
    assert topic(result, "Contents") == [
        "deleting Namespace shop before it is made again destroys 1 object that no profile "
        "deploys: Secret by-hand"
    ]
    assert result.exit == 1


def test_a_forced_update_deletes_too(fleet, sveltos):
    source = fleet.source("web", [{**config_map("a"), "immutable": True}])
    profile = fleet.deploy(fleet.profile("web", source), fleet.cluster("edge")).profile
    forced = edited(fleet.api.get(profile.object), policyRefs=[{**source.reference, "force": True}])
    files = [holding(source, config_map("a", {"key": "next"})), forced]
    (limit,) = limits(propose(sveltos, files, "--protect", "cm"))
    assert "ConfigMap shop/a (recreated by force)" in limit


def test_a_kind_must_exist_on_some_cluster(fleet, sveltos):
    source = fleet.source("web", [config_map("a")])
    fleet.deploy(fleet.profile("web", source), fleet.cluster("edge"))
    files = [holding(source, config_map("a"), config_map("b"))]
    result = propose(sveltos, files, *PASSES, "--protect", "ns,vault")
    assert result.exit == 2 and "--protect vault: no cluster" in result.stderr
    other = fleet.cluster("other")
    other.api.apply(crds.crd("example.com/v1", "Vault"))
    other.api.apply(ref("example.com/v1", "Vault", "main", "ops"))
    assert propose(sveltos, files, *PASSES, "--protect", "ns,vault").exit == 0


@pytest.mark.parametrize("flags", [["--protect", ","], ["--reported", "--max-clusters", "1"]])
def test_a_limit_that_would_guard_nothing_is_refused(fleet, sveltos, flags):
    result = sveltos("diff", *flags)
    assert result.exit == 2 and "--protect" in result.stderr


def test_max_clusters_counts_what_is_hidden_or_unread(fleet, sveltos):
    edge = fleet.cluster("edge")
    dead = fleet.cluster("dead", api=edge.api, reachable=False)
    fleet.deploy(fleet.profile("idle", config_map("idle")), dead)
    source = fleet.source("web", [config_map("a")])
    profile = fleet.profile("web", source)
    fleet.deploy(profile, edge)
    files = [holding(source, config_map("a"), config_map("b"))]
    assert propose(sveltos, files, *PASSES, "--max-clusters", "1").exit == 0
    unchanged = [holding(source, config_map("a"))]
    assert propose(sveltos, unchanged, *PASSES, "--max-clusters", "0").exit == 0
    result = propose(sveltos, files, *PASSES, "--max-clusters", "0", "configmap/a")
    assert result.report["reached"] == [{"cluster": "fleet/edge", "clusterType": "Sveltos"}]
    assert result.exit == 1 and limits(result) == [
        "max-clusters: the change reaches 1 cluster, and --max-clusters allows 0: fleet/edge"
    ]

    fleet.deploy(profile, dead)
    lenient = (*PASSES, "--allow-gaps", "--max-clusters")
    assert [propose(sveltos, files, *lenient, most).exit for most in "12"] == [1, 0]
    leaving = sveltos.json("diff", "--delete", "clusterprofile/idle", *lenient, "0")
    assert "fleet/dead" in limits(leaving)[0]
