"""Whatever a cluster calls a thing or says about it stays text."""

import json
import re
import subprocess
from urllib.parse import unquote, urlsplit

import pytest
import yaml

from support.api import ref, token
from support.crds import CONFIG, LIB
from support.leftovers import orphaned
from support.model import SVELTOS
from support.objects import config_map, deployment, secret
from support.plugin import Plugin
from support.proxy import Proxy
from support.sources import write_tree
from sweeps.counts import COUNTS
from sweeps.outputs import COMMANDS, ONE_BY_ONE, converse, in_every_format, run_all

TERMINAL = "\x1b]0;owned\x07\x1b[8m\x9b8m\x08\x7f\u202e\u2066\u061c\r"
LINES = "\nFORGED\u2028FORGED\x85FORGED"
MARKDOWN = "\n```\n````\n~~~\n<img src=x> [link](x) | @all"
SHELL = " $(touch owned) `touch owned` '; touch owned; '\\' \"; touch owned; \" ?a=b#c&d"
HOSTILE = f"evil{TERMINAL}{LINES}{MARKDOWN}{SHELL}"
VALUES = {"a": HOSTILE + "\0", "plain": "a\u202eb", "lines": "a\n\u202eb\n"}
RAW = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
OWN_COLOURS = re.compile(r"\x1b\[(0|1|2|(7;)?3[1-6])m")


def role(prefix):
    """RBAC objects may be called nearly anything."""
    obj = ref("rbac.authorization.k8s.io/v1", "ClusterRole", prefix + HOSTILE)
    return {**obj, "rules": [{"apiGroups": [""], "resources": [HOSTILE], "verbs": ["get"]}]}


def plant_objects(fleet, edge):
    values, web = config_map("values", VALUES), deployment("web")
    record = {**ref(LIB, "HealthCheck", "keys"), "spec": {HOSTILE: 1}}
    kept = [values, web, record, role("edited"), role("missing")]
    profile = fleet.profile("web", *kept, role("dropped"))
    fleet.deploy(profile, edge)
    fleet.edit(profile.sources[0], kept)
    fleet.deploy(profile, edge)
    edge.api.delete(role("missing"))
    edge.api.patch(role("edited"), {"rules": []}, "kubectl" + SHELL)
    edge.api.patch(values, {"data": {"a": "x" + HOSTILE, "b": HOSTILE}})
    edge.api.patch(record, {"spec": {HOSTILE: 2, "x" + HOSTILE: [HOSTILE]}})
    stuck = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
    generation = edge.api.get(web)["metadata"]["generation"]
    status = {"observedGeneration": generation, "conditions": [{**stuck, "message": HOSTILE}]}
    edge.api.set_status(web, status)
    orphaned(fleet, edge, config_map("orphan"))
    stamps = {SVELTOS + key: HOSTILE for key in ("owner-name", "reference-name")}
    edge.api.patch(config_map("orphan"), {"metadata": {"annotations": stamps}}, "manager")


def plant_profiles(fleet, edge):
    failed = fleet.deploy(fleet.profile("failed", config_map("failed")), edge)
    failed.set_feature("Resources", status="FailedNonRetriable", failureMessage=HOSTILE)
    release = {"releaseName": HOSTILE, "releaseNamespace": HOSTILE, "status": "Managing"}
    entry = {**release, "failureMessage": HOSTILE}
    fleet.api.set_status(failed.summary, {"helmReleaseSummaries": [entry]})
    fleet.deploy(fleet.profile("blocked", config_map("blocked"), dependsOn=[HOSTILE]), edge)
    for number, name in enumerate([HOSTILE, "../secrets/edge-sveltos-kubeconfig", "..", "%2e%2e"]):
        references = [{"kind": "ConfigMap", "namespace": "fleet", "name": name}]
        fleet.deploy(fleet.profile(f"url-{number}", policyRefs=references), edge)
    for name, text in (("fails", f"{{{{ fail {json.dumps(HOSTILE)} }}}}"), ("raw", HOSTILE)):
        fleet.deploy(fleet.profile(name, fleet.source(name, [], text=text, template=True)), edge)
    kindless = yaml.dump(ref(f"{HOSTILE}/v1", HOSTILE, HOSTILE, HOSTILE))
    fleet.deploy(fleet.profile("kind", fleet.source("kind", [], text=kindless)), edge)


