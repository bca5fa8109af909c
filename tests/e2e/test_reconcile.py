"""reconcile through the controller, whose part the tests play."""

import json
import signal
import threading

import pytest

from support.model import DRIFT_MODE, SVELTOS, Release, timestamp
from support.objects import config_map, deployment, secret, service
from support.reconciling import (
    await_request,
    feature,
    intercepted,
    is_reset,
    patches,
    reconciling,
)
from support.terminal import Terminal

NOW = ("reconcile", "--yes", "--no-wait")
WEB = deployment("web")


def scaled(fleet, cluster=None, **spec):
    cluster = cluster or fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("web", WEB, **spec), cluster)
    cluster.api.patch(WEB, {"spec": {"replicas": 5}})
    return deployed


def ignored_report(fleet):
    fleet.install(agentless=True)
    edge = fleet.cluster("edge", pull=True)
    deployed = fleet.deploy(fleet.profile("web", WEB, syncMode=DRIFT_MODE), edge)
    deployed.report_drift()
    return deployed


def is_flagged(deployed):
    return deployed.hub.get(deployed.resource_summary).get("status", {}).get("resourcesChanged")


def test_only_the_drifted_feature_is_reset_and_nothing_else_is_lost(fleet, sveltos):
    edge = fleet.cluster("edge")
    release = Release("cache", "cache", [service("cache", "cache")])
    deployed = fleet.deploy(fleet.profile("web", WEB, release), edge)
    fleet.deploy(fleet.profile("calm", config_map("calm")), edge)
    fleet.api.clear_audit()
    assert sveltos.json(*NOW).items == []

    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    expected = fleet.api.get(deployed.summary)["status"]
    del expected["featureSummaries"][0]["hash"]
    expected["featureSummaries"][0]["status"] = "Provisioning"
    result = sveltos.json(*NOW)
    assert (result.exit, result.item(deployed.name)["action"]) == (0, "Requested")
    assert fleet.api.get(deployed.summary)["status"] == expected
    assert fleet.api.writes() == [f"patch clustersummaries/fleet/{deployed.name}"]
    assert edge.api.writes() == []


@pytest.mark.parametrize("mode", ["Continuous", DRIFT_MODE])
def test_only_the_drifted_release_is_marked(fleet, sveltos, mode):
    edge = fleet.cluster("edge")
    releases = [Release(name, "apps", [service(name, "apps")]) for name in ("calm", "hit")]
    deployed = fleet.deploy(fleet.profile("charts", *releases, syncMode=mode), edge)
    calm, hit = fleet.api.get(deployed.summary)["status"]["helmReleaseSummaries"]
    edge.api.delete(service("hit", "apps"))
    result = sveltos.json(*NOW, "--allow-gaps")
    item = result.item(deployed.name)
    assert (result.exit, item["releases"]) == (0, ["apps/hit"])
    assert item["unpredicted"] and not result.gaps, "the charts are not to be had"
    after = fleet.api.get(deployed.summary)["status"]["helmReleaseSummaries"]
    assert after[0] == calm and after[1]["needsRedeploy"] and after[1]["valuesHash"]
    assert (after[1]["valuesHash"] == hit["valuesHash"]) == (mode == DRIFT_MODE)
    assert sveltos.json(*NOW, "--force").items[0]["releases"] == ["apps/calm", "apps/hit"]


def test_a_failure_without_drift_is_retried_and_its_message_keeps_its_secret(fleet, sveltos):
    source = fleet.source("keys", [secret("key", {"token": "hunter2-hunter2"})], kind="Secret")
    deployed = fleet.deploy(fleet.profile("keys", source), fleet.cluster("edge"))
    deployed.set_feature(
        "Resources", status="FailedNonRetriable", failureMessage="refused hunter2-hunter2"
    )
    assert "does not retry" in sveltos(*NOW, "--direct").stdout
    result = sveltos.json(*NOW)
    assert result.exit == 0 and result.item(deployed.name)["trigger"] == "Failure"
    assert "refused" in result.stdout and "hunter2" not in result.stdout
    assert is_reset(deployed)


