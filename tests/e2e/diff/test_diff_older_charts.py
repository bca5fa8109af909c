"""What each release of Sveltos makes of a helmCharts entry, and when it upgrades or hands over."""

import pytest
import yaml

from support.api import b64, ref
from support.crds import CONFIG
from support.deploy import release_secret
from support.model import DRIFT_MODE, Release
from support.objects import config_map
from support.programs import require
from support.proposals import actions, changed_lines, edited, propose
from support.releases import run_version
from support.sources import notes

TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}\ndata: {{ toJson .Values }}\n"
PATCH = {"target": {"kind": "ConfigMap"}, "patch": "[{op: add, path: /data/patched, value: x}]"}


@pytest.fixture
def install(fleet, server):
    require("helm")
    for version in ("1.0.0", "2.0.0"):
        server.add_chart("cache", version, {"templates/a.yaml": TEMPLATE})
    edge = fleet.cluster("edge", labels={"region": "eu"})

    def run(version, values, entry=None, data=None, **spec):
        run_version(fleet, version)
        objects = [config_map("conf", data or values)]
        release = Release("cache", "shop", objects, values=values, repository=server.url)
        release.entry = entry or {}
        return fleet.deploy(fleet.profile("cache", release, **spec), edge)

    return run


def record(deployed, **fields):
    (entry,) = deployed.hub.get(deployed.summary)["status"]["helmReleaseSummaries"]
    deployed.hub.set_status(deployed.summary, {"helmReleaseSummaries": [entry | fields]})


def with_chart(deployed, **fields):
    profile = deployed.profile.object
    return edited(profile, helmCharts=[profile["spec"]["helmCharts"][0] | fields])


def drift(sveltos):
    return {item["object"]["name"]: item["verdict"] for item in sveltos.json("drift").items}


@pytest.mark.parametrize(
    ("version", "changes"), [("v1.1.1", []), ("v1.2.0", ["Update cache", "Update conf"])]
)
def test_every_source_of_values_is_a_template_up_to_v1_1(fleet, sveltos, install, version, changes):
    fleet.api.apply(
        config_map("values", {"a": "region: '{{ .Cluster.metadata.labels.region }}'"}, "addons")
    )
    entry = {
        "values": "",
        "valuesFrom": [{"kind": "ConfigMap", "namespace": "addons", "name": "values"}],
    }
    install(version, {"region": "eu"}, entry)
    assert actions(sveltos.json("diff")) == changes


@pytest.mark.parametrize(("version", "gaps"), [("v1.0.0", []), ("v1.0.1", ["RenderFailed"])])
def test_an_entry_is_one_template_in_v1_0_0(sveltos, install, version, gaps):
    entry = {
        "chartName": "{{ $name := .Cluster.metadata.name }}example/cache",
        "values": "in: {{ $name }}",
    }
    install(version, {"in": "edge"}, entry)
    result = sveltos.json("diff")
    assert ([gap["reason"] for gap in result.gaps], result.items) == (gaps, [])


@pytest.mark.parametrize(("version", "warned"), [("v1.4.0", True), ("v1.5.0", False)])
def test_keys_that_override_each_other_have_no_order_before_v1_5(
    fleet, sveltos, install, version, warned
):
    fleet.api.apply(config_map("values", {"a": "size: large", "b": "size: small"}, "addons"))
    sources = [{"kind": "ConfigMap", "namespace": "addons", "name": "values"}]
    install(version, {"size": "small"}, {"valuesFrom": sources})
    result = sveltos.json("diff")
    assert actions(result) == [] and ("in random order" in notes(result)) == warned


def test_before_v1_5_the_stored_revisions_tell_what_is_pending(sveltos, install):
    deployed = install("v1.4.0", {"size": "small"})
    record(deployed, valuesHash=b64("of Go's spelling"))
    assert drift(sveltos) == {}
    changed = propose(sveltos, [with_chart(deployed, values="size: large")])
    assert changed.item("cache")["message"] == "upgrade: the values changed"
    by_hand = Release(
        "cache", "shop", [config_map("conf", {"size": "small"})], values={"size": "huge"}
    )
    deployed.cluster.api.apply(release_secret(by_hand, 2), "helm")
    item = sveltos.json("drift").item("cache", verdict="Modified")
    assert "also" not in item


