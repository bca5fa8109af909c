"""`drift` in Karmada's members: a Work's manifest is what is wanted."""

import pytest

from support import crds
from support.api import ref
from support.members import Copy, Member, ago
from support.objects import config_map, deployment, secret, service
from support.plugin import Plugin

CONFIG = "config.karmada.io/v1alpha1"
IMAGE = "/spec/template/spec/containers/0/image"
WEB, SETTINGS = deployment("web"), config_map("settings", {"a": "1", "b": "2"})


@pytest.fixture
def west(servers):
    return Member(servers)


@pytest.fixture
def drift(west, home):
    return lambda *arguments: Plugin(home, west.plane).json("drift", west.way_in, *arguments)


def hotfix(member):
    member.api.patch(WEB, [{"op": "replace", "path": IMAGE, "value": "web:fix"}], "kubectl-set")


def repair(item):
    return item["repair"]["automatic"], item["repair"]["reason"]


def test_untouched_copies_are_in_sync(west, drift):
    for template in (WEB, SETTINGS, service("web"), secret("keys", {"a": "b"})):
        Copy(west, template)
    result = drift("--all", "--strict")
    assert (result.exit, [item["verdict"] for item in result.items]) == (0, ["InSync"] * 4)
    assert west.api.writes() == west.plane.writes() == []


def test_an_edit_has_its_field_values_and_writer(west, drift):
    Copy(west, WEB)
    hotfix(west)
    item = drift().item("web", verdict="Modified", cluster="west", clusterType="Karmada")
    (field,) = item["fields"]
    assert (field["path"], field["live"], field["manager"]) == (IMAGE, "web:fix", "kubectl-set")
    assert (item["owner"]["name"], repair(item)) == ("web-deployment", (True, "WillRepair"))
    assert "overdueSince" not in item["repair"]
    west.backdate(west.api, WEB, minutes=10)
    west.backdate(west.plane, item["work"] | {"metadata": item["work"]}, minutes=20)
    assert "overdueSince" in drift().item("web")["repair"]
    assert drift("--ignore-manager", "kubectl-*").exit == 0


def test_a_replace_by_hand_is_not_taken_for_karmadas_write(west, drift):
    settings = Copy(west, SETTINGS)
    west.api.delete(SETTINGS)
    settings.manifest["data"]["a"] = "restored"
    settings.write(manager="kubectl-replace")
    assert drift().item("settings")["fields"][0]["live"] == "restored"


def test_what_is_added_stays_only_in_the_metadata(west, drift):
    Copy(west, SETTINGS)
    west.api.patch(SETTINGS, {"metadata": {"labels": {"team": "a"}}}, "kubectl-label")
    assert repair(drift().item("settings")) == (False, "AddedField")
    west.api.patch(SETTINGS, {"data": {"c": "3"}})
    item = drift().item("settings")
    assert repair(item) == (True, "WillRepair")
    assert {f["path"]: "survivesRedeploy" in f for f in item["fields"]} == {
        "/data/c": False,
        "/metadata/labels/team": True,
    }


@pytest.mark.parametrize(
    ("hold", "reason", "words"),
    [
        (lambda copy: copy.dispatch(suspendDispatching=True), "Paused", "suspended"),
        (lambda copy: copy.member.go_down(), "RepairFailing", "not Ready"),
        (lambda copy: copy.report(False, "quota exceeded"), "RepairFailing", "quota exceeded"),
    ],
)
def test_what_keeps_karmada_from_repairing(west, drift, hold, reason, words):
    for template in (WEB, SETTINGS):
        hold(Copy(west, template))
    hotfix(west)
    west.api.delete(SETTINGS)
    result = drift()
    for item in (
        result.item("web", verdict="Modified"),
        result.item("settings", verdict="Missing"),
    ):
        assert repair(item) == (False, reason) and words in item["repair"]["message"]


def test_a_lost_label_ends_all_repairs_unless_the_policy_overwrites(west, drift):
    settings = Copy(west, SETTINGS)
    west.api.patch(SETTINGS, {"metadata": {"labels": {"karmada.io/managed": None}}})
    settings.report(False, "already exists")
    assert repair(drift().item("settings", verdict="Modified")) == (False, "NotWatched")
    settings.manifest["metadata"]["annotations"]["work.karmada.io/conflict-resolution"] = (
        "overwrite"
    )
    settings.dispatch()
    settings.report()
    assert repair(drift().item("settings", verdict="Modified")) == (True, "WillRepair")


