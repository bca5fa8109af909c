"""reconcile does no harm that its user has not been told of."""

import json
import shlex
from contextlib import closing

import pytest

from support import crds
from support.api import ref
from support.deploy import release_secret
from support.model import DRIFT_MODE, INSTALL_NAMESPACE, SVELTOS, Release
from support.objects import config_map, deployment, service
from support.reconciling import intercepted, is_reset, patches
from support.releases import ADDON_CONTROLLER, run_version
from support.terminal import Terminal

NOW = ("reconcile", "--yes", "--no-wait")
# The charts' repository is a closed port, so what a Helm deploy ships is never predicted.
BLIND = (*NOW, "--allow-gaps")
DATABASE, CACHE = (Release(name, "apps", [service(name, "apps")]) for name in ("database", "cache"))
WEB, API = deployment("web"), deployment("api")


def test_a_failed_release_is_not_retried_where_that_uninstalls_it(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("charts", DATABASE, CACHE), fleet.cluster("edge"))
    deployed.cluster.api.apply(release_secret(DATABASE, 2, "failed"))
    deployed.set_feature("Helm", status="FailedNonRetriable", failureMessage="upgrade failed")
    assert sveltos.json("reconcile", "--dry-run").items[0]["action"] == "Planned"
    run_version(fleet, "v1.13.0")
    for _ in ("an old controller", "none to be seen"):
        fleet.api.clear_audit()
        result = sveltos.json(*BLIND)
        item = result.item(deployed.name, action="Refused", reason="MayUninstall")
        assert (result.exit, item["mayUninstall"], fleet.api.writes()) == (1, ["apps/database"], [])
        for controller in fleet.api.items("apps/v1", "Deployment", INSTALL_NAMESPACE):
            fleet.api.delete({**ADDON_CONTROLLER, "metadata": controller["metadata"]})
    assert "UNINSTALL, as it retries: apps/database" in sveltos(*NOW, "--force").stdout
    assert is_reset(deployed, "Helm")


@pytest.mark.parametrize(
    ("mode", "drifted", "feature"),
    [("Continuous", service("cache", "apps"), "Helm"), ("OneTime", WEB, "Resources")],
)
def test_nor_is_one_put_at_risk_by_the_repair_of_another(fleet, sveltos, mode, drifted, feature):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("all", WEB, DATABASE, CACHE, syncMode=mode), edge)
    run_version(fleet, "v1.1.1")
    edge.api.delete(drifted)
    name = "{kind}/{metadata[name]}".format(**drifted)
    assert sveltos.json("reconcile", "--dry-run", name).items[0]["action"] == "Planned"
    edge.api.apply(release_secret(DATABASE, 2, "pending-upgrade"))
    assert sveltos.json(*BLIND, name).items[0]["reason"] == "MayUninstall"
    assert not is_reset(deployed, feature)


def test_a_failed_release_that_cannot_be_read_is_taken_to_be_at_risk(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("charts", DATABASE), fleet.cluster("a", reachable=False))
    run_version(fleet, "main")
    deployed.set_feature("Helm", status="Failed", failureMessage="upgrade failed")
    assert sveltos.json(*BLIND).items[0]["reason"] == "MayUninstall"


def test_a_release_that_fails_after_the_plan_stops_the_write(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("charts", DATABASE, CACHE), fleet.cluster("edge"))
    run_version(fleet, "v1.1.1")
    deployed.cluster.api.delete(service("cache", "apps"))

    def fail(request):
        if patches(request, "clustersummaries"):
            deployed.set_feature("Helm", status="Failed", failureMessage="upgrade failed")

    with intercepted(sveltos, fail) as through_proxy:
        assert sveltos.json(*BLIND, through_proxy).items[0]["action"] == "Changed"
    assert not is_reset(deployed, "Helm")


def test_what_cannot_be_predicted_is_asked_about_or_excused(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("charts", CACHE), fleet.cluster("edge"))
    deployed.cluster.api.delete(service("cache", "apps"))
    for flags in ([], ["--allow-gaps=NoReport"]):
        result = sveltos.json(*NOW, *flags)
        assert (result.exit, result.items[0]["reason"]) == (2, "Unpredicted")
    with closing(Terminal(sveltos)) as terminal:
        terminal.start("reconcile", rows=60)
        assert "what else ships is not known" in terminal.expect(r"Repair this\?")
        terminal.press("n", "Enter")
        terminal.expect("exit=1")
    assert not is_reset(deployed, "Helm")
    excuse = result.items[0]["outcome"].split()[-1]
    assert excuse == f"--allow-gaps={result.gaps[0]['reason']}"
    assert sveltos(*NOW, excuse).exit == 0 and is_reset(deployed, "Helm")


