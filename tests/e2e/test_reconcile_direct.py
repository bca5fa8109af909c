"""reconcile --direct, which writes in the controller's place."""

import json

from support.api import b64, ref
from support.crds import crd
from support.deploy import FIELD_MANAGER
from support.model import DRIFT_MODE, SVELTOS, Release
from support.objects import config_map, deployment, secret, service
from support.proxy import Proxy

DIRECT = ("reconcile", "--direct", "--yes")
WEB = deployment("web")
CONTAINER = "/spec/template/spec/containers/0"


def actions(result):
    return {item["object"]["name"]: item.get("reason", item["action"]) for item in result.items}


def stamps(live):
    annotations = live["metadata"].get("annotations", {})
    return {key: value for key, value in annotations.items() if key.startswith(SVELTOS)}


def writers(live):
    return {(entry["manager"], entry["operation"]) for entry in live["metadata"]["managedFields"]}


def test_drift_is_undone_as_sveltos_would_write_it_and_pending_changes_stay(fleet, sveltos):
    edge = fleet.cluster("edge", spec={"paused": True})
    chart = service("cache", "cache")
    flags = fleet.source("flags", [config_map("flags", {"checkout": "old"})])
    local = fleet.source("local", [config_map("record")], local=True)
    profile = fleet.profile("web", WEB, flags, local, Release("cache", "cache", [chart]))
    fleet.deploy(profile, edge)
    fleet.edit(flags, [config_map("flags", {"checkout": "new"})])
    fleet.api.patch(profile.object, {"spec": {"tier": 5}})
    before = stamps(edge.api.patch(WEB, {"spec": {"replicas": 5}}))
    edge.api.delete(chart)
    fleet.api.patch(config_map("record"), {"data": {"key": "mine"}})
    edge.api.clear_audit()
    assert sveltos.json("reconcile", "--direct", "--dry-run").exit == 1
    assert edge.api.writes() == []

    result = sveltos.json(*DIRECT)
    assert result.exit == 0
    assert actions(result) == dict.fromkeys(("web", "cache", "record"), "Repaired")
    assert stamps(edge.api.get(WEB)) == before
    assert writers(edge.api.get(WEB)) == {(FIELD_MANAGER, "Apply")}
    assert writers(edge.api.get(chart)) == {("manager", "Apply")}
    assert [item["verdict"] for item in sveltos.json("drift").items] == ["Pending"]


def test_a_flag_is_left_for_the_controller_and_a_second_run_has_nothing_to_do(fleet, sveltos):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("web", WEB, syncMode=DRIFT_MODE), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    flagged = deployed.report_drift()
    assert actions(sveltos.json(*DIRECT)) == {"web": "Repaired"}
    again = sveltos.json(*DIRECT)
    assert (again.exit, again.items) == (0, []) and "flag" in again.report["notes"][0]["message"]
    assert edge.api.get(deployed.resource_summary) == flagged


