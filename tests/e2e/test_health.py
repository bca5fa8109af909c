import time

import pytest

from support.api import ref
from support.crds import LIB
from support.deploy import release_secret
from support.model import DRIFT_MODE, Release
from support.objects import config_map, deployment, rolled_out
from support.waiting import crash, waiting


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


def roll_out(api, workload):
    api.set_status(workload, rolled_out(api.get(workload)))


def only(result):
    (item,) = result.items
    return item


def test_provisioned_is_checked_against_live_workloads(fleet, edge, sveltos):
    web = deployment("web")
    fleet.deploy(fleet.profile("web", web), edge)
    assert only(sveltos.json("health"))["reason"] == "WorkloadProgressing"

    crash(edge.api, "web")
    result = sveltos.json("health", user="viewer")
    assert result.exit == 1 and only(result)["verdict"] == "Unhealthy"
    assert "CrashLoopBackOff" in only(result)["message"]
    assert only(result)["causes"][0]["pod"] == "web-1"

    edge.api.clear_audit()
    shallow = sveltos("health", "--shallow")
    assert shallow.exit == 0 and "only the management cluster" in shallow.stdout
    assert not edge.api.audit()

    roll_out(edge.api, web)
    assert sveltos("health").exit == 0
    assert len([event for event in edge.api.audit() if "/pods" in event["requestURI"]]) == 1

    # The pods of a workload whose status has stood still are not read.
    writes = edge.api.get(web)["metadata"]["managedFields"]
    earlier = {"manager": "earlier", "time": "2020-01-01T00:00:00Z"}  # a time alone is ignored
    aged = {"metadata": {"managedFields": [write | earlier for write in writes]}}
    edge.api.request("PATCH", edge.api.path(web), aged, "application/merge-patch+json")
    edge.api.clear_audit()
    assert sveltos("health").exit == 0
    assert not [event for event in edge.api.audit() if "/pods" in event["requestURI"]]

    edge.api.delete(web)
    gone = only(sveltos.json("health"))
    assert gone["reason"] == "WorkloadMissing" and "reconcile" in gone["command"]


def test_a_missing_record_is_a_gap(fleet, edge, sveltos):
    deployed = fleet.deploy(fleet.profile("web", deployment("web")), edge)
    for record in fleet.api.items(deployed.summary["apiVersion"], "ClusterConfiguration"):
        fleet.api.delete({**deployed.summary, **record, "kind": "ClusterConfiguration"})
    result = sveltos.json("health")
    assert result.exit == 2 and only(result)["verdict"] == "Unknown"
    assert [gap["reason"] for gap in result.gaps] == ["NoReport"]


def test_local_workloads_are_read_in_the_management_cluster(fleet, edge, sveltos):
    job = deployment("agent")
    fleet.deploy(fleet.profile("hub", fleet.source("hub", [job], local=True)), edge)
    assert "shop/agent in the management cluster" in only(sveltos.json("health"))["message"]
    roll_out(fleet.api, job)
    assert sveltos("health").exit == 0


def test_helm_releases_are_judged_by_what_helm_stored(fleet, edge, sveltos):
    cache = deployment("cache")
    release = Release("cache", "shop", [cache])
    fleet.deploy(fleet.profile("cache", release), edge)
    assert "Deployment shop/cache" in only(sveltos.json("health"))["message"]
    roll_out(edge.api, cache)
    assert sveltos("health").exit == 0

    for status, verdict in (("pending-upgrade", "Progressing"), ("failed", "Failed")):
        edge.api.apply(release_secret(release, 2, status))
        assert only(sveltos.json("health"))["verdict"] == verdict
    for revision in (1, 2):
        edge.api.delete(release_secret(release, revision))
    assert only(sveltos.json("health"))["reason"] == "ReleaseMissing"


def lua(body):
    return {"script": f"function evaluate() {body} end"}


CHECKS = {
    "passes": (lua("return {healthy = obj.data.key == 'value'}"), "Healthy", None),
    "fails": (lua("return {healthy = false, message = 'too few'}"), "Unhealthy", None),
    "raises": (lua("return obj.absent.field"), "Unhealthy", None),
    "loops": (lua("while true do end"), "Unknown", "Unsupported"),
    "no-match": ({"labelFilters": [{"key": "absent", "operation": "Has"}]}, "Unhealthy", None),
    "unserved": ({"group": "example.com", "kind": "Widget"}, "Healthy", None),
    "cel": ({"evaluateCEL": [{"name": "a", "rule": "resource.data.key == 1"}]}, "Unhealthy", None),
}


def test_validate_healths_run_now(fleet, edge, sveltos):
    target = {"featureID": "Resources", "version": "v1", "kind": "ConfigMap", "namespace": "shop"}
    for name, (check, _, _) in CHECKS.items():
        checks = [{"name": name, **target, **check}]
        fleet.deploy(fleet.profile(name, config_map(name), validateHealths=checks), edge)
    result = sveltos.json("health")
    gaps = {gap["profile"]: gap["reason"] for gap in result.gaps}
    for name, (_, verdict, gap) in CHECKS.items():
        item = result.item(f"{name}-sveltos-edge")
        assert (item["verdict"], gaps.get(item["profile"])) == (verdict, gap), name
        assert ("unchecked" in item) == bool(gap)
    assert "too few" in result.item("fails-sveltos-edge")["message"]


def test_a_cluster_that_cannot_be_read_is_unknown_and_a_gap(fleet, edge, sveltos):
    profile = fleet.profile("base", config_map("base"))
    fleet.deploy(profile, fleet.cluster("dead", api=edge.api, reachable=False))
    fleet.deploy(profile, fleet.cluster("pulling", api=edge.api, pull=True))
    for name, reason in (("dead", "Unreachable"), ("pulling", "NoAccess")):
        result = sveltos.json("health", "-c", name)
        assert result.exit == 2 and only(result)["verdict"] == "Unknown"
        assert [gap["reason"] for gap in result.gaps] == [reason]


