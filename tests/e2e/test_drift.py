"""Verdicts, repairs, scope and cost of `drift`, on real servers."""

import gzip
import json
from base64 import b64decode

from support.api import b64
from support.model import DRIFT_MODE, Release
from support.objects import config_map, deployment, secret, service

EDITED = {"data": {"key": "edited"}}
READ = ["get", "list"]


def verdicts(result):
    return {item["object"]["name"]: item["verdict"] for item in result.items}


def reads(api):
    return [event for event in api.audit() if "objectRef" in event]


def test_modified_missing_and_pending_with_read_rights_alone(fleet, sveltos):
    edge = fleet.cluster("edge", user="viewer")
    maps = {name: config_map(name) for name in ("same", "edited", "deleted", "bare", "newer")}
    source = fleet.source("app", list(maps.values()))
    fleet.deploy(fleet.profile("app", source), edge)
    assert sveltos("drift", user="viewer").stdout.startswith("No drift")

    edge.api.patch(maps["edited"], EDITED)
    edge.api.delete(maps["deleted"])
    edge.api.patch(maps["bare"], {"metadata": {"labels": None, "annotations": None}})
    maps["newer"] = config_map("newer", {"key": "next"})
    fleet.edit(source, [*maps.values(), config_map("new")])
    result = sveltos.json("drift", user="viewer")
    assert (result.exit, result.gaps) == (1, [])
    assert verdicts(result) == {
        "edited": "Modified",
        "deleted": "Missing",
        "bare": "Modified",
        "newer": "Pending",
        "new": "Pending",
    }
    repair = result.item("deleted")["repair"]
    assert repair["reason"] == "DetectionOff"
    assert repair["command"].startswith("kubectl sveltos reconcile -c ")
    assert verdicts(sveltos.json("drift", "-n", "shop", "cm/edited")) == {"edited": "Modified"}
    assert (
        sveltos("drift", "-o", "name", "cm/edited").stdout == "fleet/edge shop configmap/edited\n"
    )
    assert edge.api.writes() == fleet.api.writes() == []