@pytest.mark.parametrize("data", [{"a": "9", "b": "2"}, {"a": "1"}, {"a": "1", "b": "2", "c": "3"}])
def test_a_work_that_has_not_arrived_is_pending(west, drift, data):
    settings = Copy(west, SETTINGS)
    west.backdate(west.api, SETTINGS, minutes=1)
    settings.edit(config_map("settings", data))
    assert drift().item("settings")["verdict"] == "Pending"
    settings.write()
    assert drift().exit == 0


def test_a_field_that_an_override_no_longer_adds_is_pending(west, drift):
    web = Copy(west, WEB, written=False)
    web.work["metadata"]["annotations"]["policy.karmada.io/applied-overrides"] = "[]"
    pod = web.manifest["spec"]["template"]["spec"]
    pod["hostNetwork"] = True
    pod["containers"].append({"name": "without-its-defaults", "image": "sidecar:1"})
    web.write()
    web.dispatch(suspendDispatching=True)
    assert drift().exit == 0
    del pod["hostNetwork"]
    web.dispatch(suspendDispatching=True)
    assert drift().item("web")["verdict"] == "Pending"


def test_an_edit_shows_beside_a_work_that_has_not_arrived(west, drift):
    Copy(west, WEB).edit(deployment("web", replicas=5))
    hotfix(west)
    item = drift().item("web", verdict="Modified", also="Pending")
    assert [field["path"] for field in item["fields"]] == [IMAGE]


def test_what_was_never_applied_is_pending(west, drift):
    Copy(west, SETTINGS, written=False).dispatch(suspendDispatching=True)
    Copy(west, WEB, written=False).report(False, "already exists")
    west.api.apply(deployment("web", replicas=9))
    assert [item["verdict"] for item in drift().items] == ["Pending"] * 2


def test_what_a_webhook_changed_in_karmadas_write_is_no_drift(west, drift):
    web = Copy(west, WEB)
    live = west.api.get(WEB)
    live["spec"]["template"]["spec"]["containers"][0]["image"] = "mirror/web:1.0.0"
    west.servers.overwrite(west.api, live)
    assert drift().exit == 0
    web.dispatch(suspendDispatching=True)
    switch = {"type": "Dispatching", "status": "False", "lastTransitionTime": ago()}
    west.plane.set_status(web.work, {"conditions": [switch]})
    assert drift().exit == 0
    west.plane.set_status(web.work, {"conditions": [switch | {"lastTransitionTime": ago(hours=1)}]})
    assert drift().item("web")["verdict"] == "Pending", "the Work was edited while suspended"


def test_a_field_that_an_older_member_does_not_know_is_no_drift(west, drift):
    web = Copy(west, WEB, written=False)
    web.manifest["spec"]["fromTheFuture"] = "default"
    web.dispatch()
    web.write()
    assert drift().exit == 0
    west.api.patch(WEB, {"spec": {"replicas": 3}})
    west.api.patch(WEB, {"spec": {"replicas": 2}})
    assert [field["change"] for field in drift().item("web")["fields"]] == ["removed"]


def test_retained_replicas_are_the_members_own(west, drift):
    retaining = deployment("api")
    retaining["metadata"]["labels"] = {"resourcetemplate.karmada.io/retain-replicas": "true"}
    for template in (WEB, retaining):
        Copy(west, template)
        west.api.kubectl(
            "scale", "-n=shop", "--replicas=7", f"deploy/{template['metadata']['name']}"
        )
    result = drift("--all")
    assert "spec.replicas" in result.item("api", verdict="Excluded")["notes"][0]
    assert "retain-replicas" in result.item("web", verdict="Modified")["notes"][0]


@pytest.fixture
def gadget(west):
    for api in (west.plane, west.api):
        crds.install(api, [crds.crd("example.com/v1", "Gadget")])
    template = ref("example.com/v1", "Gadget", "one", "shop")
    Copy(west, {**template, "spec": {"size": 1, "mode": "fast", "options": {}, "ports": [80]}})
    west.api.patch(template, {"spec": {"size": 5}})
    return template