def plant_records(fleet, edge):
    preview = fleet.profile("preview", config_map("preview"), syncMode="DryRun")
    fleet.deploy(preview, edge)
    resource = dict.fromkeys(("group", "version", "kind", "namespace", "name"), HOSTILE)
    messages = {"Update": f"--- a\n+++ b\n@@ -1 +1 @@\n+{HOSTILE}", HOSTILE: HOSTILE}
    entries = [{"action": a, "resource": resource, "message": m} for a, m in messages.items()]
    report = ref(CONFIG, "ClusterReport", "preview--sveltos--edge", "fleet")
    report["metadata"]["ownerReferences"] = [preview.owner_reference]
    report["spec"] = {"clusterNamespace": "fleet", "clusterName": "edge"}
    fleet.api.apply({**report, "status": {"resourceReports": entries}})

    # Only a summary's own words name these clusters and profiles, so they can be anything.
    for name, cluster, owner in (("cluster", HOSTILE, "preview"), ("profile", "edge", HOSTILE)):
        summary = ref(CONFIG, "ClusterSummary", name, "fleet")
        summary["metadata"]["ownerReferences"] = [{**preview.owner_reference, "name": owner}]
        spec = {"clusterNamespace": "fleet", "clusterName": cluster, "clusterType": "Sveltos"}
        fleet.api.apply({**summary, "spec": {**spec, "clusterProfileSpec": preview.spec}})


def plant_clusters(fleet, edge):
    marks = {f"agent.{SVELTOS}watch-namespaces": HOSTILE, f"sharding.{SVELTOS}key": HOSTILE}
    down = fleet.cluster("down", api=edge.api, annotations=marks)
    status = {"connectionStatus": "Down", "failureMessage": HOSTILE, "version": HOSTILE}
    fleet.api.set_status(down.object, status)
    fleet.deploy(fleet.profile("down", config_map("down")), down)
    header = "\r\nImpersonate-User: viewer"
    for name, user, cluster in (
        ("token", {"token": token("admin") + header}, {}),
        ("as", {"token": token("admin"), "as": "admin", "as-groups": ["x" + header]}, {}),
        ("host", {"token": token("admin")}, {"tls-server-name": "localhost" + header}),
        ("path", {"token": token("admin")}, {"server": f"{edge.api.url}/{header}"}),
    ):
        fleet.cluster(name, api=edge.api)
        kubeconfig = edge.api.kubeconfig()
        kubeconfig["users"][0]["user"] = user
        kubeconfig["clusters"][0]["cluster"] |= cluster
        data = {"kubeconfig": json.dumps(kubeconfig)}
        fleet.api.apply(secret(f"{name}-sveltos-kubeconfig", data, "fleet"))


@pytest.fixture(scope="module")
def edge(lasting_fleet):
    cluster = lasting_fleet.cluster("edge")
    for plant in (plant_objects, plant_profiles, plant_records, plant_clusters):
        plant(lasting_fleet, cluster)
    return cluster


@pytest.fixture
def plugin(lasting_fleet, edge, home):
    return Plugin(home, lasting_fleet.api)


def assert_inert(outputs):
    COUNTS["outputs searched for hostile text"] += len(outputs)
    for name, text in outputs.items():
        assert not (raw := RAW.search(text)), f"{name}: {text[: raw.end()][-200:]!r}"
        if "markdown" not in name:  # which has fences instead of indentation
            assert "\nFORGED" not in text, f"{name}: {text.partition('FORGED')[0][-200:]!r}"


def texts(results):
    return {name: result.stdout + result.stderr for name, result in results.items()}


def outside_fences(markdown):
    """By CommonMark's rule: a fence ends at a line of at least as many backticks."""
    fence = ""
    for line in markdown.split("\n"):
        if fence:
            fence = "" if re.fullmatch(f" {{0,3}}{fence}+ *", line) else fence
        elif opening := re.match("`{3,}", line):
            fence = opening[0]
        else:
            yield line
    assert not fence


def test_every_command_in_every_format(plugin):
    results = run_all(plugin, [*in_every_format(), "diff --stat"], "-v", "9")
    assert_inert(texts(results))
    for command in COMMANDS:
        assert "evil" in texts(results)[f"{command} -o wide"], command
        items = results[f"{command} -o json"].items
        assert yaml.safe_load(results[f"{command} -o yaml"].stdout)["items"] == items, command
    for name in (name for name in results if "markdown" in name):
        prose = re.sub(r"\\.", "", "\n".join(outside_fences(results[name].stdout)))
        assert "evil" in prose and not re.search(r"<img|\]\(|@all|^FORGED|`|~", prose, re.M)
        assert "|" not in prose
    for name in (name for name in results if "github" in name):
        *annotations, verdict = results[name].stdout.splitlines()
        assert all(re.match("::(error|warning|notice) title=[^:,]*::", a) for a in annotations)
        assert "evil" not in verdict