def test_added_fields_go_only_when_asked_and_other_controllers_keep_theirs(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", WEB), edge)
    edge.api.kubectl("-n", "shop", "set", "env", "deployment/web", "DEBUG=1")
    edge.api.patch(WEB, {"metadata": {"annotations": {"mesh": "on"}}}, "injector")
    assert actions(sveltos.json(*DIRECT)) == {"web": "AddedField"}
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    partly = sveltos.json(*DIRECT)
    assert (partly.exit, actions(partly)) == (1, {"web": "StillDifferent"})
    assert actions(sveltos.json(*DIRECT, "--remove-added")) == {"web": "Repaired"}
    live = edge.api.get(WEB)
    assert "env" not in live["spec"]["template"]["spec"]["containers"][0]
    assert live["metadata"]["annotations"]["mesh"] == "on"


def test_an_addition_that_replaced_a_required_field_is_swapped_in_one_write(fleet, sveltos):
    edge, web = fleet.cluster("edge"), deployment("web")
    web["spec"]["template"]["spec"]["containers"][0]["livenessProbe"] = {"tcpSocket": {"port": 80}}
    fleet.deploy(fleet.profile("web", web), edge)
    probe = f"{CONTAINER}/livenessProbe"
    edge.api.patch(
        web,
        [
            {"op": "remove", "path": f"{probe}/tcpSocket"},
            {"op": "add", "path": f"{probe}/exec", "value": {"command": ["true"]}},
        ],
    )
    assert actions(sveltos.json(*DIRECT, "--remove-added")) == {"web": "Repaired"}


def test_excluded_paths_and_ignored_objects_stay_as_they_are(fleet, sveltos):
    edge = fleet.cluster("edge")
    ignored = config_map("ignored")
    ignored["metadata"]["annotations"] = {f"{SVELTOS}driftDetectionIgnore": "ok"}
    key = {**ref("v1", "Secret", "key", "shop"), "stringData": {"user": "u", "token": "first"}}
    exclusions = [
        {"paths": ["/spec/replicas", "/spec/template/metadata"], "target": {"kind": "Deployment"}},
        {"paths": ["/data/token"], "target": {"kind": "Secret"}},
    ]
    fleet.deploy(fleet.profile("web", WEB, ignored, key, driftExclusions=exclusions), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    edge.api.patch(WEB, [{"op": "replace", "path": f"{CONTAINER}/image", "value": "mine"}])
    edge.api.patch(ignored, {"data": {"key": "mine"}})
    edge.api.patch(key, {"data": {"user": b64("mine"), "token": b64("rotated")}})
    assert actions(sveltos.json(*DIRECT)) == {"web": "Repaired", "key": "Repaired"}
    assert edge.api.get(WEB)["spec"]["replicas"] == 5
    assert edge.api.get(ignored)["data"] == {"key": "mine"}
    assert edge.api.get(key)["data"] == {"user": b64("u"), "token": b64("rotated")}


def test_what_cannot_be_shown_to_be_the_deployed_content_is_refused(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [config_map("gone"), config_map("moved")])
    chart = service("cache", "cache")
    fleet.deploy(fleet.profile("web", source, Release("cache", "cache", [chart])), edge)
    fleet.edit(source, [config_map(name, {"key": "new"}) for name in ("gone", "moved")])
    edge.api.delete(config_map("gone"))
    edge.api.patch(chart, {"metadata": {"annotations": {"meta.helm.sh/release-name": "other"}}})
    edge.api.clear_audit()
    result = sveltos.json(*DIRECT)
    assert (result.exit, actions(result)) == (1, {"gone": "Unproved", "cache": "Conflict"})
    assert actions(sveltos.json(*DIRECT, "configmap/gone")) == {"gone": "Unproved"}
    assert edge.api.writes() == []


def test_a_definition_is_replaced_and_not_applied(fleet, sveltos):
    edge, definition = fleet.cluster("edge"), crd("example.com/v1", "Backup")
    definition["metadata"]["labels"] = {"team": "ops"}
    fleet.deploy(fleet.profile("kinds", definition), edge)
    edge.api.patch(definition, {"metadata": {"labels": {"team": "mine"}}})
    edge.api.clear_audit()
    assert set(actions(sveltos.json(*DIRECT)).values()) == {"Repaired"}
    assert edge.api.writes() == ["update customresourcedefinitions/backups.example.com"]


def test_an_edit_at_the_last_moment_is_not_overwritten(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", WEB), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})

    def edit(request):
        if request.command == "PATCH":
            edge.api.patch(WEB, {"spec": {"replicas": 9}})

    with Proxy(edge.api, edit) as proxy:
        proxy.stand_before(fleet, edge)
        result = sveltos.json(*DIRECT)
    assert (result.exit, actions(result)) == (1, {"web": "Changed"})
    assert edge.api.get(WEB)["spec"]["replicas"] == 9


def test_a_cluster_that_fails_after_the_first_look_is_a_failure(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", WEB), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    looks = []

    def shut(request):
        if request.path.partition("?")[0] == "/api":
            looks.append(request.path)
        if len(looks) > 1:
            request.reply(403, b"{}")
        return len(looks) > 1

    with Proxy(edge.api, shut) as proxy:
        proxy.stand_before(fleet, edge)
        result = sveltos.json(*DIRECT)
    assert (result.exit, actions(result)) == (2, {"web": "Failed"})


def test_a_tenants_objects_are_written_as_the_tenant_or_not_at_all(fleet, sveltos):
    edge = fleet.cluster("edge")
    account = {f"{SVELTOS}serviceaccount-name": "ci", f"{SVELTOS}serviceaccount-namespace": "team"}
    local = fleet.source("local", [config_map("record")], local=True)
    fleet.deploy(fleet.profile("web", WEB, local, metadata={"labels": account}), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    fleet.api.patch(config_map("record"), {"data": {"key": "mine"}})
    as_admin = f"--cluster-kubeconfig=fleet/edge={edge.api.kubeconfig_file()}"
    assert actions(sveltos.json(*DIRECT, as_admin)) == {"web": "Tenant", "record": "Tenant"}

    credential = secret("role", {"kubeconfig": json.dumps(edge.api.kubeconfig("viewer"))}, "fleet")
    credential["metadata"]["labels"] = {
        f"{SVELTOS}role-cluster": "edge",
        f"{SVELTOS}role-service-account-name": "ci",
        f"{SVELTOS}role-service-account-namespace": "team",
    }
    fleet.api.apply(credential)
    denied = sveltos.json(*DIRECT, as_admin)
    assert (denied.exit, denied.item("web")["action"]) == (2, "Failed")
    assert edge.api.get(WEB)["spec"]["replicas"] == 5

    rule = {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["patch"]}
    edge.api.grant("viewer", [rule], "shop")
    assert actions(sveltos.json(*DIRECT, as_admin)) == {"web": "Repaired", "record": "Tenant"}


def test_an_accept_entry_is_weighed_once(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", WEB), edge)
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    entry = {"cluster": "fleet/edge", "verdict": "Missing", "reason": "r", "expires": "2999-01-01"}
    entry["object"] = {"kind": "Deployment", "namespace": "shop", "name": "web"}
    (sveltos.home / "accept.json").write_text(json.dumps({"findings": [entry]}))
    result = sveltos.json("reconcile", "--direct", "--dry-run", "--accept", "accept.json")
    assert result.item("web")["action"] == "Planned"
    assert "absent" not in result.stdout
