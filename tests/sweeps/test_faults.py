"""Every request of every command fails in turn. The answer stays right, or says what is missing.

Each request meets one fault, the next in the list after that of the request before it. The commit
decides where in the list that starts, so that in time each request meets them all;
SVELTOS_SWEEP_SEED repeats an earlier run. With SVELTOS_FAULT_STRIDE=N a request meets every Nth
fault from there, so 1 gives every request every fault.
"""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import yaml

from support.api import ref
from support.crds import CONFIG, FLUX, LIB
from support.karmada import MEMBERS, Propagation, join
from support.leftovers import orphaned
from support.members import Copy, Member
from support.model import DRIFT_MODE, SVELTOS, Release, Source
from support.objects import config_map, deployment, rolled_out, service
from support.sources import archive, digest
from sweeps.counts import COUNTS
from sweeps.faults import FAULTS, FLOOD
from sweeps.oracle import check_report, check_writes
from sweeps.outputs import COMMANDS
from sweeps.seed import SEED
from sweeps.stage import LANES, Run, Stage

STRIDE = int(os.environ.get("SVELTOS_FAULT_STRIDE", len(FAULTS)))
ARTIFACT = "/api/v1/namespaces/flux-system/services/http:source-controller:80/proxy/apps.tar.gz"
# Where a command lists every kind: those that hold something here, and one that does not.
SWEPT_KINDS = "configmaps|deployments|services|secrets|namespaces|classifiers|leases"
WRITERS = ("prune", "reconcile")
CHART_OBJECT = """apiVersion: v1
kind: ConfigMap
metadata: {name: cache}
data: {version: "{{ .Capabilities.KubeVersion.Version }}"}
"""


def deploy_web(fleet, edge):
    """Every sort of source. Misreading any of them would make its objects look unwanted."""
    packed = archive({"a.yaml": yaml.dump(config_map("from-git"))})
    repository = fleet.api.apply(ref(FLUX, "GitRepository", "apps", "addons"))
    url = "http://source-controller.flux-system.svc.cluster.local./apps.tar.gz"
    fleet.api.set_status(repository, {"artifact": {"url": url, "digest": digest(packed)}})
    fleet.api.apply(config_map("settings", {"name": "templated"}, "addons"))
    template = '{{ with getResource "S" }}' + yaml.dump(config_map("templated")) + "{{ end }}"
    web, kept = deployment("web"), [config_map("kept"), config_map("gone")]
    sources = [
        fleet.source("plain", [web, *kept, config_map("old")]),
        fleet.source("held", [config_map("held", {"a": "confidential"})], kind="Secret"),
        fleet.source("template", [config_map("templated")], text=template, template=True),
        fleet.source("local", [config_map("local")], local=True),
        Source(repository, [config_map("from-git")]),
    ]
    resource = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "addons", "name": "settings"}
    profile = fleet.profile(
        "web",
        *sources,
        syncMode=DRIFT_MODE,
        policyRefs=[{**each.reference, "optional": True} for each in sources],
        templateResourceRefs=[{"identifier": "S", "resource": resource, "optional": True}],
    )
    deployed = fleet.deploy(profile, edge)
    fleet.edit(sources[0], [web, *kept])
    deployed.run()
    edge.api.set_status(web, rolled_out(edge.api.get(web)))
    return packed


def deploy_chart(fleet, edge, charts):
    charts.add_chart("cache", "1.0.0", {"templates/a.yaml": CHART_OBJECT})
    version = edge.api.request("GET", "/version")["gitVersion"]
    objects = [config_map("cache", {"version": version})]
    release = Release("cache", "shop", objects, repository=charts.url)
    fleet.deploy(fleet.profile("cache", release), edge)


