"""The commands that health suggests, how long causes have lasted, and accepted causes."""

import json
import shlex
import time

import pytest

from support.api import ref
from support.crds import LIB
from support.karmada import MEMBERS, Propagation, join
from support.model import Release
from support.objects import config_map, deployment, rolled_out
from support.plugin import Plugin

KNOWN = {"reason": "known", "expires": "2999-01-01"}
BRIEFLY = "--stuck-after=1s"


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


@pytest.fixture
def plane(home, karmada):
    for member in MEMBERS:
        join(karmada, member)
    return Plugin(home, karmada)


def run_suggestions(plugin, items):
    """Gives what each reason's command prints."""
    printed = {}
    for item in items:
        program, *words = shlex.split(item["command"])
        assert program == "kubectl" and all(cause["since"] for cause in item["causes"])
        if words[0] == "sveltos":
            result = plugin(*words[1:], *(["--timeout=1s"] if "--wait" in words else []))
            assert result.stdout, (item["command"], result.stderr)
            printed[item["reason"]] = result.stdout
        else:
            printed[item["reason"]] = plugin.api.kubectl(*words)
    return printed


def accept(plugin, *entries):
    file = plugin.home / "accepted.json"
    file.write_text(json.dumps({"findings": [KNOWN | entry for entry in entries]}))
    return f"--accept={file}"


def test_suggested_commands_run(fleet, edge, sveltos):
    def bind(name, cluster=edge, **spec):
        return fleet.deploy(fleet.profile(name, config_map(name), **spec), cluster)

    bind("holder")
    held = "The Sveltos profile currently deploying this resource is ClusterProfile holder;"
    bind("rival").set_feature("Resources", status="Failed", failureMessage=held)
    bind("failing").set_feature("Resources", status="Failed", failureMessage="quota")
    bind("slow").set_feature("Resources", status="Provisioning")
    bind("cyclic", dependsOn=["cyclic"]).set_feature("Resources", status="Provisioning")
    bind("waiting", dependsOn=["failing"]).set_feature("Resources", status="Provisioning")
    bind("paused", fleet.cluster("held", api=edge.api, spec={"paused": True}))
    sharded = {"sharding.projectsveltos.io/key": "none"}
    bind("unserved", fleet.cluster("far", api=edge.api, annotations=sharded))
    down = fleet.cluster("down", api=edge.api)
    bind("lost", down)
    fleet.api.set_status(down.object, {"ready": True, "connectionStatus": "Down"})
    check = ref(LIB, "ClusterHealthCheck", "probe")
    check["spec"] = {"livenessChecks": [{"name": "pods", "type": "HealthCheck"}]}
    check["spec"]["notifications"] = [{"name": "event", "type": "KubernetesEvent"}]
    target = {"apiVersion": LIB, "kind": "SveltosCluster", "namespace": "fleet", "name": "edge"}
    failing = {"type": "HealthCheck:pods", "status": "False"}
    failing |= {"name": "pods", "lastTransitionTime": "2026-01-01T00:00:00Z"}
    result = {"clusterInfo": {"cluster": target, "hash": "AAAA"}, "conditions": [failing]}
    fleet.api.set_status(fleet.api.apply(check), {"clusterCondition": [result]})

    items = [item for item in sveltos.json("health").items if item["verdict"] != "Healthy"]
    printed = run_suggestions(sveltos, items)
    assert "holder" in printed.pop("Conflict")
    assert "[cyclic]" in printed.pop("DependencyCycle")
    assert "quota" in printed.pop("DependencyUnmet")
    assert "--shard-key=" in printed.pop("NoController")
    assert "Down" in printed.pop("ClusterDown")
    assert "HEALTH" in printed.pop("LivenessCheck")
    assert "Provisioning" in printed.pop("Provisioning")
    assert set(printed) == {"DeployFailed", "Paused"}


def test_a_stuck_deploy_is_told_from_the_servers_own_times(fleet, edge, sveltos):
    source = fleet.source("web", [config_map("web")])
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    deployed.set_feature("Resources", status="Provisioning")
    assert sveltos.json("health", "--shallow").items[0]["verdict"] == "Progressing"
    time.sleep(2)
    (stuck,) = sveltos.json("health", "--shallow", BRIEFLY).items
    assert stuck["verdict"] == "Unhealthy" and "logs" in stuck["command"]
    fleet.edit(source, [config_map("web", {"key": "new"})])
    assert sveltos.json("health", "--shallow").items[0]["since"] > stuck["since"]


def test_a_conflict_folds_across_clusters(fleet, edge, sveltos):
    release, labels = Release("cache", "shop", [config_map("cache")]), {"env": "prod"}
    rival = fleet.profile("rival", release, clusterSelector={"matchLabels": labels})
    for cluster in (edge, fleet.cluster("core", api=edge.api, labels=labels)):
        deployed = fleet.deploy(rival, cluster)
        message = f"ClusterSummary first-sveltos-{cluster.name} managing it"
        entry = {"releaseName": "cache", "releaseNamespace": "shop", "status": "Conflict"}
        entries = [entry | {"conflictMessage": message}]
        status = fleet.api.get(deployed.summary)["status"] | {"helmReleaseSummaries": entries}
        fleet.api.set_status(deployed.summary, status)
    for command in ("health", "drift"):
        text = sveltos(command, "-p", "rival").stdout
        assert "in fleet/core, fleet/edge" in text and "ClusterProfile/first" in text, text
        assert "first-sveltos" not in text