def test_running_again_wakes_the_controller_when_the_hash_is_gone(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("web", WEB), fleet.cluster("edge"))
    deployed.set_feature("Resources", status="Provisioning", hash=None)
    seen = set()
    for _ in range(2):
        assert sveltos.json(*NOW).item(deployed.name)["trigger"] == "Unanswered"
        seen.add(fleet.api.get(deployed.summary)["metadata"]["annotations"][f"{SVELTOS}retrigger"])
    assert len(seen) == 2


def test_the_change_set_shows_what_else_ships_and_nothing_goes_without_consent(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [WEB, config_map("flags", {"checkout": "old"})])
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    fleet.edit(source, [WEB, config_map("flags", {"checkout": "new"})])
    fleet.api.clear_audit()
    pending = sveltos.json(*NOW)
    assert pending.items == [] and "--force" in pending.report["notes"][0]["message"]

    edge.api.patch(WEB, {"spec": {"replicas": 5}})
    planned = sveltos.json("reconcile", "--dry-run")
    ships = {each["object"]["name"]: each for each in planned.item(deployed.name)["ships"]}
    assert planned.exit == 1 and ships["web"]["repairs"] and not ships["flags"]["repairs"]
    assert "+  checkout: new" in ships["flags"]["diff"]
    unasked = sveltos.json("reconcile")
    assert (unasked.exit, unasked.items[0]["action"]) == (2, "Unconfirmed")

    terminal = Terminal(sveltos)
    try:
        terminal.start("reconcile", rows=60)
        assert "also ships: Update ConfigMap shop/flags" in terminal.expect(r"Repair this\?")
        terminal.press("n", "Enter")
        terminal.expect("exit=1")
    finally:
        terminal.close()
    assert fleet.api.writes() == []


def test_named_objects_select_their_feature_alone(fleet, sveltos):
    deployed = scaled(fleet)
    other = fleet.deploy(fleet.profile("other", config_map("other")), deployed.cluster)
    other.set_feature("Resources", status="Failed")
    misspelt = sveltos(*NOW, "deployment/wbe")
    assert (misspelt.exit, misspelt.stdout) == (2, "")
    assert sveltos.json(*NOW, "deployment/web").exit == 0
    assert is_reset(deployed) and not is_reset(other)


def test_it_refuses_where_the_controller_will_not_act(fleet, sveltos):
    edge = fleet.cluster("edge")
    paused = fleet.cluster("paused", api=edge.api, spec={"paused": True})
    far = fleet.cluster("far", api=edge.api, annotations={"sharding.projectsveltos.io/key": "far"})
    web = fleet.profile("web", WEB)
    fleet.deploy(web, paused)
    fleet.deploy(web, far)
    fleet.deploy(fleet.profile("preview", config_map("preview"), syncMode="DryRun"), edge)
    blocked = fleet.deploy(fleet.profile("late", config_map("late"), dependsOn=["absent"]), edge)
    waits = "ClusterProfile absent is a dependency, but no ClusterSummary exists"
    fleet.api.set_status(blocked.summary, {"dependencies": waits})
    fleet.api.clear_audit()
    result = sveltos.json(*NOW, "--force")
    assert result.exit == 1 and [item["action"] for item in result.items] == ["Refused"] * 4
    assert {"Paused", "NoController", "DryRun"} < {item["reason"] for item in result.items}
    assert "absent" in result.item(blocked.name)["outcome"]
    assert fleet.api.writes() == []


def test_the_wait_passes_over_an_old_result_and_proves_the_repair(fleet, sveltos):
    deployed = scaled(fleet)
    deployed.set_feature("Resources", lastAppliedTime=timestamp(3600))
    old = feature(deployed)
    with reconciling(sveltos) as run:
        await_request(deployed)
        deployed.set_feature("Resources", **old)
        assert run.keeps_waiting()
        deployed.set_feature("Resources", lastAppliedTime=timestamp(1800))
        assert run.keeps_waiting()
        deployed.run()
        result = run.result()
    assert (result.exit, result.items[0]["action"]) == (0, "Repaired")