@pytest.mark.parametrize("mode", ["Continuous", DRIFT_MODE])
def test_accepted_and_ignored_edits_that_a_deploy_overwrites_are_named(fleet, sveltos, mode):
    edge = fleet.cluster("edge")
    unwatched, tuned, scaled = config_map("unwatched"), config_map("tuned"), deployment("scaled")
    unwatched["metadata"]["annotations"] = {f"{SVELTOS}driftDetectionIgnore": "ok"}
    exclusions = [{"paths": ["/spec/replicas"], "target": {"name": "web|scaled"}}]
    objects = (WEB, API, scaled, unwatched, tuned)
    fleet.deploy(fleet.profile("web", *objects, syncMode=mode, driftExclusions=exclusions), edge)
    for workload in (WEB, API, scaled):
        edge.api.patch(workload, {"spec": {"replicas": 5}})
    edge.api.patch(WEB, {"spec": {"template": {"spec": {"hostname": "mine"}}}})
    edge.api.patch(unwatched, {"data": {"key": "edited"}})
    edge.api.patch(tuned, {"data": {"key": "edited"}}, "tuner")
    entry = {"cluster": "edge", "object": {"kind": "deploy", "namespace": "shop", "name": "api"}}
    entry |= {"verdict": "Modified", "fields": [{"path": "/spec/replicas"}]}
    entry |= {"reason": "sale", "expires": "2999-01-01"}
    (sveltos.home / "known.json").write_text(json.dumps({"findings": [entry]}))

    command = ("reconcile", "deploy/web", "--dry-run", "--accept=known.json")
    command += ("--ignore-manager=tuner",)
    named = {
        (edit["object"]["name"], edit["why"], field["path"])
        for edit in sveltos.json(*command).items[0]["overwrites"]
        for field in edit["fields"]
    }
    excluded = {(name, "Ignored", "/spec/replicas") for name in ("web", "scaled")}
    assert named == {
        ("api", "Accepted", "/spec/replicas"),
        ("unwatched", "Ignored", "/data/key"),
        ("tuned", "Ignored", "/data/key"),
        *(excluded if mode == "Continuous" else ()),
    }
    assert "overwrites an accepted edit: Deployment shop/api" in sveltos(*command).stdout


def test_the_repair_suggested_for_an_object_writes_only_that(fleet, sveltos):
    edge = fleet.cluster("edge")
    role = {**ref("rbac.authorization.k8s.io/v1", "ClusterRole", "a reader"), "rules": []}
    twin = deployment("web", "till")
    fleet.deploy(fleet.profile("web", WEB, API, twin, service("web"), role), edge)
    for workload in (WEB, API, twin):
        edge.api.patch(workload, {"spec": {"replicas": 5}})
    edge.api.delete(service("web"))
    edge.api.delete(role)
    left = sveltos.json("drift").items
    assert len(left) == 5
    while left:
        repaired = left.pop()
        assert sveltos(*shlex.split(repaired["repair"]["command"])[2:], "--yes").exit == 0
        assert [each["object"] for each in sveltos.json("drift").items] == [
            each["object"] for each in left
        ]


@pytest.mark.parametrize("narrowed", [(), ("service.v1.serving.example.com/web",)])
def test_the_suggested_repair_spares_a_namesake_of_another_group(fleet, sveltos, narrowed):
    edge = fleet.cluster("edge")
    crds.install(edge.api, [crds.crd("serving.example.com/v1", "Service")])
    namesake = ref("serving.example.com/v1", "Service", "web", "shop")
    fleet.deploy(fleet.profile("web", service("web"), namesake), edge)
    edge.api.delete(service("web"))
    edge.api.delete(namesake)
    found = {each["object"]["apiVersion"]: each for each in sveltos.json("drift", *narrowed).items}
    command = found["serving.example.com/v1"]["repair"]["command"]
    assert sveltos(*shlex.split(command)[2:], "--yes").exit == 0
    assert [each["object"]["apiVersion"] for each in sveltos.json("drift").items] == ["v1"]


@pytest.mark.parametrize("writer", [("reconcile",), ("reconcile", "--direct"), ("prune",)])
def test_a_mistyped_object_stops_a_writer_whatever_gaps_are_allowed(fleet, sveltos, writer):
    edge = fleet.cluster("edge")
    profile = fleet.profile("web", WEB)
    deployed = fleet.deploy(profile, edge)
    fleet.deploy(profile, fleet.cluster("dead", reachable=False))
    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    result = sveltos(*writer, "deploy/web", "deploy/wbe", "--yes", "--allow-gaps")
    assert (result.exit, result.stdout) == (2, "")
    assert "deploy/wbe" in result.stderr and "fleet/dead" in result.stderr
    assert not is_reset(deployed) and edge.api.get(WEB)["spec"]["replicas"] == 5
