"""`drift` where Helm's stored manifest is no guide: pull mode, and upgrades made by hand."""

import time

import pytest

from support.api import ref
from support.crds import CONFIG
from support.deploy import FIELD_MANAGER
from support.leftovers import verdicts
from support.model import SVELTOS, Release, timestamp
from support.objects import config_map, secret
from support.programs import output_of, require

MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "
CHART = {
    "templates/conf.yaml": MAP + "conf\ndata: {{ toJson .Values }}",
    "templates/fixed.yaml": MAP + "fixed\ndata: {key: value}",
    "templates/hook.yaml": MAP + "hook\n  annotations: {helm.sh/hook: pre-install}",
}
VALUES = {"size": "small"}


@pytest.fixture
def release(server):
    require("helm")
    for version in ("1.0.0", "2.0.0"):
        server.add_chart("cache", version, CHART)
    objects = [config_map("conf", VALUES), config_map("fixed", {"key": "value"})]
    return Release("cache", "shop", objects, values=VALUES, repository=server.url)


def pull(fleet, *contents):
    """Deploys through an applier that keeps no list; also gives the flags for a way in."""
    edge = fleet.cluster("edge", pull=True)
    deployed = fleet.deploy(fleet.profile("app", *contents), edge)
    fleet.api.delete(ref(CONFIG, "ClusterConfiguration", "sveltos--edge", "fleet"))
    return deployed, ["--cluster-kubeconfig", f"fleet/edge={edge.api.kubeconfig_file()}"]


def test_a_pulled_chart_is_compared_with_its_render(fleet, sveltos, release):
    deployed, way_in = pull(fleet, release)
    api = deployed.cluster.api
    api.delete(secret("sh.helm.release.v1.cache.v1", {}))
    for obj in release.objects:
        api.delete(obj)
        labelled = {**obj["metadata"], "labels": {f"{SVELTOS}reason": "Helm"}}
        api.apply({**obj, "metadata": labelled}, FIELD_MANAGER)
    result = sveltos.json("drift", "--all", *way_in)
    assert (result.exit, verdicts(result)) == (0, {"conf": "InSync", "fixed": "InSync"})

    conf, fixed = release.objects
    api.patch(conf, {"data": {"size": "large"}})
    api.delete(fixed)
    result = sveltos.json("drift", *way_in)
    assert verdicts(result) == {"conf": "Modified", "fixed": "Missing"}
    assert [field["wanted"] for field in result.item("conf")["fields"]] == ["small"]

    chart = deployed.profile.spec["helmCharts"][0] | {"values": "size: medium"}
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"helmCharts": [chart]}}})
    result = sveltos.json("drift", *way_in)
    assert result.item("cache")["verdict"] == result.item("fixed")["verdict"] == "Pending"


def test_a_pulled_object_is_missing_until_its_source_changes(fleet, sveltos):
    gone = config_map("gone")
    deployed, way_in = pull(fleet, gone)
    deployed.cluster.api.delete(gone)
    assert verdicts(sveltos.json("drift", *way_in)) == {"gone": "Missing"}
    time.sleep(1)  # times are recorded in seconds
    fleet.edit(deployed.profile.sources[0], [config_map("new")])
    assert verdicts(sveltos.json("drift", *way_in)) == {"new": "Pending"}


def helm(home, cluster, *arguments):
    environment = {"HOME": str(home), "KUBECONFIG": str(cluster.api.kubeconfig_file())}
    output_of("helm", *arguments, "-n", "shop", "--force-conflicts", env=environment)


def pass_again(fleet, deployed):
    """A pass of the controller that finds nothing to upgrade."""
    features = fleet.api.get(deployed.summary)["status"]["featureSummaries"]
    time.sleep(1)  # times are recorded in seconds
    renewed = [{**feature, "lastAppliedTime": timestamp()} for feature in features]
    fleet.api.set_status(deployed.summary, {"featureSummaries": renewed})


def test_a_rollback_by_hand_outlasts_later_passes_and_edits_of_the_profile(
    fleet, sveltos, home, release
):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("app", release), edge)
    release.objects[1]["data"]["key"] = "patched"
    deployed.run()
    assert sveltos("drift").exit == 0
    helm(home, edge, "rollback", "cache", "1")
    pass_again(fleet, deployed)
    assert verdicts(sveltos.json("drift")) == {"cache": "Modified"}

    chart = deployed.profile.spec["helmCharts"][0] | {"values": "size: medium"}
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"helmCharts": [chart]}}})
    item = sveltos.json("drift").item("cache")
    assert (item["verdict"], item["also"]) == ("Modified", "Pending")


@pytest.mark.parametrize(
    ("version", "values", "said"),
    [
        ("1.0.0", "size=large", "values"),
        ("1.0.0", "size=small,debug=on", "values"),
        ("2.0.0", "size=small", "version 2.0.0"),
        ("1.0.0", "size=small", None),
    ],
)
def test_an_upgrade_by_hand_modifies_the_release(
    fleet, sveltos, home, release, version, values, said
):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("app", release), edge)
    chart = ["cache", "--repo", release.repository, "--version", version]
    helm(home, edge, "upgrade", "cache", *chart, "--set", values)
    pass_again(fleet, deployed)
    result = sveltos.json("drift")
    assert (verdicts(result), result.gaps) == ({"cache": "Modified"} if said else {}, [])
    assert all(said in item["message"] for item in result.items)
