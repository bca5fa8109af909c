"""Makes docs/demo/fleet and change.yaml: builds the example on real API servers and saves it.

    PYTHONPATH=tests python3 docs/demo/generate.py

Needs what tests/run installs. The test harness plays Sveltos, this file plays the workload
controllers, and the hand edits are made with the real kubectl.
"""

import json
import shutil
import tempfile
import time
from pathlib import Path

import yaml

from support.api import Api, Object, ref
from support.crds import CAPI, CONFIG, LIB
from support.fleet import Fleet
from support.model import DRIFT_MODE, Cluster, Release, timestamp
from support.objects import config_map, deployment, owned, rolled_out, service
from support.servers import Servers

HERE = Path(__file__).parent
CONTROLLER_MANAGER = "kube-controller-manager"
SAVED_KINDS = {
    "v1": "Namespace ConfigMap Secret Service Pod",
    "apps/v1": "Deployment ReplicaSet",
    "networking.k8s.io/v1": "NetworkPolicy",
    LIB: "SveltosCluster ResourceSummary",
    CONFIG: "ClusterProfile ClusterSummary ClusterConfiguration",
    CAPI: "Cluster",
}
DENY_ALL = {
    **ref("networking.k8s.io/v1", "NetworkPolicy", "default-deny", "shop"),
    "spec": {"podSelector": {}, "policyTypes": ["Ingress"]},
}
CACHE = Release(
    "cache",
    "cache",
    [
        config_map("cache", {"maxmemory": "2gb", "policy": "allkeys-lru"}, "cache"),
        deployment("cache", "cache", 1, "registry.example.com/cache:7.2.5"),
        service("cache", "cache", 6379),
    ],
    version="2.3.1",
)


def storefront(web_version: str, *more: Object) -> list[Object]:
    return [
        deployment("web", replicas=3, image=f"registry.example.com/web:{web_version}"),
        service("web"),
        deployment("checkout", replicas=2, image="registry.example.com/checkout:2.0.4"),
        *more,
    ]


