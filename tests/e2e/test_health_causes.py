"""What `health` reads to explain a workload: Events, StorageClasses, releases and logs."""

import base64
import gzip
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from support.api import b64, ref
from support.deploy import release_secret
from support.model import Release, timestamp
from support.objects import config_map, deployment, owned, rolled_out, secret

READS = {"apiGroups": ["", "apps", "batch", "lib.projectsveltos.io"], "verbs": ["get", "list"]}
WORKLOADS = ["deployments", "statefulsets", "persistentvolumeclaims", "resourcesummaries", "pods"]


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


def limited(edge, home, *resources):
    """A way into the cluster that can read workloads, and these."""
    user = "-".join(["reader", *resources]).replace("/", "-")
    edge.api.grant(user, [{**READS, "resources": [*resources, *WORKLOADS]}])
    kubeconfig = edge.api.kubeconfig()
    kubeconfig["users"][0]["user"]["as"] = user
    (home / f"{user}.json").write_text(json.dumps(kubeconfig))
    return f"--cluster-kubeconfig=fleet/edge={user}.json"


def test_causes_outside_the_pod_are_read_saved_and_done_without(fleet, edge, sveltos, home):
    stateful = {**deployment("db"), "kind": "StatefulSet"}
    claim = ref("v1", "PersistentVolumeClaim", "exports", "shop")
    claim["spec"] = {"storageClassName": "late", "accessModes": ["ReadWriteOnce"]}
    claim["spec"]["resources"] = {"requests": {"storage": "1Gi"}}
    ingress = ref("networking.k8s.io/v1", "Ingress", "web", "shop")
    ingress["spec"] = {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}
    late = {"provisioner": "example.com/disk", "volumeBindingMode": "WaitForFirstConsumer"}
    edge.api.apply(ref("storage.k8s.io/v1", "StorageClass", "late") | late)
    login = fleet.source("login", [secret("login", {"key": "canary-value"})])
    chart = Release("chart", "shop", [secret("generated", {"key": "canary-of-release"})])
    fleet.deploy(fleet.profile("db", login, chart, stateful), edge)
    fleet.deploy(fleet.profile("exports", claim), edge)
    fleet.deploy(fleet.profile("ingress", ingress), edge)
    event = {"type": "Warning", "reason": "FailedCreate", "lastTimestamp": timestamp()}
    event["message"] = "exceeded quota: compute, for canary-value, canary-of-release"
    event["involvedObject"] = {"kind": "StatefulSet", "namespace": "shop", "name": "db"}
    edge.api.apply(ref("v1", "Event", "db.1", "shop") | event)

    edge.api.clear_audit()
    live = sveltos.json("health")
    assert [item["verdict"] for item in live.items] == ["Progressing", "Healthy", "Healthy"]
    assert "FailedCreate: exceeded quota: compute, for ***, ***" in live.items[0]["message"]
    paths = [entry["requestURI"] for entry in edge.api.audit()]
    for kind in ("/events", "/storageclasses"):
        assert sum(kind in path for path in paths) == 1
    assert sveltos("snapshot", "saved").exit == 0
    saved = sveltos.json("health", "--from", "saved")
    assert [item["message"] for item in saved.items] == [item["message"] for item in live.items]
    assert saved.gaps == []
    assert not [file for file in (home / "saved").rglob("*.json") if "canary" in file.read_text()]

    refused = sveltos.json("health", limited(edge, home, "secrets"))
    assert refused.gaps == []
    assert [item["verdict"] for item in refused.items] == ["Progressing", "Progressing", "Healthy"]
    assert "the Events that may say why (Forbidden)" in refused.items[0]["unchecked"]
    assert "the StorageClasses of its claims (Forbidden)" in refused.items[1]["unchecked"]


def test_the_server_does_not_date_a_scaling(fleet, edge, sveltos):
    web = deployment("web")
    fleet.deploy(fleet.profile("web", web), edge)
    edge.api.set_status(web, rolled_out(edge.api.get(web)))
    path = edge.api.collection("apps/v1", "Deployment", "shop") + "/web/scale"
    scale = edge.api.request("GET", path)
    edge.api.request("PUT", path, scale | {"spec": {"replicas": 5}})
    time.sleep(2)
    (item,) = sveltos.json("health", "--stuck-after=1s").items
    assert item["verdict"] == "Progressing" and "has not seen" in item["message"]