def test_a_field_that_the_members_crd_lacks_is_no_drift(west, drift, gadget):
    definition = crds.crd("example.com/v1", "Gadget")
    spec = {"type": "object", "properties": {"size": {"type": "integer"}}}
    schema = {"type": "object", "properties": {"spec": spec}}
    west.api.patch(gadget, {"spec": {"size": 1, "mode": None, "options": None, "ports": None}})
    assert drift().item("one")["verdict"] == "Modified"
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    west.api.apply(definition)
    assert drift().exit == 0


def test_karmada_does_not_see_a_jobs_time_to_live(west, drift):
    pod = {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a:1"}]}}
    pod["metadata"] = {"labels": {"app": "a"}}
    job = ref("batch/v1", "Job", "once", "shop")
    selector = {"matchLabels": {"app": "a"}}
    Copy(west, {**job, "spec": {"manualSelector": True, "selector": selector, "template": pod}})
    west.api.patch(job, {"spec": {"ttlSecondsAfterFinished": 60}})
    assert repair(drift().item("once")) == (False, "NotWatched")


def retain(plane, body):
    script = f"require('kube') function Retain(desired, observed) {body} return desired end"
    target = {"apiVersion": "example.com/v1", "kind": "Gadget"}
    spec = {"target": target, "customizations": {"retention": {"luaScript": script}}}
    plane.apply({**ref(CONFIG, "ResourceInterpreterCustomization", "gadgets"), "spec": spec})


def test_a_retention_script_is_run(west, drift, gadget):
    retain(west.plane, "desired.spec.size = observed.spec.size")
    assert drift().exit == 0
    west.api.patch(gadget, {"spec": {"mode": "slow"}})
    item = drift().item("one")
    assert ([f["path"] for f in item["fields"]], repair(item)) == (
        ["/spec/mode"],
        (True, "WillRepair"),
    )


def test_retention_that_cannot_be_run_here_promises_nothing(west, drift, gadget):
    rule = {
        "operations": ["Retain"],
        "apiGroups": ["*"],
        "apiVersions": ["v1"],
        "kinds": ["Gadget"],
    }
    configuration = ref(CONFIG, "ResourceInterpreterWebhookConfiguration", "all")
    west.plane.apply({**configuration, "webhooks": [{"name": "keeper", "rules": [rule]}]})
    result = drift()
    item = result.item("one")
    assert (result.exit, result.gaps[0]["reason"]) == (2, "Unsupported")
    assert repair(item) == (False, "RetentionUnknown") and "keeper" in item["repair"]["message"]
    retain(west.plane, "error('broken')")
    assert "broken" in drift().item("one")["repair"]["message"]


def test_secret_values_are_masked_wherever_they_are(west, drift):
    keys = secret("keys", {"password": "wanted-by-the-work"})
    Copy(west, keys).report(False, 'Invalid value: "wanted-by-the-work"')
    Copy(west, SETTINGS)
    west.api.patch(keys, {"stringData": {"password": "typed-by-hand"}})
    west.api.patch(SETTINGS, {"data": {"a": "wanted-by-the-work"}})
    result = drift()
    assert result.item("keys")["fields"][0]["live"] == "***"
    assert result.item("settings")["fields"][0]["live"] == "***"
    assert "wanted-by" not in result.stdout + drift("configmap/settings").stdout
    assert "wanted-by-the-work" in drift("--show-secrets").stdout


def test_a_way_in_that_leads_to_another_member_is_a_gap(west, drift):
    Copy(west, SETTINGS)
    west.api.delete(Copy(west, WEB).template)
    stamp = {"work.karmada.io/namespace": "karmada-es-east"}
    west.api.patch(SETTINGS, {"metadata": {"annotations": stamp}}, "karmada-agent")
    result = drift()
    assert (result.exit, result.items) == (2, []) and "karmada-es-east" in result.gaps[0]["message"]


def test_works_that_are_never_applied_or_are_going_want_nothing(west, drift):
    carrier, leaving = Copy(west, SETTINGS, written=False), Copy(west, WEB)
    del carrier.work["metadata"]["annotations"]
    carrier.dispatch(suspendDispatching=True)
    west.plane.patch(leaving.work, {"metadata": {"finalizers": ["karmada.io/execution"]}})
    west.plane.delete(leaving.work)
    west.api.delete(WEB)
    result = drift()
    assert (result.exit, result.items) == (0, [])
