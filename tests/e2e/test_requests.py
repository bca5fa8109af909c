"""What a run may ask of the servers, however large the fleet."""

import threading
import time
from collections import Counter
from urllib.parse import unquote

import pytest

from support.deploy import install_release
from support.model import DRIFT_MODE, Release
from support.objects import config_map, deployment
from support.proxy import Proxy

READERS = ("drift", "diff", "stale", "health")


def requests_of(sveltos, api, *arguments):
    api.clear_audit()
    result = sveltos.json(*arguments)
    assert not result.gaps, result.gaps
    return [event for event in api.audit() if "objectRef" in event]


def lists_by_resource(events):
    return Counter(event["objectRef"]["resource"] for event in events if event["verb"] == "list")


class Counting:
    """Holds each request for a moment, to see how many come at once."""

    def __init__(self):
        self.lock = threading.Lock()
        self.held = self.most = self.total = 0

    def __call__(self, request):
        with self.lock:
            self.held += 1
            self.total += 1
            self.most = max(self.most, self.held)
        time.sleep(0.05)
        with self.lock:
            self.held -= 1


def test_more_objects_take_no_more_requests(fleet, sveltos):
    edge = fleet.cluster("edge")
    counts = []
    for size in (2, 20):
        objects = [make(f"app-{n}") for n in range(size) for make in (deployment, config_map)]
        fleet.deploy(fleet.profile("shop", *objects), edge)
        counts.append({name: len(requests_of(sveltos, edge.api, name)) for name in READERS})
    assert counts[0] == counts[1] and all(counts[0].values())


def test_more_clusters_take_no_more_management_lists(fleet, sveltos):
    api = fleet.servers.get("managed-1")
    counts = []
    # Both sizes are past the few clusters whose records are fetched by name.
    for numbers in (range(10), range(10, 14)):
        for number in numbers:
            cluster = fleet.cluster(f"edge-{number}", api=api)
            profile = fleet.profile(cluster.name, deployment(cluster.name), syncMode=DRIFT_MODE)
            fleet.deploy(profile, cluster)
        counts.append({c: lists_by_resource(requests_of(sveltos, fleet.api, c)) for c in READERS})
    assert counts[0] == counts[1]
    assert all(lists["clustersummaries"] for lists in counts[0].values())


@pytest.mark.parametrize("command", ["drift", "health"])
def test_only_our_objects_and_the_latest_helm_revision_are_downloaded(fleet, sveltos, command):
    edge = fleet.cluster("edge")
    cache = Release("cache", "cache", [deployment(name, "cache") for name in ("main", "replica")])
    fleet.deploy(fleet.profile("shop", deployment("web"), deployment("api"), cache), edge)
    install_release(edge.api, cache)
    install_release(edge.api, Release("foreign", "other", [deployment("foreign", "other")]))
    edge.api.apply(deployment("unrelated"))

    events = requests_of(sveltos, edge.api, command)
    secrets = [event for event in events if event["objectRef"]["resource"] == "secrets"]
    fetched = [event["objectRef"]["name"] for event in secrets if event["verb"] == "get"]
    assert fetched == ["sh.helm.release.v1.cache.v2"]
    uris = [e["requestURI"] for e in events if e["objectRef"]["resource"] == "deployments"]
    replies = [edge.api.request("GET", uri) for uri in set(uris)]  # health reads stamps first
    names = sorted(item["metadata"]["name"] for reply in replies for item in reply["items"])
    assert names == ["api", "main", "replica", "web"], list(map(unquote, uris))


def test_requests_in_flight_are_bounded(fleet, sveltos):
    api = fleet.servers.get("managed-1")
    counted = Counting()
    with Proxy(api, counted) as proxy:
        routes = []
        for name in ("one", "two", "three"):
            maps = [config_map(f"{name}-{number}") for number in range(20)]
            fleet.deploy(fleet.profile(name, *maps), fleet.cluster(name, api=api))
            routes.append(f"--cluster-kubeconfig=fleet/{name}={proxy.kubeconfig_file()}")
        api.request("DELETE", api.collection("v1", "ConfigMap", "shop"))
        result = sveltos.json("drift", "--concurrency=2", *routes)
    assert result.report["summary"]["counts"] == {"Missing": 60}
    assert counted.total > 60 and counted.most <= 2 * 8  # connections to a server without HTTP/2


def test_named_clusters_share_one_list_of_summaries(fleet, sveltos):
    api = fleet.servers.get("managed-1")
    for name in ("one", "two", "three"):
        fleet.deploy(fleet.profile(name, config_map(name)), fleet.cluster(name, api=api))
    events = requests_of(sveltos, fleet.api, "drift", "-c", "one", "-c", "two")
    (uri,) = (e["requestURI"] for e in events if e["objectRef"]["resource"] == "clustersummaries")
    listed = fleet.api.request("GET", uri)["items"]
    assert [summary["spec"]["clusterName"] for summary in listed] == ["one", "two"]


@pytest.mark.parametrize("words", ["drift", "health --wait --shallow --timeout=0"])
def test_the_sources_of_a_cluster_are_read_together(fleet, sveltos, words):
    edge = fleet.cluster("edge")
    for name in ("one", "two", "three", "four"):
        fleet.deploy(fleet.profile(name, config_map(name)), edge)
    together = threading.Barrier(4)

    def meet(request):
        if "/namespaces/addons/configmaps/" in request.path:
            together.wait(20)

    with Proxy(fleet.api, meet) as proxy:
        result = sveltos.json(*words.split(), "--kubeconfig", proxy.kubeconfig_file())
    assert result.exit == 0 and not together.broken