def stored(release, revision, status, seconds_ago):
    saved = release_secret(release, revision, status)
    packed = base64.b64decode(base64.b64decode(saved["data"]["release"]))
    record = json.loads(gzip.decompress(packed))
    record["info"]["last_deployed"] = timestamp(seconds_ago)
    saved["data"]["release"] = b64(b64(gzip.compress(json.dumps(record).encode())))
    return saved


def test_a_release_that_is_behind_or_pending_for_good(fleet, edge, sveltos):
    release = Release("cache", "shop", [config_map("cache")], entry={"chartVersion": "1.0.x"})
    fleet.deploy(fleet.profile("cache", release), edge)
    assert sveltos("health").exit == 0

    older = Release("cache", "shop", release.objects, version="0.9.0")
    edge.api.apply(release_secret(older, 2))
    (item,) = sveltos.json("health").items
    assert (item["verdict"], item["reason"]) == ("Progressing", "ReleaseOutdated")
    assert "at chart version 0.9.0, and should be at 1.0.x" in item["message"]
    assert len(item["causes"]) == 1 and not item["applied"]

    for revision, seconds, verdict in ((3, 60, "Progressing"), (4, 3600, "Unhealthy")):
        edge.api.apply(stored(release, revision, "pending-upgrade", seconds))
        (item,) = sveltos.json("health").items
        assert (item["verdict"], item["reason"]) == (verdict, "ReleasePending")
        assert item["since"] and "reconcile" in item["command"]


def test_a_deploy_under_way_gets_its_whole_timeout(fleet, edge, sveltos):
    release = Release("slow", "shop", [config_map("slow")], entry={"options": {"timeout": "2h"}})
    summary = fleet.deploy(fleet.profile("slow", release), edge).summary
    (feature,) = fleet.api.get(summary)["status"]["featureSummaries"]
    fleet.api.set_status(summary, {"featureSummaries": [feature | {"status": "Provisioning"}]})
    for hours, verdict in ((1, "Progressing"), (3, "Unhealthy")):
        edge.api.apply(stored(release, 1 + hours, "pending-upgrade", hours * 3600))
        assert sveltos.json("health").items[0]["verdict"] == verdict


class LogRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.asked.append(query)
        body = self.server.logs[query.get("previous", "false")].encode()
        self.send_response(self.server.code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def kubelet(edge):
    """Serves the logs of the node `node` to the real API server."""
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trust.load_cert_chain(edge.api.folder / "server.crt", edge.api.folder / "server.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), LogRequest) as server:
        server.socket = trust.wrap_socket(server.socket, server_side=True)
        server.code = 200
        server.asked, server.logs = [], {"true": "before\n", "false": "now\n"}
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        status = {"addresses": [{"type": "InternalIP", "address": "127.0.0.1"}]}
        status["daemonEndpoints"] = {"kubeletEndpoint": {"Port": server.server_port}}
        edge.api.set_status(edge.api.apply(ref("v1", "Node", "node")), status)
        yield server
        server.shutdown()


def run_pod(api, name, crashing=True, **spec):
    pod = ref("v1", "Pod", f"{name}-1", "shop")
    pod["metadata"]["labels"] = {"app": name}
    spec = {"containers": [{"name": "app", "image": "app"}], "nodeName": "node", **spec}
    api.apply({**pod, "spec": spec})
    container = {"name": "app", "image": "app", "imageID": "", "ready": False, "restartCount": 0}
    container["state"] = {"running": {}}
    if crashing:
        container |= {"restartCount": 3, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    api.set_status(pod, {"phase": "Running", "containerStatuses": [container]})


def logs_of(result):
    return [cause.get("logs") for item in result.items for cause in item["causes"]]


def test_logs_are_those_of_the_failing_run(fleet, edge, sveltos, kubelet):
    fleet.deploy(fleet.profile("web", deployment("api"), deployment("web")), edge)
    run_pod(edge.api, "api", crashing=False)
    run_pod(edge.api, "web")
    (item,) = sveltos.json("health").items
    assert not kubelet.asked

    kubelet.logs["true"] = "".join(f"\x1b[31mline {n}\x1b[0m\n" for n in range(50))
    result = sveltos.json(*item["command"].split()[2:])
    assert logs_of(result) == [["now"], [f"line {n}" for n in range(30, 50)]]
    assert all(query["tailLines"] and query["limitBytes"] for query in kubelet.asked)
    assert "line 49" in sveltos("health", "--logs").stdout

    kubelet.asked.clear()
    waited = sveltos.json("health", "--logs", "--wait", "--timeout=2500ms")
    assert logs_of(waited) == logs_of(result) and len(kubelet.asked) == 2

    kubelet.code = 400
    lost = sveltos.json("health", "--logs")
    assert (lost.exit, logs_of(lost)) == (1, [None, None])
    assert "could not be read (the node does not have it)" in lost.stdout


def test_logs_are_scrubbed_or_withheld(fleet, edge, sveltos, kubelet, home):
    chart = Release("chart", "shop", [secret("generated", {"key": "canary-of-release"})])
    hidden = fleet.source("hidden", [config_map("a", {"key": "canary-of-source"})], kind="Secret")
    deployed = secret("deployed", {"key": "canary-first-line\ncanary-second-line\n"})
    fleet.deploy(fleet.profile("web", hidden, chart, deployed, deployment("web")), edge)
    edge.api.apply(secret("mounted", {"app.yaml": "db: {dsn: canary-of-volume}"}))
    edge.api.apply(secret("given", {"KEY": "canary-of-env"}))
    container = {"name": "app", "image": "app", "envFrom": [{"secretRef": {"name": "given"}}]}
    container["env"] = [{"name": "DB_PASSWORD", "value": "canary-of-spec"}]
    sources = [{"secret": {"name": name}} for name in ("mounted", "absent")]
    volumes = [{"name": "all", "projected": {"sources": sources}}]
    run_pod(edge.api, "web", containers=[container], volumes=volumes)
    origins = ("release", "source", "volume", "env", "spec")
    lines = ["canary-second-line", *(f"{each}: canary-of-{each}" for each in origins)]
    kubelet.logs["true"] = "\n".join(lines)

    result = sveltos.json("health", "--logs", "-v", "9")
    assert logs_of(result) == [["***", *(f"{each}: ***" for each in origins)]]
    assert "canary" not in result.stdout + result.stderr
    assert logs_of(sveltos.json("health", "--logs", "--show-secrets")) == [lines]

    for rights, note in ((["secrets"], "pods/log"), (["pods/log"], "is withheld")):
        way = limited(edge, home, *rights)
        refused, plain = sveltos.json("health", "--logs", way), sveltos.json("health", way)
        assert (refused.exit, refused.gaps) == (plain.exit, plain.gaps)
        assert refused.items[0]["verdict"] == "Unhealthy"
        assert note in refused.items[0]["notes"][-1] and "canary" not in refused.stdout


def test_a_snapshot_keeps_of_a_pod_what_health_reads(fleet, edge, sveltos, home):
    fleet.deploy(fleet.profile("web", deployment("web")), edge)
    live = edge.api.get(deployment("web"))
    pod = owned("v1", "Pod", "web-1", {**live, "kind": "ReplicaSet"}, {"app": "web"})
    pod["metadata"]["ownerReferences"][0]["name"] = "web-5d"
    pod["metadata"]["annotations"] = {"checksum/secret": "canary-of-checksum"}
    container = {"name": "app", "image": "app", "args": ["--dsn=canary-of-template"]}
    edge.api.apply(pod | {"spec": {"containers": [container]}})
    ended = {"exitCode": 1, "reason": "Error", "message": "its log says canary-of-log"}
    status = {"name": "app", "image": "app", "imageID": "", "ready": False, "restartCount": 3}
    status |= {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    status |= {"lastState": {"terminated": ended}}
    edge.api.set_status(pod, {"phase": "Running", "containerStatuses": [status]})

    (item,) = sveltos.json("health").items
    assert "CrashLoopBackOff (Error, exit code 1)" in item["message"]
    assert sveltos("snapshot", "saved").exit == 0
    assert sveltos.json("health", "--from", "saved").items[0]["message"] == item["message"]
    assert not [file for file in (home / "saved").rglob("*.json") if "canary" in file.read_text()]


def test_the_logs_that_are_read_are_few(fleet, edge, sveltos, kubelet):
    names = [f"web{number}" for number in range(32)]
    fleet.deploy(fleet.profile("web", *map(deployment, names)), edge)
    for name in names:
        run_pod(edge.api, name)
    result = sveltos.json("health", "--logs")
    assert len(kubelet.asked) == 30 and "2 more containers" in result.stdout