def test_an_equal_hash_does_not_prove_the_values(fleet, sveltos, install):
    """A start of the controller has recorded the hash of values that it never deployed."""
    deployed = install("v1.14.0", {"size": "small"})
    deployed.set_feature("Helm", lastAppliedTime="2100-01-01T00:00:00Z")
    assert drift(sveltos) == {}
    (release,) = deployed.profile.releases
    release.values = {"size": "small", "debug": "on"}
    deployed.cluster.api.apply(release_secret(release, 2), "manager")
    item = sveltos.json("drift").item("cache", verdict="Modified")
    assert "that Sveltos takes for deployed" in item["message"]
    assert changed_lines(sveltos.json("diff").item("cache")) == ['-debug: "on"']


@pytest.mark.parametrize(
    ("version", "mode", "adding", "removing"),
    [
        ("v1.7.0", "Continuous", False, False),
        ("v1.7.0", DRIFT_MODE, True, True),
        ("v1.13.0", "Continuous", True, False),
        ("v1.13.0", DRIFT_MODE, True, True),
    ],
)
def test_whether_an_edit_of_patches_upgrades(sveltos, install, version, mode, adding, removing):
    data = {"size": "small", "patched": "x"}
    deployed = install(version, {"size": "small"}, data=data, patches=[PATCH], syncMode=mode)
    assert actions(sveltos.json("diff")) == [] and drift(sveltos) == {}
    other = PATCH | {"patch": "[{op: add, path: /data/more, value: x}]"}
    for patches, upgrades in (([PATCH, other], adding), ([], removing)):
        result = propose(sveltos, [edited(deployed.profile.object, patches=patches)])
        assert actions(result) == ["Update cache"] * upgrades + ["Update conf"]
        assert ("next upgrade" in str(result.item("conf").get("notes"))) != upgrades


@pytest.mark.parametrize(
    ("version", "pending"), [("^1.0", {}), ("", {}), ("2.x", {"cache": "Pending"})]
)
def test_a_range_is_pending_once_the_deployed_version_is_outside_it(
    sveltos, install, version, pending
):
    install("v1.14.0", {"size": "small"}, {"chartVersion": version})
    assert drift(sveltos) == pending


def test_an_empty_version_moves_to_the_newest_chart(sveltos, install):
    install("v1.14.0", {"size": "small"}, {"chartVersion": ""})
    item = sveltos.json("diff").item("cache", action="Update")
    assert (
        item["release"]["proposedVersion"] == "2.0.0"
        and "every deploy upgrades" in item["notes"][0]
    )


@pytest.mark.parametrize(
    ("version", "status", "wanted", "note"),
    [
        ("v1.13.0", "failed", "1.0.0", "may uninstall it first"),
        ("v1.5.1", "pending-upgrade", "2.0.0", "stuck as pending"),
        ("v1.6.0", "pending-upgrade", "2.0.0", None),
        ("v1.14.0", "failed", "1.0.0", None),
    ],
)
def test_a_retry_that_may_uninstall_says_so(sveltos, install, version, status, wanted, note):
    deployed = install(version, {"size": "small"})
    deployed.cluster.api.apply(release_secret(deployed.profile.releases[0], 2, status), "manager")
    item = propose(sveltos, [with_chart(deployed, chartVersion=wanted)]).item("cache")
    assert [note in said for said in item.get("notes", [])] == [True] * bool(note)


def test_pull_mode_before_v1_5_has_only_the_spec_to_go_by(fleet, sveltos, server, install):
    run_version(fleet, "v1.4.0")
    far = fleet.cluster("far", pull=True)
    release = Release(
        "cache", "shop", [config_map("conf", {"size": "small"})], values={"size": "small"}
    )
    release.repository = server.url
    deployed = fleet.deploy(fleet.profile("cache", release), far)
    record(deployed, valuesHash=b64("of Go's spelling"), chartVersion=None)
    way_in = f"--cluster-kubeconfig=fleet/far={far.api.kubeconfig_file()}"
    assert actions(propose(sveltos, [with_chart(deployed)], way_in)) == []
    for fields, reason in (
        ({"values": "size: large"}, "values"),
        ({"chartVersion": "2.0.0"}, "chart version"),
    ):
        result = propose(sveltos, [with_chart(deployed, **fields)], way_in)
        assert result.item("cache")["message"] == f"upgrade: the {reason} changed"