def test_a_rollback_by_hand_is_drift_although_it_brings_an_old_hash_back(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("app", [deployment("web")])
    deployed = fleet.deploy(fleet.profile("app", source), edge)
    old = edge.api.get(deployment("web"))
    fleet.edit(source, [deployment("web", image="web:2")])
    deployed.run()
    undo = [
        {"op": "replace", "path": "/spec/template", "value": old["spec"]["template"]},
        {"op": "replace", "path": "/metadata/annotations", "value": old["metadata"]["annotations"]},
    ]
    edge.api.patch(old, undo, "kubectl-rollout")
    item = sveltos.json("drift").item("web", verdict="Modified")
    assert [field["wanted"] for field in item["fields"]] == ["web:2"]


def test_a_hand_edit_counts_while_the_source_is_ahead(fleet, sveltos):
    names = ("untouched", "changed", "added", "removed")
    old = {"kept": "a", "moved": "1", "dropped": "b"}
    new = {"kept": "a", "moved": "2", "fresh": "c"}
    edge = fleet.cluster("edge")
    source = fleet.source("app", [*(config_map(name, old) for name in names), deployment("web")])
    fleet.deploy(fleet.profile("app", source), edge)
    pinned = deployment("web", replicas=4)
    fleet.edit(source, [*(config_map(name, new) for name in names), pinned])
    edge.api.patch(config_map("changed"), {"data": {"kept": "mine"}}, "k9s")
    edge.api.patch(config_map("added"), {"data": {"extra": "mine"}}, "hotfix")
    edge.api.patch(config_map("removed"), {"data": {"kept": None}})
    edge.api.patch(pinned, {"spec": {"replicas": 9}}, "kube-controller-manager")

    result = sveltos.json("drift", "--fail-on", "Modified")
    assert result.exit == 1
    found = {
        item["object"]["name"]: [(f["change"], f["path"]) for f in item.get("fields", [])]
        for item in result.items
    }
    assert found == {
        "untouched": [],
        "web": [],
        "changed": [("changed", "/data/kept")],
        "added": [("added", "/data/extra")],
        "removed": [("removed", "/data/kept")],
    }
    assert sveltos("drift", "--fail-on", "Modified", "cm/untouched", "deploy/web").exit == 0
    assert sveltos("drift", "--fail-on", "Pending", "cm/changed").exit == 1
    refused = sveltos.json("reconcile", "--direct", "--yes", "cm/changed")
    assert [item["reason"] for item in refused.items] == ["Unproved"]


def test_a_stopped_controller_repairs_nothing(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("app", config_map("a"), syncMode=DRIFT_MODE), edge)
    edge.api.patch(config_map("a"), EDITED)
    assert sveltos.json("drift").item("a")["repair"]["reason"] == "WillRepair"
    fleet.api.patch(deployment("addon-controller", "projectsveltos"), {"spec": {"replicas": 0}})
    repair = sveltos.json("drift").item("a")["repair"]
    assert (repair["automatic"], repair["reason"]) == (False, "RepairFailing")
    assert [item["reason"] for item in sveltos.json("health").items] == ["NoController"]
    assert "no add-on controller is running" in sveltos("diff").stdout


def test_a_failed_revision_is_pending_and_its_absent_objects_are_not_missing(fleet, sveltos):
    edge = fleet.cluster("edge")
    front = service("front", "cache")
    fleet.deploy(fleet.profile("cache", Release("cache", "cache", [front])), edge)
    stored = edge.api.get(secret("sh.helm.release.v1.cache.v1", {}, "cache"))
    release = json.loads(gzip.decompress(b64decode(b64decode(stored["data"]["release"]))))
    release["info"]["status"] = "failed"
    data = {"release": b64(b64(gzip.compress(json.dumps(release).encode())))}
    edge.api.patch(stored, {"data": data, "metadata": {"labels": {"status": "failed"}}})
    edge.api.delete(front)
    assert verdicts(sveltos.json("drift")) == {"cache": "Pending"}


def test_helm_objects_are_compared_with_the_stored_manifest(fleet, sveltos):
    edge = fleet.cluster("edge")
    cache, front = deployment("cache", "cache"), service("front", "cache")
    release = Release("cache", "cache", [cache, front])
    fleet.deploy(fleet.profile("cache", release, syncMode=DRIFT_MODE), edge)
    assert sveltos.json("drift").exit == 0

    # Many operators are called "manager", as Helm is within Sveltos.
    edge.api.patch(cache, {"spec": {"replicas": 7}}, "manager")
    edge.api.delete(front)
    result = sveltos.json("drift")
    assert verdicts(result) == {"cache": "Modified", "front": "Missing"}
    assert {item["repair"]["reason"] for item in result.items} == {"WillRepair"}


def test_repair_names_the_first_obstacle(fleet, sveltos):
    edge = fleet.cluster("edge")
    app = config_map("app")
    deployed = fleet.deploy(fleet.profile("app", app, syncMode=DRIFT_MODE), edge)

    def repair():
        return sveltos.json("drift").item("app")["repair"]

    edge.api.patch(app, {"metadata": {"annotations": {"a": "b"}}})
    assert repair()["reason"] == "NotWatched"
    edge.api.patch(app, {"data": {"extra": "1"}})
    assert repair()["reason"] == "AddedField"
    assert repair()["command"].endswith("--direct --remove-added")
    edge.api.patch(app, EDITED)
    assert (repair()["reason"], repair()["automatic"]) == ("WillRepair", True)
    deployed.set_feature("Resources", status="Provisioning", consecutiveFailures=2)
    assert repair()["reason"] == "RepairFailing"
    version = config_map("drift-detection-version", namespace="projectsveltos")
    edge.api.patch(version, {"data": {"version": "v0.1.0"}})
    assert repair()["reason"] == "ReportIgnored"
    edge.api.patch(deployed.resource_summary, {"spec": {"resources": None}})
    assert repair()["reason"] == "NotWatched"
    fleet.api.patch(edge.object, {"spec": {"paused": True}})
    assert repair()["reason"] == "Paused"


def test_a_flag_is_reported_only_when_nothing_visible_explains_it(fleet, sveltos):
    edge = fleet.cluster("edge")
    app = config_map("app")
    deployed = fleet.deploy(fleet.profile("app", app, syncMode=DRIFT_MODE), edge)
    deployed.report_drift()
    assert verdicts(sveltos.json("drift")) == {deployed.name: "Reported"}
    edge.api.patch(app, EDITED)
    assert verdicts(sveltos.json("drift")) == {"app": "Modified"}


def test_an_unlabelled_mirror_counts_without_a_way_into_its_cluster(fleet, sveltos):
    fleet.install(agentless=True)
    edge = fleet.cluster("edge", pull=True)
    deployed = fleet.deploy(fleet.profile("app", config_map("app"), syncMode=DRIFT_MODE), edge)
    mirror = deployed.report_drift()
    result = sveltos.json("drift")
    assert [gap["reason"] for gap in result.gaps] == ["NoAccess"]
    assert result.item(deployed.name)["repair"]["reason"] == "WillRepair"

    for entry in mirror["metadata"]["managedFields"]:
        entry["time"] = "2020-01-01T00:00:00Z"
    fleet.servers.overwrite(fleet.api, mirror)
    result = sveltos.json("drift", "--allow-gaps")
    assert result.exit == 1
    assert result.item(deployed.name)["repair"]["reason"] == "ReportIgnored"


def test_an_object_that_another_profile_holds_is_not_this_ones_drift(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("loser", config_map("app", {"key": "mine"})), edge)
    fleet.deploy(fleet.profile("holder", config_map("app"), tier=50), edge)
    item = sveltos.json("drift").item("app")
    assert (item["profile"], item["verdict"]) == ("ClusterProfile/loser", "Pending")
    assert "conflicts with ClusterProfile/holder" in item["message"]


def test_a_dry_run_profile_has_no_drift_in_what_it_only_previews(fleet, sveltos):
    edge = fleet.cluster("edge")
    old = config_map("old")
    source = fleet.source("app", [old])
    deployed = fleet.deploy(fleet.profile("app", source), edge)
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"syncMode": "DryRun"}}})
    fleet.edit(source, [old, config_map("previewed")])
    edge.api.patch(old, EDITED)
    result = sveltos.json("drift")
    assert verdicts(result) == {"old": "Modified"}
    assert "command" not in result.item("old")["repair"]


