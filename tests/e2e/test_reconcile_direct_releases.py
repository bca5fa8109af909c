"""reconcile --direct writes as the installed release of Sveltos does."""

import hashlib
import json
import time
from datetime import datetime, timedelta

import pytest

from support.api import b64, ref
from support.deploy import CONTROLLER, FIELD_MANAGER, content_hash
from support.model import SVELTOS, Release
from support.objects import config_map, deployment
from support.releases import REFERENCES, create_as_helm_3, run_version, stamp_as_v1_1

TIME = "%Y-%m-%dT%H:%M:%SZ"
DIRECT = ("reconcile", "--direct", "--yes")
WEB, GONE, KEPT = deployment("web"), config_map("gone"), config_map("kept")
OWNERS = {"hash", "owner-kind", "owner-name", "owner-tier"}
REFERENCE = {key.removeprefix(SVELTOS) for key in REFERENCES}
V1_2 = OWNERS | REFERENCE | {"reference-tier"}
V1_14 = V1_2 | {"clustersummary", "deploymenttype"}
PATCHED, APPLIED = {(CONTROLLER, "Update")}, {(CONTROLLER, "Apply")}


def stamps(live, section):
    keys = [key for key in live["metadata"].get(section, {}) if key.startswith(SVELTOS)]
    return {key.removeprefix(SVELTOS) for key in keys} - {"reason"}


def writers(live):
    return {(entry["manager"], entry["operation"]) for entry in live["metadata"]["managedFields"]}


def repair(sveltos, *flags):
    result = sveltos.json(*DIRECT, *flags)
    assert (result.exit, {item["action"] for item in result.items}) == (0, {"Repaired"})


@pytest.mark.parametrize(
    ("version", "labels", "annotations"),
    [
        ("v1.0.1", REFERENCE, OWNERS),
        ("v1.1.1", REFERENCE, OWNERS),
        ("v1.2.0", set(), V1_2),
        ("v1.13.0", set(), V1_2),
        ("v1.14.0", set(), V1_14),
        ("main", REFERENCE, V1_14),
    ],
)
def test_a_missing_object_gets_the_stamps_of_the_running_release(
    fleet, sveltos, version, labels, annotations
):
    edge, record = fleet.cluster("edge"), config_map("record")
    fleet.deploy(fleet.profile("web", GONE, fleet.source("local", [record], local=True)), edge)
    run_version(fleet, version)
    edge.api.delete(GONE)
    fleet.api.delete(record)
    repair(sveltos)
    made = edge.api.get(GONE)
    assert (stamps(made, "labels"), stamps(made, "annotations")) == (labels, annotations)
    assert stamps(fleet.api.get(record), "annotations") == annotations | {"clustersummary"}
    line = json.dumps(GONE, sort_keys=True, separators=(",", ":")) + "\n"
    oldest = f"sha256:{hashlib.sha256(line.encode()).hexdigest()}"
    hashed = made["metadata"]["annotations"][f"{SVELTOS}hash"]
    assert hashed == (oldest if version == "v1.0.1" else content_hash(GONE))
    assert sveltos("diff").exit == sveltos("stale").exit == 0


@pytest.mark.parametrize(
    ("old", "labels", "annotations"), [(True, REFERENCE, OWNERS), (False, set(), V1_14)]
)
def test_an_unknown_release_is_told_by_the_rest_of_the_deploy(
    fleet, sveltos, old, labels, annotations
):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", GONE, KEPT), edge)
    run_version(fleet, "main")
    if old:
        stamp_as_v1_1(edge.api, KEPT)
    edge.api.delete(GONE)
    repair(sveltos)
    made = edge.api.get(GONE)
    assert (stamps(made, "labels"), stamps(made, "annotations")) == (labels, annotations)