def deploy_troubles(fleet, edge):
    api, front = deployment("api"), service("front")
    fleet.deploy(fleet.profile("api", api, front), edge)
    edge.api.patch(api, {"spec": {"replicas": 5}})
    edge.api.delete(front)
    orphaned(fleet, edge, config_map("orphan"))
    for server, name in ((fleet.api, "current"), (edge.api, "current"), (edge.api, "retired")):
        classifier = ref(LIB, "Classifier", name)
        classifier["metadata"]["annotations"] = {f"{SVELTOS}deployed-by-sveltos": "true"}
        server.apply(classifier)
    preview = fleet.profile("preview", config_map("previewed"), syncMode="DryRun")
    fleet.deploy(preview, edge)
    report = ref(CONFIG, "ClusterReport", "preview--sveltos--edge", "fleet")
    report["metadata"]["ownerReferences"] = [preview.owner_reference]
    resource = {"version": "v1", "kind": "ConfigMap", "namespace": "shop", "name": "new"}
    report["spec"] = {"clusterNamespace": "fleet", "clusterName": "edge"}
    report["status"] = {"resourceReports": [{"action": "Create", "resource": resource}]}
    fleet.api.apply(report)


@pytest.fixture(scope="module")
def stage(lasting_fleet, charts, tmp_path_factory):
    fleet = lasting_fleet
    edge = fleet.cluster("edge")
    fleet.api.ensure_namespace("addons")
    packed = deploy_web(fleet, edge)
    deploy_chart(fleet, edge, charts)
    deploy_troubles(fleet, edge)
    folder = tmp_path_factory.mktemp("stage")
    with closing(Stage(folder, [fleet.api, edge.api], {ARTIFACT: packed})) as built:
        yield built


@pytest.fixture(scope="module")
def karmada_stage(lasting_fleet, tmp_path_factory):
    api = lasting_fleet.servers.get("karmada")
    for member in MEMBERS:
        join(api, member)
    Propagation(api, deployment("web"))
    Propagation(api, deployment("api")).report(two="Unhealthy")
    Propagation(api, config_map("outdated"))
    api.apply(config_map("outdated", {"key": "edited"}))
    api.delete(Propagation(api, config_map("unbound")).binding)
    west = Member(lasting_fleet.servers)
    edited, deleted, orphaned, unbound = (
        Copy(west, config_map(name, namespace="west")) for name in ("a", "b", "c", "d")
    )
    west.api.patch(edited.template, {"data": {"key": "edited"}})
    west.api.delete(deleted.template)
    orphaned.orphan()
    api.delete(unbound.binding)
    with closing(Stage(tmp_path_factory.mktemp("stage"), [api], {}, {"west": west.api})) as built:
        yield built


def targets(right):
    """Each request as often as it is made, but for most kinds of a search through all of them."""
    for call in sorted(right.calls):
        swept = re.search(r"/(\w+)\?labelSelector=(projectsveltos.io%2Freason|karmada)", call.path)
        if not swept or re.fullmatch(SWEPT_KINDS, swept[1]):
            yield from ((call, n + 1) for n in range(min(right.calls[call], 2)))


def plan(right, faults, only):
    chosen = [(call, n) for call, n in targets(right) if re.search(only, call.path)]
    for index, (call, occurrence) in enumerate(chosen, SEED):
        fitting = [fault for fault in faults if call in right.lists or not fault.paged]
        stride = min(STRIDE, len(fitting))
        for fault in fitting[index % stride :: stride]:
            yield Run(right.arguments, fault, call, occurrence)