def test_extras_that_were_never_deployed_are_pending(fleet, sveltos):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("app", config_map("a"), config_map("b")), edge)
    extras = {"extraLabels": {"team": "shop"}}
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": extras}})
    assert verdicts(sveltos.json("drift")) == {"a": "Pending", "b": "Pending"}
    edge.api.patch(config_map("a"), {"metadata": {"labels": {"team": "shop"}}})
    assert verdicts(sveltos.json("drift")) == {"b": "Modified"}


def test_secret_material_is_masked_on_both_sides(fleet, sveltos):
    edge = fleet.cluster("edge")
    login = secret("login", {"password": "canary-old-password"})
    settings = config_map("settings", {"key": "canary-from-a-secret"})
    fleet.deploy(fleet.profile("app", fleet.source("app", [login, settings], kind="Secret")), edge)
    edge.api.patch(login, {"stringData": {"password": "canary-new-password"}})
    edge.api.patch(settings, {"data": {"key": "canary-typed-by-hand"}})
    for arguments in ([], ["-o", "wide"], ["-o", "yaml"]):
        result = sveltos("drift", *arguments)
        assert result.exit == 1
        assert "canary" not in result.stdout and "Y2FuYXJ5" not in result.stdout
    assert "canary-typed-by-hand" in sveltos("drift", "--show-secrets").stdout


