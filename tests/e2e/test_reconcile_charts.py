"""What one deploy does to a profile's Helm releases, by Sveltos' release: reconcile and drift."""

import pytest
import yaml

from support import crds
from support.api import b64, ref
from support.deploy import release_secret
from support.model import DRIFT_MODE, Release, timestamp
from support.objects import config_map
from support.programs import require
from support.reconciling import await_request, is_reset, reconciling
from support.releases import ADDON_CONTROLLER, run_version

PLAN = ("reconcile", "--dry-run")
# Unless a test serves the charts, their repository is a closed port.
BLIND = ("reconcile", "--yes", "--no-wait", "--allow-gaps")
PATCHES = [{"target": {"kind": "Pod"}, "patch": "- {op: add, path: /spec/hostname, value: a}"}]
EXTRAS = {"extraLabels": {"team": "ops"}}
FORCE = {"options": {"upgradeOptions": {"force": True}}}


def chart(name, **more):
    return Release(name, "shop", [config_map(name)], **more)


def served(server, name, versions, **more):
    """Version 1.0.0 is deployed; `versions` gives the ConfigMap's data in each."""
    require("helm")
    for version, data in versions.items():
        server.add_chart(name, version, {"templates/map.yaml": yaml.dump(config_map(name, data))})
    return chart(name, repository=server.url, **more)


def damaged(fleet, version, *releases, cluster=None, **spec):
    """Deploys the releases, and deletes the object of the one named `hit`."""
    edge = cluster or fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("apps", *releases, **spec), edge)
    run_version(fleet, version)
    if agent := edge.api.find(config_map("drift-detection-version", {}, "projectsveltos")):
        edge.api.patch(agent, {"data": {"version": version}})
    edge.api.delete(config_map("hit"))
    return deployed


def repair_of(sveltos, name="hit"):
    return sveltos.json("drift").item(name)["repair"]


def marks(deployed):
    entries = deployed.hub.get(deployed.summary)["status"]["helmReleaseSummaries"]
    spoilt = b64("reconcile requested")
    return {e["releaseName"]: ("needsRedeploy" in e, e["valuesHash"] == spoilt) for e in entries}


@pytest.mark.parametrize(
    ("version", "spec", "why"),
    [
        ("v1.13.0", {"syncMode": DRIFT_MODE}, "detects drift"),
        ("main", {"syncMode": DRIFT_MODE}, "is not known"),
        ("v1.14.0", {"syncMode": DRIFT_MODE}, None),
        ("v1.8.0", {}, "v1.8.0"),
        ("v1.9.0", {}, None),
        ("v1.13.0", {"patches": PATCHES}, "patches"),
    ],
)
def test_releases_that_go_along_are_listed_and_not_marked(fleet, sveltos, version, spec, why):
    deployed = damaged(fleet, version, chart("hit"), chart("calm"), **spec)
    (item,) = sveltos.json(*BLIND).items
    assert item["releases"] == (["shop/calm", "shop/hit"] if why else ["shop/hit"])
    assert [why in each["why"] for each in item.get("alsoUpgrades", [])] == [True] * bool(why)
    assert marks(deployed)["calm"] == (False, False)


def test_a_release_with_an_earlier_mark_or_new_values_goes_along(fleet, sveltos):
    deployed = damaged(fleet, "v1.14.0", chart("hit"), chart("marked"), chart("edited"))
    entries = fleet.api.get(deployed.summary)["status"]["helmReleaseSummaries"]
    entries[1]["valuesHash"] = b64("reconcile requested")
    fleet.api.set_status(deployed.summary, {"helmReleaseSummaries": entries})
    edit = {"op": "add", "path": "/spec/clusterProfileSpec/helmCharts/2/values", "value": "a: b"}
    fleet.api.patch(deployed.summary, [edit])
    assert sveltos.json(*PLAN).items[0]["releases"] == ["shop/edited", "shop/hit", "shop/marked"]