def sweep(stage, command, expected, faults=FAULTS, only="", replays=()):
    """`expected` are the outcomes without a fault; `replays` read the snapshot that a run left."""
    right, answers = Run(command.split()), {}

    def learn(plugin, result):
        answers[command] = result
        answers.update({name: plugin.json(name, "--from", "saved") for name in replays})

    stage.play(right, learn)
    found = {item.get("action", item.get("verdict")) for item in answers[command].items}
    assert (found, answers[command].gaps) == (expected, []), found

    def attempt(run):
        def judge(plugin, result):
            recovers = run.fault.once and run.target.method == "GET"
            check_report(result, answers[command], right.arguments[0] in WRITERS, recovers)
            check_writes(run, result, right)
            for name in replays if result.stdout else ():
                check_report(plugin(name, "--from", "saved", "-o", "json"), answers[name])

        try:
            stage.play(run, judge)
        except (AssertionError, json.JSONDecodeError, subprocess.TimeoutExpired) as error:
            return f"{run}\n  {str(error)[:700]}"

    runs = list(plan(right, faults, only))
    with ThreadPoolExecutor(LANES) as pool:
        failures = list(filter(None, pool.map(attempt, runs)))
    print(*failures, sep="\n")
    COUNTS["faults injected"] += len(runs)
    repeat = f"with SVELTOS_SWEEP_SEED={SEED}"
    COUNTS[f"requests made to fail, {repeat}"] += len({(r.target, r.occurrence) for r in runs})
    assert runs and not failures, f"{len(failures)} of {len(runs)}, {repeat}"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("clusters", {"Reachable"}),
        ("drift", {"Modified", "Missing"}),
        ("diff -p web -p api", {"Create", "Update", "Delete"}),
        ("diff --reported", {"Create"}),
        ("diff -p api --delete clusterprofile/api", {"Delete"}),
        ("stale", {"Unwanted", "Orphaned", "LeftoverClassifier"}),
        ("health", {"Healthy", "Unhealthy", "Suspended"}),
        ("render -p web", {None}),
        ("inventory", {None}),
        ("inventory --usage", {None}),
        ("prune --yes", {"Deleted"}),
        ("reconcile -p api --yes --no-wait", {"Requested"}),
        ("reconcile -p api --yes --no-wait --direct", {"Applied"}),
    ],
)
def test_each_request_fails(stage, command, expected):
    sweep(stage, command, expected)


@pytest.mark.parametrize(("command", "expected"), [("diff -p cache --all", {"NoAction"})])
def test_what_a_chart_is_told_of_its_cluster(stage, command, expected):
    sweep(stage, command, expected, only="^/version|secrets/")


def test_a_404_that_breaks_off_is_asked_for_again(stage):
    broken = [fault for fault in FAULTS if fault.name == "broken off, once"]
    sweep(stage, "drift", {"Modified", "Missing"}, broken, only="/services/front$")


def test_a_snapshot_saves_a_fault_as_a_gap(stage):
    only = r"/configmaps/|/deployments|/clustersummaries|/classifiers"
    sweep(stage, "snapshot saved", {"Saved"}, only=only, replays=("drift", "stale", "health"))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("health", {"Healthy", "Unhealthy", "Progressing"}),
        ("drift -c west", {"Modified", "Missing"}),
        ("prune -c west --yes", {"Kept", "Deleted"}),
    ],
)
def test_each_request_to_karmada_fails(karmada_stage, command, expected):
    sweep(karmada_stage, command, expected)


def test_a_flood_is_cut_off(stage):
    sweep(stage, "drift", {"Modified", "Missing"}, [FLOOD], r"/deployments\?|/plain$|/proxy/")


def without_room(stage, command, prelude):
    run = Run(command.split(), prelude=prelude)
    with stage.plugin(run) as plugin:
        result = plugin(*run.arguments)
        files = [path for path in run.home.rglob("*") if path.is_file() and path.name != "pid"]
    COUNTS["faults injected"] += 1
    assert result.exit == 2, result
    return run, result, files


@pytest.mark.parametrize("command", COMMANDS)
def test_stdout_is_full(stage, command):
    assert "No space left" in without_room(stage, command, "exec >/dev/full")[1].stderr


@pytest.mark.parametrize(
    ("command", "blocks"),
    [("snapshot saved", 0), ("snapshot saved", 4), ("prune --yes", 0), ("diff -p cache", 0)],
)
def test_the_disk_is_full(stage, command, blocks):
    """Nothing is deleted unsaved, and no part of a file is left to pass for the whole."""
    run, _, files = without_room(stage, command, f"trap '' XFSZ; ulimit -f {blocks}")
    assert (run.writes, files) == (set(), [])