def test_a_forbidden_kind_or_namespace_is_a_gap_and_the_rest_counts(fleet, sveltos):
    edge = fleet.cluster("edge", user="tenant")
    maps = [config_map(f"{n}-{i}", namespace=n) for n in ("open", "shut") for i in range(2)]
    fleet.deploy(fleet.profile("app", *maps, service("front", "open")), edge)
    edge.api.grant(
        "tenant", [{"apiGroups": [""], "resources": ["configmaps"], "verbs": READ}], "open"
    )
    edge.api.patch(maps[0], EDITED)
    result = sveltos.json("drift")
    assert (result.exit, verdicts(result)) == (2, {"open-0": "Modified"})
    assert [gap["reason"] for gap in result.gaps] == ["Forbidden", "Forbidden"]


def test_nothing_is_read_outside_watch_namespaces(fleet, sveltos):
    scope = {"agent.projectsveltos.io/watch-namespaces": "a, b"}
    edge = fleet.cluster("edge", annotations=scope)
    maps = [config_map(f"{n}-{i}", namespace=n) for n in "abc" for i in range(2)]
    fleet.deploy(fleet.profile("app", *maps, syncMode=DRIFT_MODE), edge)
    edge.api.patch(maps[2], EDITED)
    result = sveltos.json("drift")
    assert verdicts(result) == {"b-0": "Modified"}
    assert [gap["reason"] for gap in result.gaps] == ["NoAccess"]
    assert {event["objectRef"].get("namespace") for event in reads(edge.api)} == {"a", "b"}


def test_requests_grow_with_kinds_and_only_absentees_are_fetched(fleet, sveltos):
    edge = fleet.cluster("edge")
    maps = [config_map(f"map-{i}", namespace=f"space-{i % 4}") for i in range(40)]
    fleet.deploy(fleet.profile("one", *maps[:20]), edge)
    fleet.deploy(fleet.profile("two", *maps[20:]), edge)
    edge.api.delete(maps[7])
    assert verdicts(sveltos.json("drift")) == {"map-7": "Missing"}
    listed, fetched = reads(edge.api)
    assert "labelSelector=projectsveltos.io" in listed["requestURI"]
    assert fetched["objectRef"]["name"] == "map-7"


def test_a_fleet_shares_its_management_lists_and_folds_its_text(fleet, sveltos):
    first = fleet.cluster("edge-0")
    clusters = [first, *(fleet.cluster(f"edge-{i}", api=first.api) for i in range(1, 12))]
    kept, gone = config_map("kept", namespace="records"), config_map("gone", namespace="records")
    profile = fleet.profile("app", fleet.source("app", [kept, gone], local=True))
    for cluster in clusters:
        fleet.deploy(profile, cluster)
    fleet.api.patch(kept, {"data": {"key": "\x1b[31m"}})
    fleet.api.delete(gone)
    fleet.api.clear_audit()

    result = sveltos("drift")
    lists = [e["objectRef"]["resource"] for e in reads(fleet.api) if e["verb"] == "list"]
    assert lists.count("clusterconfigurations") == 1
    assert lists.count("configmaps") <= 2
    assert result.stdout.count("(in the management cluster) in 12 clusters") == 2
    assert "\x1b" not in result.stdout


def test_text_shows_the_changed_line_of_a_file(fleet, sveltos):
    edge = fleet.cluster("edge")
    lines = [f"setting{i} = on\n" for i in range(30)]
    app = config_map("app", {"app.conf": "".join(lines)})
    fleet.deploy(fleet.profile("app", app), edge)
    lines[20] = "setting20 = off\n"
    edge.api.patch(app, {"data": {"app.conf": "".join(lines)}})
    text = sveltos("drift").stdout
    assert 'changed data["app.conf"]  by kubectl-patch' in text
    assert "+setting20 = off" in text and "setting3 " not in text
    assert "/data/app.conf" in sveltos("drift", "-o", "wide").stdout