def test_a_source_whose_name_is_no_label_is_stamped_without_one(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", fleet.source("n" * 64, [GONE])), edge)
    run_version(fleet, "main")
    edge.api.delete(GONE)
    repair(sveltos)
    assert stamps(edge.api.get(GONE), "labels") == set()


@pytest.mark.parametrize(("version", "keeps_hash"), [("v1.14.0", True), ("v1.1.1", False)])
def test_an_edited_object_keeps_its_labels(fleet, sveltos, version, keeps_hash):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", KEPT), edge)
    run_version(fleet, version)
    stamp_as_v1_1(edge.api, KEPT)
    lost = {} if keeps_hash else {f"{SVELTOS}hash": None}
    edge.api.patch(KEPT, {"metadata": {"annotations": lost}, "data": {"key": "mine"}})
    repair(sveltos)
    live = edge.api.get(KEPT)
    assert (stamps(live, "labels"), stamps(live, "annotations")) == (REFERENCE, OWNERS)


def test_an_edited_object_gains_no_labels_when_the_release_is_in_doubt(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", KEPT), edge)
    run_version(fleet, "v1.9.0-patched")
    edge.api.patch(KEPT, {"data": {"key": "mine"}})
    repair(sveltos)
    assert stamps(edge.api.get(KEPT), "labels") == set()


def deploy_by_helm_3(fleet, version, *objects, **spec):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("app", Release("app", "shop", [*objects]), **spec), edge)
    run_version(fleet, version)
    for obj in objects:
        create_as_helm_3(edge.api, obj)
    time.sleep(1)  # an edit in the second of its creation counts as part of that
    return deployed


@pytest.mark.parametrize("version", ["v1.6.1", "v1.14.0"])
def test_what_helm_3_wrote_is_patched_and_not_applied(fleet, sveltos, version):
    key = {**ref("v1", "Secret", "key", "shop"), "stringData": {"token": "first"}}
    exclusions = [{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]
    api = deploy_by_helm_3(fleet, version, WEB, key, GONE, driftExclusions=exclusions).cluster.api
    api.kubectl("-n", "shop", "set", "image", "deployment/web", "*=mine")
    api.kubectl("-n", "shop", "set", "env", "deployment/web", "DEBUG=1")
    api.patch(WEB, {"spec": {"replicas": 5}}, "scaler")
    api.patch(key, {"data": {"token": b64("mine")}})
    api.delete(GONE)
    api.clear_audit()
    repair(sveltos, "--remove-added")
    assert len(api.writes()) == 3
    web = api.get(WEB)
    (container,) = web["spec"]["template"]["spec"]["containers"]
    assert container["image"] == WEB["spec"]["template"]["spec"]["containers"][0]["image"]
    assert ("env" in container, web["spec"]["replicas"]) == (False, 5)
    assert writers(web) == PATCHED | {("scaler", "Update")}
    assert (api.get(key)["data"], writers(api.get(key))) == ({"token": b64("first")}, PATCHED)
    assert writers(api.get(GONE)) == PATCHED


@pytest.mark.parametrize(("version", "made"), [("v1.6.1", PATCHED), ("v1.7.0", APPLIED)])
def test_a_release_with_nothing_left_is_written_as_the_running_helm_would(
    fleet, sveltos, version, made
):
    api = deploy_by_helm_3(fleet, version, GONE).cluster.api
    api.delete(GONE)
    repair(sveltos)
    assert writers(api.get(GONE)) == made


def test_what_admission_alters_is_no_drift_after_a_patch(fleet, sveltos):
    """The server overwrites the deprecated field, as a webhook rewrites an image."""
    web = deployment("web")
    web["spec"]["template"]["spec"] |= {"serviceAccountName": "new", "serviceAccount": "old"}
    deployed = deploy_by_helm_3(fleet, "v1.6.1", web)
    api = deployed.cluster.api
    # As early as clocks may differ, so that the repair cannot pass for a part of the deploy.
    made = datetime.strptime(api.get(web)["metadata"]["creationTimestamp"], TIME)
    deployed.set_feature("Helm", lastAppliedTime=(made - timedelta(seconds=5)).strftime(TIME))
    assert sveltos("drift").exit == 0
    api.patch(web, {"spec": {"replicas": 5}})
    repair(sveltos)
    assert writers(api.get(web)) == PATCHED | APPLIED
    assert sveltos("drift").exit == 0


def label_owners(live, key):
    return {
        entry["manager"]
        for entry in live["metadata"]["managedFields"]
        if f"f:{key}" in entry["fieldsV1"].get("f:metadata", {}).get("f:labels", {})
    }


@pytest.mark.parametrize("version", ["v1.6.1", "v1.11.1"])
def test_a_charts_extras_stay_with_the_manager_that_can_drop_them(fleet, sveltos, version):
    edge, extras = fleet.cluster("edge"), {"team": "ops"}
    release = Release("app", "shop", [KEPT, GONE, config_map("untouched")])
    fleet.deploy(fleet.profile("app", release, extraLabels=extras), edge)
    run_version(fleet, version)
    for obj in release.objects:
        if version == "v1.6.1":
            create_as_helm_3(edge.api, obj)
        edge.api.apply({**obj, "metadata": obj["metadata"] | {"labels": extras}}, FIELD_MANAGER)
    edge.api.patch(KEPT, {"metadata": {"labels": {"team": "mine"}}, "data": {"key": "mine"}})
    edge.api.delete(GONE)
    repair(sveltos)
    for obj in release.objects:
        live = edge.api.get(obj)
        assert (live["metadata"]["labels"]["team"], live["data"]) == ("ops", obj["data"])
        assert label_owners(live, "team") == {FIELD_MANAGER}


def test_extras_that_no_deploy_gives_a_chart_are_not_written(fleet, sveltos):
    api = deploy_by_helm_3(fleet, "v1.12.0", GONE, extraLabels={"team": "ops"}).cluster.api
    api.delete(GONE)
    repair(sveltos)
    assert "team" not in api.get(GONE)["metadata"]["labels"]