def test_json_and_rendered_yaml_keep_the_true_text(plugin):
    assert plugin.json("drift").item("missing" + HOSTILE)["verdict"] == "Missing"
    rendered = yaml.safe_load(plugin("render", "-p", "web", "configmap/values").stdout)
    assert rendered["data"] == VALUES


def test_colours_are_only_our_own(plugin):
    coloured = texts(run_all(plugin, COMMANDS, "--color=always"))
    assert_inert({name: OWN_COLOURS.sub("", text) for name, text in coloured.items()})


def test_a_snapshot_and_an_external_diff(plugin):
    outputs = texts(run_all(plugin, ["snapshot saved"]))
    outputs |= {path.name: path.read_text() for path in plugin.home.rglob("*.json")}
    assert {path.name for path in plugin.home.iterdir()} == {"saved"}
    outputs |= texts(run_all(plugin, ["drift", "health"], "--from", "saved"))
    outputs |= texts({"diff": plugin("diff", env={"KUBECTL_EXTERNAL_DIFF": "diff -u -N"})})
    assert_inert(outputs)


@pytest.mark.parametrize(
    ("arguments", "answers"),
    [
        (["prune"], ONE_BY_ONE),
        (["health", "--wait", "--timeout=1s"], {}),
        (["browse"], {b"evil": b"\rqq"}),
    ],
)
def test_a_terminal(plugin, arguments, answers):
    shown = converse(plugin, arguments, answers)
    COUNTS["outputs searched for hostile text"] += 1
    assert "evil" in shown
    assert not re.search("\x1b]0;|\x1b\\[8m|[\x9b\x85\u202e\u2066\u2028]|\nFORGED", shown)


@pytest.mark.parametrize("flag", ["-c", "-p"])
def test_completion_offers_only_plain_names(plugin, flag):
    offered = plugin("__complete", "drift", flag, "").stdout.splitlines()
    assert len(offered) > 1 and all(re.fullmatch(r"[\w./:-]+", line) for line in offered)


def test_what_a_server_says_for_itself(plugin, edge):
    def speak(request):
        warning = {"Warning": f"299 - {json.dumps(HOSTILE)}"}
        if "/configmaps" in request.path:
            request.reply(403, json.dumps({"kind": "Status", "message": HOSTILE}).encode())
        elif "/clusterroles" in request.path:
            request.reply(500, f"evil{TERMINAL}".encode() + b"\x9b8m\xff", "text/plain")
        else:
            request.reply(*request.forward(), warning)
        return True

    with Proxy(edge.api, speak) as proxy:
        file = proxy.kubeconfig_file()
        commands = list(in_every_format(["diff"]))
        results = run_all(plugin, commands, "-v", "9", f"--cluster-kubeconfig=fleet/edge={file}")
        results["fatal"] = plugin("render", "-f", "-", "--kubeconfig", file, stdin=HOSTILE)
    assert all("evil" in results[command].stderr for command in commands)
    assert_inert(texts(results))


def test_suggested_commands_pass_names_as_single_words(plugin):
    programs = dict.fromkeys(("kubectl", "helm"), '#!/bin/sh\nprintf "%s\\0" "$@"\n')
    for program in write_tree(plugin.home / "bin", programs).iterdir():
        program.chmod(0o755)
    env = {"PATH": f"{plugin.home}/bin:{plugin.env['PATH']}", "CLUSTER_CONTEXT": "edge"}
    words = []
    for result in run_all(plugin, ["drift", "health", "stale"], "-o", "json").values():
        for item in result.items:
            if command := item.get("repair", item).get("command"):
                shell = ["sh", "-c", command]
                words += subprocess.check_output(shell, cwd=plugin.home, env=env).split(b"\0")
    hostile = [word.decode() for word in words if b"owned" in word]
    assert hostile and all(word.endswith(HOSTILE) for word in hostile)
    assert not (plugin.home / "owned").exists()


def test_names_stay_within_their_part_of_a_request(lasting_fleet, edge, plugin):
    apis = (lasting_fleet.api, edge.api)
    for api in apis:
        api.clear_audit()
    run_all(plugin, COMMANDS)
    events = [event for api in apis for event in api.audit()]
    assert "viewer" not in {e.get("impersonatedUser", {}).get("username") for e in events}
    urls = [urlsplit(event["requestURI"]) for event in events]
    hostile = [unquote(step) for url in urls for step in url.path.split("/") if "evil" in step]
    assert hostile and all(step.endswith(HOSTILE) for step in hostile)
    assert not any("a=b" in url.query or ".." in unquote(url.path).split("/") for url in urls)