def test_failure_messages_keep_secrets(fleet, edge, sveltos):
    source = fleet.source("keys", [config_map("keys", {"key": "canary-value"})], kind="Secret")
    deployed = fleet.deploy(fleet.profile("keys", source), edge)
    message = 'processing Secret addons/keys: refused: Invalid value: "canary-value"'
    deployed.set_feature("Resources", status="Failed", failureMessage=message)
    groups = ["config.projectsveltos.io", "lib.projectsveltos.io", "cluster.x-k8s.io"]
    fleet.api.grant("tenant", [{"apiGroups": groups, "resources": ["*"], "verbs": ["list"]}])

    def shown(user):
        result = sveltos.json("health", "--shallow", user=user)
        assert result.exit == 1 and "canary" not in result.stdout + result.stderr
        return only(result)["message"]

    assert "Invalid value: ***" in shown("admin")
    assert "withheld" in shown("tenant")
    assert "canary-value" in sveltos("health", "--shallow", "--show-secrets").stdout
    fleet.api.delete(source.object)
    assert "withheld" in shown("admin")


def test_equal_causes_fold_and_name_their_root(fleet, edge, sveltos):
    owner = {"apiVersion": "k0rdent.mirantis.com/v1beta1", "kind": "ServiceSet", "name": "set"}
    owned = {"ownerReferences": [owner | {"uid": "u"}]}
    selector = {"matchExpressions": [{"key": "env", "operator": "Exists"}]}
    base = fleet.profile("base", config_map("base"), metadata=owned, clusterSelector=selector)
    top = fleet.profile("top", config_map("top"), dependsOn=["base"], clusterSelector=selector)
    clusters = [edge, *(fleet.cluster(f"c{n}", api=edge.api, labels={"env": "x"}) for n in "123")]
    for cluster in clusters:
        failing, blocked = fleet.deploy(base, cluster), fleet.deploy(top, cluster)
        failing.set_feature("Resources", status="Failed", failureMessage=f"{failing.name}: boom")
        status = {"featureSummaries": None, "dependencies": "ClusterProfile base is a dependency"}
        fleet.api.set_status(blocked.summary, status)

    text = sveltos("health", "--shallow").stdout
    assert text.count("Failed  ClusterProfile/base in 4 clusters") == 1
    assert text.count("Blocked  ClusterProfile/top in 4 clusters") == 1
    assert "owner: ServiceSet set" in text
    alone = only(sveltos.json("health", "-p", "top", "-l", "env=prod"))
    assert "base, which fails: Resources: base-sveltos-edge: boom" in alone["message"]


def test_a_matching_cluster_without_a_summary(fleet, edge, sveltos):
    fleet.profile("new", config_map("new"), clusterSelector={"matchLabels": {"env": "prod"}})
    for words in ([], ["-p", "new"], ["clusterprofile/new"]):
        result = sveltos.json("health", *words)
        assert result.exit == 1 and result.item("new-sveltos-edge")["reason"] == "NoSummary"


def test_an_ignored_drift_report(fleet, edge, sveltos):
    deployed = fleet.deploy(fleet.profile("web", config_map("web"), syncMode=DRIFT_MODE), edge)
    deployed.report_drift()
    assert only(sveltos.json("health"))["verdict"] == "Healthy"
    version = ref("v1", "ConfigMap", "drift-detection-version", "projectsveltos")
    edge.api.patch(version, {"data": {"version": "v0.1.0"}})
    assert only(sveltos.json("health"))["reason"] == "DriftIgnored"


def test_cluster_health_checks_are_included(fleet, edge, sveltos):
    cluster = {"apiVersion": LIB, "kind": "SveltosCluster", "namespace": "fleet", "name": "edge"}
    conditions = [{"type": "HealthCheck:pods", "status": "False", "message": "2 degraded"}]
    status = {"clusterCondition": [{"clusterInfo": {"cluster": cluster}, "conditions": conditions}]}
    fleet.api.apply({**ref(LIB, "ClusterHealthCheck", "prod"), "status": status})
    result = sveltos.json("health", "--shallow")
    assert result.exit == 1
    assert result.item("prod", cluster="fleet/edge")["message"].endswith("2 degraded")


def test_wait_follows_the_summary_and_then_the_workload(fleet, edge, sveltos):
    web = deployment("web")
    deployed = fleet.deploy(fleet.profile("web", web), edge)
    deployed.set_feature("Resources", status="Provisioning")
    with waiting(sveltos, "-p", "web") as healthy, waiting(sveltos, "--for=applied") as applied:
        healthy.says("Resources is Provisioning")
        applied.says("Resources is Provisioning")
        deployed.set_feature("Resources", status="Provisioned")
        assert applied.result().exit == 0
        assert healthy.keeps_waiting()
        roll_out(edge.api, web)
        assert healthy.result().exit == 0


def test_wait_never_passes_on_a_status_older_than_the_spec(fleet, edge, sveltos):
    profile = fleet.profile("web", config_map("web"))
    deployed = fleet.deploy(profile, edge)
    fleet.api.patch(profile.object, {"spec": {"tier": 5}})
    assert sveltos("health", "--wait", "--timeout=0").exit == 1

    time.sleep(1.1)  # the server records writes in whole seconds
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"tier": 5}}})
    with waiting(sveltos) as waiter:
        waiter.says("its status is older than its spec")
        deployed.set_feature("Resources", hash="bmV3")
        assert waiter.result().exit == 0