def test_a_range_ships_its_newest_match_and_its_loop_needs_a_persons_consent(
    fleet, sveltos, server
):
    old = config_map("any")["data"]
    hit = served(server, "hit", {"1.0.0": old})
    versions = {"1.0.0": old, "1.2.0": {"key": "newest"}, "2.0.0": {"key": "too new"}}
    floating = served(server, "floating", versions, entry={"chartVersion": "1.x"})
    deployed = damaged(fleet, "v1.14.0", hit, floating)
    (item,) = sveltos.json(*PLAN).items
    assert (item["action"], item["loops"]) == ("Planned", ["shop/floating"])
    (shipped,) = [
        each
        for each in item["ships"]
        if each["object"]["kind"] == "ConfigMap" and not each["repairs"]
    ]
    assert "key: newest" in shipped["diff"]
    assert "shop/floating goes along: its chartVersion is a range" in sveltos(*PLAN).stdout
    result = sveltos.json("reconcile", "--yes", "--no-wait")
    assert (result.exit, result.items[0]["reason"]) == (1, "UpgradeLoop")
    assert not is_reset(deployed, "Helm")
    assert sveltos("reconcile", "--yes", "--no-wait", "--force").exit == 0


FLUX = {"repository": "gitrepository://flux/charts/floating", "entry": {"chartVersion": ""}}
NEEDY = {"metadata": {"dependencies": [{"name": "common"}]}, "entry": {"chartVersion": "^1"}}


@pytest.mark.parametrize(
    ("version", "floating", "loops"),
    [
        ("v1.14.0", {"entry": {"chartVersion": ""}}, True),
        ("v1.6.0", NEEDY, True),
        ("v1.6.1", NEEDY, False),
        ("v1.2.1", FLUX, True),
        ("v1.3.0", FLUX, False),
        ("v1.14.0", FLUX | {"metadata": {"appVersion": "latest"}}, True),
    ],
)
def test_a_floating_version_is_always_upgraded_and_mostly_loops(
    fleet, sveltos, version, floating, loops
):
    damaged(fleet, version, chart("floating", **floating), chart("hit"))
    (item,) = sveltos.json(*PLAN).items
    assert (item["releases"], "loops" in item) == (["shop/floating", "shop/hit"], loops)
    notes = " ".join(item.get("notes", []))
    assert ("shop/hit is not reached" in notes) == loops
    assert ("new content ships" in notes) == ("repository" in floating)


@pytest.mark.parametrize(
    ("first", "spec", "reason", "said"),
    [
        ("floating", {}, "RepairFailing", "stops at the release shop/floating"),
        ("floating", {"continueOnError": True}, "WillRepair", "should put it back"),
        ("plain", EXTRAS, "RepairFailing", "to the management cluster"),
        (None, EXTRAS, "WillRepair", "to the management cluster"),
    ],
)
def test_drift_promises_no_repair_behind_a_release_that_fails(
    fleet, sveltos, first, spec, reason, said
):
    entry = {"chartVersion": "*"} if first == "floating" else {}
    before = [chart(first, entry=entry)] if first else []
    damaged(fleet, "v1.14.0", *before, chart("hit"), syncMode=DRIFT_MODE, **spec)
    repair = repair_of(sveltos)
    assert (repair["reason"], said in repair["message"]) == (reason, True)


@pytest.mark.parametrize(
    ("version", "status", "pinned", "fate"),
    [
        ("v1.13.0", "failed", "1.0.0", "MayUninstall"),
        ("v1.13.0", "failed", "^1", None),
        ("v1.14.0", "failed", "1.0.0", None),
        ("v1.5.1", "pending-upgrade", "^1", "MayUninstall"),
        ("v1.6.0", "pending-upgrade", "^1", "purged"),
        ("v1.14.0", "pending-install", "1.0.0", "purged"),
        ("v1.14.0", "uninstalling", "1.0.0", "purged"),
        ("v1.14.0", "unknown", "1.0.0", "MayUninstall"),
        ("v1.5.1", "unknown", "^1", None),
    ],
)
def test_what_recovery_does_to_an_unsound_release(fleet, sveltos, version, status, pinned, fate):
    unsound = chart("unsound", entry={"chartVersion": pinned})
    deployed = damaged(fleet, version, chart("hit"), unsound)
    deployed.cluster.api.apply(release_secret(unsound, 2, status), "manager")
    (item,) = sveltos.json(*PLAN).items
    purged = f"deletes the {status} revision of shop/unsound" in " ".join(item.get("notes", []))
    assert (item.get("reason"), purged) == ((None, True) if fate == "purged" else (fate, False))