def test_an_added_field_is_still_different_after_the_deploy(fleet, sveltos):
    deployed = scaled(fleet)
    deployed.cluster.api.patch(WEB, {"spec": {"template": {"spec": {"hostname": "mine"}}}})
    with reconciling(sveltos) as run:
        await_request(deployed)
        deployed.run()
        result = run.result()
    item = result.items[0]
    assert (result.exit, item["action"]) == (1, "StillDifferent")
    assert [field["live"] for field in item["remaining"][0]["fields"]] == ["mine"]
    assert "--remove-added" in item["outcome"]


def test_a_failing_health_check_gets_time_but_another_failure_ends_the_wait(fleet, sveltos):
    deployed = scaled(fleet)
    with reconciling(sveltos) as run:
        await_request(deployed)
        check = "health check 'up' for feature Resources failed"
        deployed.set_feature(
            "Resources", status="Failed", lastAppliedTime=timestamp(), failureMessage=check
        )
        assert run.keeps_waiting()
        as_before_v1_6 = "resource shop/web is not healthy: 0 of 2 ready"
        deployed.set_feature("Resources", failureMessage=as_before_v1_6)
        assert run.keeps_waiting()
        deployed.set_feature("Resources", failureMessage="quota exceeded")
        result = run.result()
    assert (result.exit, result.items[0]["action"]) == (2, "Failed")
    assert "quota exceeded" in result.items[0]["outcome"]


def test_it_stops_at_the_first_failing_cluster_unless_told_otherwise(fleet, sveltos):
    profile = fleet.profile("web", WEB)
    first = fleet.deploy(profile, fleet.cluster("a"))
    second = fleet.deploy(profile, fleet.cluster("b", api=first.cluster.api))
    command = ("reconcile", "--yes", "--force", "--max-concurrent=1", "--timeout=1s")
    stopped = sveltos.json(*command)
    assert stopped.exit == 1
    assert [item["action"] for item in stopped.items] == ["TimedOut", "NotStarted"]
    assert not is_reset(second)
    onward = sveltos.json(*command, "--keep-going")
    assert [item["action"] for item in onward.items] == ["TimedOut", "TimedOut"]
    assert is_reset(second)


def test_an_interrupt_says_what_was_and_was_not_done(fleet, sveltos):
    profile = fleet.profile("web", WEB)
    first = fleet.deploy(profile, fleet.cluster("a"))
    second = fleet.deploy(profile, fleet.cluster("b", api=first.cluster.api))
    with reconciling(sveltos, "--force", "--max-concurrent=1") as run:
        await_request(first)
        run.process.send_signal(signal.SIGINT)
        result = run.result()
    assert result.exit != 0 and [item["action"] for item in result.items] == ["Interrupted"] * 2
    assert "is requested" in result.item(first.name)["outcome"]
    assert "nothing was written" in result.item(second.name)["outcome"] and not is_reset(second)


def test_a_concurrent_status_write_is_kept_and_the_reset_retried(fleet, sveltos):
    deployed = scaled(fleet)
    rival = {"featureID": "Kustomize", "status": "Provisioned", "hash": "AAAA"}
    raced = []

    def race(request):
        if patches(request, "clustersummaries") and not raced:
            raced.append(True)
            fleet.api.set_status(deployed.summary, {"featureSummaries": [rival, feature(deployed)]})

    with intercepted(sveltos, race) as through_proxy:
        assert sveltos.json(*NOW, through_proxy).exit == 0
    assert raced and is_reset(deployed) and feature(deployed, "Kustomize") == rival


def test_a_profile_that_changes_after_it_was_shown_is_not_deployed(fleet, sveltos):
    deployed = scaled(fleet)

    def change(request):
        if patches(request, "clustersummaries"):
            fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"tier": 7}}})

    with intercepted(sveltos, change) as through_proxy:
        result = sveltos.json(*NOW, through_proxy)
    assert (result.exit, result.items[0]["action"]) == (1, "Changed") and not is_reset(deployed)