def crash(api: Api, live: Object) -> None:
    """Gives a Deployment pods that keep running out of memory."""
    name, spec = live["metadata"]["name"], live["spec"]
    labels = spec["template"]["metadata"]["labels"]
    replica_set = owned("apps/v1", "ReplicaSet", f"{name}-7c9d5b6f4", live, labels)
    replica_set["spec"] = {key: spec[key] for key in ("replicas", "selector", "template")}
    replica_set = api.apply(replica_set, CONTROLLER_MANAGER)
    container = {
        "name": name,
        "image": spec["template"]["spec"]["containers"][0]["image"],
        "ready": False,
        "restartCount": 14,
        "state": {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 5m0s"}},
        "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}},
    }
    for suffix in ("k2x8p", "w5n4q"):
        pod = owned("v1", "Pod", f"{replica_set['metadata']['name']}-{suffix}", replica_set, labels)
        pod["spec"] = spec["template"]["spec"]
        pod["status"] = {"phase": "Running", "containerStatuses": [container]}
        api.apply(pod, CONTROLLER_MANAGER)
    status: Object = {**rolled_out(live), "readyReplicas": 0, "availableReplicas": 0}
    status["conditions"][0] |= {"status": "False", "reason": "MinimumReplicasUnavailable"}
    api.set_status(live, status)


def deploy(fleet: Fleet) -> list[Cluster]:
    clusters = [
        fleet.cluster("prod-ap", labels={"env": "prod", "region": "ap"}),
        fleet.cluster("prod-eu", labels={"env": "prod", "region": "eu"}),
        fleet.cluster("prod-us", labels={"env": "prod", "region": "us"}, capi=True),
        fleet.cluster("staging", labels={"env": "staging", "region": "eu"}),
    ]
    everywhere = {"matchExpressions": [{"key": "env", "operator": "Exists"}]}
    banner = config_map("banner", {"text": "Free delivery this week"})
    profiles = [
        fleet.profile("baseline", DENY_ALL, clusterSelector=everywhere, syncMode=DRIFT_MODE),
        fleet.profile("storefront", *storefront("1.4.2", banner), clusterSelector=everywhere),
        fleet.profile("cache", CACHE, clusterSelector=everywhere),
    ]
    for profile in profiles:
        for cluster in clusters:
            fleet.deploy(profile, cluster)

    # A profile whose finalizers were forced off leaves its objects behind.
    trial = fleet.profile("tracing-trial", deployment("collector", "tracing", 1))
    summary = fleet.deploy(trial, clusters[-1]).summary
    fleet.api.patch(summary, {"metadata": {"finalizers": None}})
    fleet.api.delete(summary)
    fleet.api.delete(trial.object)
    return clusters


def edit_by_hand(clusters: list[Cluster]) -> None:
    ap, eu, us, staging = (cluster.api for cluster in clusters)
    time.sleep(2)  # managedFields tells time in seconds
    hotfix = "web=registry.example.com/web:1.4.3-hotfix"
    for api in (ap, eu, us):
        api.kubectl("-n", "shop", "set", "image", "deployment/web", hotfix)
    eu.kubectl("-n", "shop", "scale", "deployment/checkout", "--replicas=6")
    us.kubectl("-n", "cache", "patch", "configmap/cache", "-p", '{"data": {"maxmemory": "8gb"}}')
    staging.kubectl("-n", "shop", "delete", "networkpolicy/default-deny")

    for api in (ap, eu, us, staging):
        for live in api.items("apps/v1", "Deployment"):
            if api is ap and live["metadata"]["name"] == "checkout":
                crash(api, live)
            else:
                api.set_status(live, rolled_out(live))


def saved_objects(api: Api) -> list[Object]:
    def kept(obj: Object) -> bool:
        name, namespace = obj["metadata"]["name"], obj["metadata"].get("namespace")
        own = namespace in ("kube-system", "default") or name in ("kube-public", "kube-node-lease")
        return not own and not name.endswith("-kubeconfig")

    return [
        obj
        for version, kinds in SAVED_KINDS.items()
        for kind in kinds.split()
        if api.serves(version, kind)
        for obj in filter(kept, api.items(version, kind))
    ]


def save(folder: Path, management: Api, clusters: list[Cluster]) -> None:
    members = {"management": management} | {f"clusters/{c.type}/{c.id}": c.api for c in clusters}
    for name, api in members.items():
        lines = ",\n".join(json.dumps(obj, separators=(",", ":")) for obj in saved_objects(api))
        path = folder / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'{{"apiVersion":"v1","kind":"List","items":[\n{lines}\n]}}\n')
    index = {
        "apiVersion": "kubectl-sveltos/v1",
        "kind": "Snapshot",
        "version": 1,
        "takenAt": timestamp(seconds_ago=-14 * 60),  # so that the edits have an age
        "members": dict.fromkeys(members, {"complete": True}),
    }
    (folder / "index.json").write_text(json.dumps(index, indent=2) + "\n")


def write_change() -> None:
    """A new version of web, and no more banner."""
    content = yaml.dump_all(storefront("1.5.0"), sort_keys=False)
    source = config_map("storefront", {"content.yaml": content}, "addons")

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
        style = "|" if "\n" in value else None
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, style)

    yaml.add_representer(str, text, yaml.SafeDumper)
    (HERE / "change.yaml").write_text(yaml.safe_dump(source, sort_keys=False))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        servers = Servers(Path(folder))
        try:
            fleet = Fleet(servers)
            fleet.install()
            clusters = deploy(fleet)
            edit_by_hand(clusters)
            shutil.rmtree(HERE / "fleet", ignore_errors=True)
            save(HERE / "fleet", fleet.api, clusters)
        finally:
            servers.stop()
    write_change()


if __name__ == "__main__":
    main()