@pytest.mark.parametrize(
    ("version", "fails"),
    [("v1.6.1", False), ("v1.7.0", True), ("v1.12.0", True), ("v1.13.0", False)],
)
def test_a_forced_upgrade_that_is_bound_to_fail_is_not_started(fleet, sveltos, version, fails):
    damaged(fleet, version, chart("hit", entry=FORCE), syncMode=DRIFT_MODE)
    assert sveltos.json(*PLAN).items[0].get("reason") == ("MayUninstall" if fails else None)
    assert repair_of(sveltos)["reason"] == ("RepairFailing" if fails else "WillRepair")


def test_a_forced_release_that_is_left_alone_is_in_no_danger(fleet, sveltos):
    damaged(fleet, "v1.12.0", chart("hit"), chart("calm", entry=FORCE))
    assert sveltos.json(*PLAN).items[0]["action"] == "Planned"


@pytest.mark.parametrize(
    ("version", "atomic", "reason"),
    [("v1.13.0", False, "MayUninstall"), ("v1.13.0", True, None), ("v1.14.0", False, None)],
)
def test_nor_is_one_that_the_server_would_refuse(fleet, sveltos, server, version, atomic, reason):
    hit = served(server, "hit", {"1.0.0": {"no key": "x"}}, entry={"options": {"atomic": atomic}})
    damaged(fleet, version, hit)
    (item,) = sveltos.json(*PLAN).items
    assert ("Error" in [each["action"] for each in item["ships"]], item.get("reason")) == (
        True,
        reason,
    )


@pytest.mark.parametrize(
    ("version", "refused"), [("v1.11.1", False), ("v1.12.0", True), ("main", True)]
)
def test_no_deploy_puts_a_chart_into_the_management_cluster_unasked(
    fleet, sveltos, version, refused
):
    deployed = damaged(fleet, version, chart("hit"), **EXTRAS)
    (item,) = sveltos.json(*BLIND).items
    assert item.get("reason") == ("MisdirectedExtras" if refused else None)
    assert is_reset(deployed, "Helm") != refused
    assert ("to the MANAGEMENT cluster" in sveltos(*BLIND, "--force").stdout) == refused
    assert is_reset(deployed, "Helm")


def test_extras_do_no_harm_where_the_cluster_is_the_management_cluster(fleet, sveltos):
    damaged(fleet, "v1.14.0", chart("hit"), cluster=fleet.cluster("mgmt", api=fleet.api), **EXTRAS)
    (item,) = sveltos.json(*PLAN).items
    assert (item["action"], "its own rights" in item["notes"][0]) == ("Planned", True)


@pytest.mark.parametrize("mode", ["Continuous", "OneTime"])
def test_nor_where_the_charts_are_not_deployed(fleet, sveltos, mode):
    damaged(fleet, "v1.14.0", config_map("hit"), chart("calm"), syncMode=mode, **EXTRAS)
    (item,) = sveltos.json(*PLAN).items
    assert (item["feature"], item["action"], "releases" in item) == ("Resources", "Planned", False)