def test_an_ignored_report_is_cleared_after_the_reset_and_a_stray_is_left(fleet, sveltos):
    deployed = ignored_report(fleet)
    pushed = fleet.deploy(
        fleet.profile("push", config_map("push"), syncMode=DRIFT_MODE), fleet.cluster("plain")
    )
    annotations = fleet.api.get(pushed.resource_summary)["metadata"]["annotations"]
    metadata = {"namespace": "fleet", "name": "stray", "annotations": annotations}
    fleet.api.apply(
        {**pushed.resource_summary, "metadata": metadata, "status": {"resourcesChanged": True}}
    )
    fleet.api.clear_audit()
    assert sveltos.json(*NOW, "--allow-gaps").exit == 0
    assert fleet.api.writes() == [
        f"patch clustersummaries/fleet/{deployed.name}",
        f"patch resourcesummaries/fleet/fleet--{deployed.name}",
    ]
    assert is_reset(deployed) and not is_flagged(deployed)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupt_between_the_two_writes_loses_no_report(fleet, sveltos, how):
    deployed = ignored_report(fleet)
    between, over = threading.Event(), threading.Event()

    def hold(request):
        if not patches(request, "resourcesummaries"):
            return False
        between.set()
        return over.wait(90)

    with intercepted(sveltos, hold) as proxy, reconciling(sveltos, proxy, "--allow-gaps") as run:
        assert between.wait(90)
        run.process.send_signal(how)
        result = run.result()
        over.set()
    assert is_reset(deployed) and is_flagged(deployed)
    if how == signal.SIGINT:
        assert "reset: its drift report is not cleared" in result.items[0]["outcome"]

    assert sveltos.json(*NOW, "--allow-gaps").exit == 0
    assert not is_flagged(deployed)
    assert f"{SVELTOS}retrigger" in fleet.api.get(deployed.summary)["metadata"]["annotations"]


def test_drift_flagged_between_the_two_writes_gets_a_reset_of_its_own(fleet, sveltos):
    deployed = ignored_report(fleet)
    raced = []

    def race(request):
        if patches(request, "resourcesummaries") and not raced:
            raced.append(True)
            deployed.set_feature("Resources", status="Provisioned", hash="AAAA")
            fleet.api.set_status(deployed.resource_summary, {"helmResourcesChanged": True})

    with intercepted(sveltos, race) as through_proxy:
        assert sveltos.json(*NOW, "--allow-gaps", through_proxy).exit == 0
    assert raced and is_reset(deployed)
    assert fleet.api.get(deployed.resource_summary)["status"] == {"helmResourcesChanged": True}


def test_a_cluster_with_no_way_in_is_redeployed_but_never_called_repaired(fleet, sveltos):
    deployed = ignored_report(fleet)
    with reconciling(sveltos, "--force") as run:
        await_request(deployed)
        deployed.run()
        result = run.result()
    assert (result.exit, result.items[0]["action"]) == (2, "Redeployed")
    assert [gap["reason"] for gap in result.gaps] == ["NoAccess"]


def test_accepted_drift_is_left_but_a_failure_is_not(fleet, sveltos):
    deployed = scaled(fleet)
    accepted = sveltos.home / "accepted.yaml"
    finding = sveltos.json("drift").items[0]
    entry = {key: finding[key] for key in ("cluster", "object", "verdict")}
    entry |= {"fields": [{"path": "/spec/replicas"}], "reason": "sale", "expires": "2999-01-01"}
    accepted.write_text(json.dumps({"findings": [entry]}))
    assert sveltos.json(*NOW, f"--accept={accepted}").items == []
    deployed.set_feature("Resources", status="Failed")
    denied = sveltos.json(*NOW, f"--accept={accepted}", user="viewer")
    assert (denied.exit, denied.items[0]["action"]) == (2, "Failed")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--remove-added"], "--direct"),
        (["--direct", "--force"], "--force"),
        (["--direct", "--ignore-manager=hpa"], "--ignore-manager"),
        (["--no-wait", "--timeout=1m"], "--timeout"),
        (["--timeout=soon"], "--timeout"),
        (["--max-concurrent=0"], "--max-concurrent"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_read(offline, flags, named):
    result = offline("reconcile", "--yes", *flags)
    assert (result.exit, result.stdout) == (2, "") and named in result.stderr
