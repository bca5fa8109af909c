"""Every command puts the same failure at the same place, and agrees on what is out of scope."""

import pytest

from support.api import ref
from support.model import DRIFT_MODE
from support.objects import deployment, rolled_out

WEB = deployment("web")
READERS = ("drift", "diff", "health", "stale")


def places(result):
    return {(gap["cluster"], gap.get("profile"), gap["reason"]) for gap in result.gaps}


@pytest.mark.parametrize("command", READERS)
def test_a_kubeconfig_that_cannot_be_read_is_one_gap_for_the_cluster(fleet, sveltos, command):
    edge = fleet.cluster("edge")
    for name in ("web", "api"):
        fleet.deploy(fleet.profile(name, deployment(name)), edge)
    everything = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}
    fleet.api.grant("tenant", [everything | {"verbs": ["list"]}])
    fleet.api.grant("tenant", [everything], "addons")
    result = sveltos.json(command, user="tenant")
    assert {gap.get("profile") for gap in result.gaps if gap["cluster"] == "fleet/edge"} == {None}


@pytest.mark.parametrize("command", ["drift", "diff", "health"])
def test_a_tenant_without_a_way_in_is_a_gap_for_its_profile_alone(fleet, sveltos, command):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("web", WEB), edge)
    tenant = {"name": "team", "namespace": "fleet"}
    labels = {f"projectsveltos.io/serviceaccount-{key}": value for key, value in tenant.items()}
    fleet.api.patch(deployed.summary, {"metadata": {"labels": labels}})
    fleet.api.delete(ref("v1", "Secret", "edge-sveltos-kubeconfig", "fleet"))
    assert ("fleet/edge", "ClusterProfile/web", "NoAccess") in places(sveltos.json(command))


@pytest.mark.parametrize("command", ["drift", "health"])
def test_the_agents_reports_are_out_of_scope_under_watch_namespaces(fleet, sveltos, command):
    edge = fleet.cluster("edge", annotations={"agent.projectsveltos.io/watch-namespaces": "shop"})
    fleet.deploy(fleet.profile("web", WEB, syncMode=DRIFT_MODE), edge)
    edge.api.set_status(WEB, rolled_out(edge.api.get(WEB)))
    result = sveltos.json(command, *["--all"] * (command == "health"))
    assert (result.exit, result.gaps) == (0, [])
    assert "out of scope" in result.stdout