@pytest.mark.parametrize(
    ("version", "entry", "stays"),
    [("v1.6.1", {}, True), ("v1.6.1", FORCE, False), ("v1.7.0", {}, False)],
)
def test_helm_3_does_not_repair_a_custom_resource(fleet, sveltos, version, entry, stays):
    edge = fleet.cluster("edge")
    crds.install(edge.api, [crds.crd("example.com/v1", "Backup")])
    backup = {**ref("example.com/v1", "Backup", "nightly", "shop"), "spec": {"keep": 7}}
    release = Release("hit", "shop", [config_map("hit"), backup], entry=entry)
    damaged(fleet, version, release, cluster=edge, syncMode=DRIFT_MODE)
    edge.api.patch(backup, {"spec": {"keep": 1}})
    assert repair_of(sveltos)["automatic"]
    assert repair_of(sveltos, "nightly")["automatic"] != stays
    (item,) = sveltos.json(*PLAN).items
    assert item["action"] == "Planned"
    assert ("only --direct puts back Backup shop/nightly" in str(item.get("notes"))) == stays
    alone = sveltos.json(*PLAN, "backup/nightly").items[0]
    assert alone.get("reason") == ("NeedsDirect" if stays else None)


@pytest.mark.parametrize(
    ("version", "mode", "marked"),
    [
        ("v1.14.0", DRIFT_MODE, (True, False)),
        ("v1.14.0", "Continuous", (True, True)),
        ("v1.13.0", DRIFT_MODE, (False, True)),
        ("v1.1.1", "Continuous", (False, True)),
        ("main", DRIFT_MODE, (False, True)),
    ],
)
def test_a_release_is_marked_only_in_fields_that_its_crd_has(fleet, sveltos, version, mode, marked):
    deployed = damaged(fleet, version, chart("hit"), syncMode=mode)
    assert sveltos(*BLIND).exit == 0
    assert marks(deployed) == {"hit": marked}


@pytest.mark.parametrize(
    ("version", "mode", "refused"),
    [
        ("v1.4.0", "Continuous", False),
        ("v1.5.0", "Continuous", True),
        ("v1.13.0", DRIFT_MODE, False),
        ("v1.14.0", DRIFT_MODE, False),
    ],
)
def test_no_mark_is_made_that_the_controllers_start_would_wipe(
    fleet, sveltos, version, mode, refused
):
    damaged(fleet, version, chart("hit"), syncMode=mode)
    fleet.api.patch(ADDON_CONTROLLER, {"spec": {"replicas": 0}})
    assert sveltos.json(*PLAN).items[0].get("reason") == ("NoController" if refused else None)


def test_a_mark_that_a_restart_wiped_is_told_from_a_repair(fleet, sveltos, server):
    deployed = damaged(fleet, "v1.14.0", served(server, "hit", {"1.0.0": config_map("a")["data"]}))
    entries = fleet.api.get(deployed.summary)["status"]["helmReleaseSummaries"]
    with reconciling(sveltos) as waiter:
        await_request(deployed, "Helm")
        fleet.api.set_status(deployed.summary, {"helmReleaseSummaries": entries})
        done = {"status": "Provisioned", "hash": b64("today"), "lastAppliedTime": timestamp(-1)}
        deployed.set_feature("Helm", **done)
        result = waiter.result()
    (item,) = result.items
    assert (result.exit, item["action"]) == (1, "StillDifferent")
    assert "did not upgrade shop/hit" in item["notes"][0]


def test_values_that_a_restart_passed_off_as_deployed_are_shipped(fleet, sveltos):
    release = chart("hit", values={"size": "small"})
    deployed = fleet.deploy(fleet.profile("apps", release), fleet.cluster("edge"))
    release.values = {"size": "old"}
    deployed.cluster.api.apply(release_secret(release, 1), "manager")
    assert sveltos.json(*BLIND).items[0]["releases"] == ["shop/hit"]
    assert marks(deployed) == {"hit": (True, True)}


@pytest.mark.parametrize(("entry", "reason"), [({}, "AddedField"), (FORCE, "WillRepair")])
def test_a_forced_upgrade_takes_added_fields_too(fleet, sveltos, entry, reason):
    release = Release("hit", "shop", [config_map("hit"), config_map("grown")], entry=entry)
    deployed = damaged(fleet, "v1.14.0", release, syncMode=DRIFT_MODE)
    deployed.cluster.api.patch(config_map("grown"), {"data": {"debug": "on"}})
    assert repair_of(sveltos, "grown")["reason"] == reason