REINSTALLED = ["Create cache", "Create conf", "Delete cache", "Delete conf"]


@pytest.mark.parametrize(
    ("version", "deleted", "registered", "changes"),
    [
        ("v1.10.0", True, False, []),
        ("v1.9.0", True, False, REINSTALLED),
        ("v1.14.0", False, False, REINSTALLED),
        ("v1.14.0", False, True, []),
        ("v1.8.0", False, True, ["Update cache"]),
    ],
)
def test_a_release_is_handed_over_only_to_a_profile_that_has_asked(
    fleet, sveltos, install, version, deleted, registered, changes
):
    old = install(version, {"size": "small"})
    heir = {**edited(old.profile.object), **ref(CONFIG, "ClusterProfile", "heir")}
    if registered:
        waiting = fleet.deploy(
            fleet.profile("heir", helmCharts=heir["spec"]["helmCharts"]), old.cluster
        )
        conflict = {"releaseName": "cache", "releaseNamespace": "shop", "status": "Conflict"}
        fleet.api.set_status(waiting.summary, {"helmReleaseSummaries": [conflict]})
    files = [heir] if deleted else [heir, edited(old.profile.object, helmCharts=[])]
    flags = ["--delete", "clusterprofile/cache"] if deleted else []
    assert actions(propose(sveltos, files, *flags)) == changes


def test_a_renamed_release_loses_its_objects_first(sveltos, install):
    deployed = install("v1.14.0", {"size": "small"})
    result = propose(sveltos, [with_chart(deployed, releaseName="store")])
    assert actions(result) == ["Create store", "Delete cache", "Delete conf"]
    assert "creates it again" in result.item("conf")["notes"][0]


@pytest.mark.parametrize(("gainer_first", "action"), [(True, "Error"), (False, "Delete")])
def test_an_object_moves_between_two_charts_of_a_profile(
    sveltos, server, install, gainer_first, action
):
    deployed = install("v1.14.0", {"size": "small"})
    server.add_chart("cache", "3.0.0", {"templates/a.yaml": yaml.dump(config_map("other"))})
    (entry,) = deployed.profile.spec["helmCharts"]
    charts = [entry | {"chartVersion": "3.0.0"}, entry | {"releaseName": "store"}]
    files = [edited(deployed.profile.object, helmCharts=charts[:: -1 if gainer_first else 1])]
    assert propose(sveltos, files, "--all").item("conf")["action"] == action


def test_an_object_that_leaves_a_chart_for_a_source_is_deleted_by_helm(fleet, sveltos, install):
    deployed = install("v1.14.0", {"size": "small"})
    source = fleet.source("plain", [config_map("conf", {"size": "small"})])
    result = propose(
        sveltos, [edited(deployed.profile.object, helmCharts=[], policyRefs=[source.reference])]
    )
    assert actions(result) == ["Create conf", "Delete cache", "Delete conf"]
    assert "only another deploy brings it back" in result.item("conf", action="Delete")["notes"][0]


@pytest.mark.parametrize(
    ("version", "changes"), [("v1.4.0", []), ("v1.5.0", ["Delete cache", "Delete conf"])]
)
def test_leave_policies_keeps_only_the_releases_that_are_still_listed(
    sveltos, install, version, changes
):
    deployed = install(version, {"size": "small"}, stopMatchingBehavior="LeavePolicies")
    assert actions(propose(sveltos, [edited(deployed.profile.object, clusterRefs=[])])) == []
    revalued = with_chart(deployed, values=yaml.dump({"size": "large"}))
    assert actions(propose(sveltos, [edited(revalued, clusterRefs=[])])) == []
    emptied = edited(deployed.profile.object, clusterRefs=[], helmCharts=[])
    assert actions(propose(sveltos, [emptied])) == changes