def test_an_accepted_cause_hides_no_other(fleet, edge, sveltos):
    web, api = deployment("web"), deployment("api")
    deployed = fleet.deploy(fleet.profile("shop", web, api), edge)
    edge.api.set_status(api, rolled_out(edge.api.get(api)))
    edge.api.delete(web)
    (item,) = sveltos.json("health").items
    place = {"cluster": "fleet/*", "verdict": "Unhealthy"}
    workload = {"kind": "deploy", "namespace": "shop", "name": "web"}
    entries = [
        place | {"object": item["object"], "profile": "shop", "fields": []},
        place | {"object": workload},
        place | {"profile": "shop", "cause": "WorkloadMissing", "message": "shop/web"},
    ]
    for entry in entries:
        result = sveltos.json("health", accept(sveltos, entry))
        assert result.exit == 0 and result.items[0]["accepted"] == KNOWN
        assert result.report["summary"]["accepted"] == 1
    flag = accept(sveltos, entries[1])
    assert "Unhealthy (accepted)" in sveltos("health", flag).stdout
    assert sveltos("health", "--wait", "--timeout=20s", flag).exit == 0
    assert sveltos("drift", flag).exit == 1

    for change, note in (
        ({"verdict": "Missing"}, ""),
        ({"cluster": "fleet/other"}, ""),
        ({"profile": "other"}, ""),
        ({"cause": "WorkloadUnhealthy"}, "has changed since it was accepted"),
        ({"expires": "2020-01-01"}, "was accepted until 2020-01-01"),
    ):
        result = sveltos("health", accept(sveltos, entries[1] | change))
        assert result.exit == 1 and note in result.stdout, change

    edge.api.delete(api)
    for entry in entries:
        result = sveltos("health", accept(sveltos, entry))
        assert result.exit == 1 and result.stdout.count("[accepted]") == 1
    both = [entries[1], place | {"object": workload | {"name": "api"}}]
    assert sveltos("health", accept(sveltos, *both)).exit == 0
    deployed.set_feature("Resources", status="Failed", failureMessage="quota")
    assert sveltos("health", accept(sveltos, *both)).exit == 1


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"cluster": "edge", "profile": "web"}, "needs object, or else profile and cause"),
        ({"profile": "web", "cause": "Paused"}, "needs cluster"),
        ({"cluster": "edge", "profile": "web", "cause": "Paused", "message": 404}, "must be text"),
        ({"cluster": "edge", "profile": "web", "causes": "Paused"}, 'unknown key "causes"'),
    ],
)
def test_a_vague_entry_is_refused(offline, entry, complaint):
    result = offline("health", accept(offline, entry | {"verdict": "Suspended"}))
    assert result.exit == 2 and complaint in result.stderr


def test_karmada_bindings_get_stuck_and_accepted(karmada, plane):
    late, lazy = Propagation(karmada, deployment("late")), Propagation(karmada, deployment("lazy"))
    Propagation(karmada, deployment("sick")).report(one="Unhealthy", two="Unhealthy")
    job = ref("batch/v1", "Job", "crunch", "shop")
    pod = {"restartPolicy": "Never", "containers": [{"name": "app", "image": "app"}]}
    crunch = Propagation(karmada, job | {"spec": {"template": {"spec": pod}}})
    status = karmada.get(crunch.binding)["status"]
    for member in status["aggregatedStatus"]:
        member["status"] = {"active": 1}
    karmada.set_status(crunch.binding, status)
    time.sleep(1)
    karmada.patch(late.template, {"spec": {"replicas": 5}})
    claim = ["annotate", "-n", "shop", "deployment/lazy", "propagationpolicy.karmada.io/name=new"]
    karmada.kubectl(*claim, "--field-manager=karmada-controller-manager")
    time.sleep(2)

    result = plane.json("health", BRIEFLY)
    verdicts = {item["template"]["name"]: item["verdict"] for item in result.items}
    assert verdicts == {
        "late": "Unhealthy",
        "lazy": "Healthy",
        "sick": "Unhealthy",
        "crunch": "Progressing",
    }
    printed = run_suggestions(plane, [item for item in result.items if "reason" in item])
    assert "late-deployment" in printed["Outdated"]
    assert "karmada-es-one" in printed["WorkloadUnhealthy"]
    karmada.patch(lazy.template, {"spec": {"replicas": 5}})
    assert plane.json("health").item("lazy-deployment")["verdict"] == "Progressing"

    entry = {"object": {"kind": "Deployment", "namespace": "shop", "name": "sick"}}
    entry["verdict"] = "Unhealthy"
    sick = "health", "-n", "shop", "deploy/sick"
    assert plane(*sick, accept(plane, entry)).exit == 0
    assert plane(*sick, accept(plane, entry | {"cluster": "one"})).exit == 1
