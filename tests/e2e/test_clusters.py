"""The fleet: how clusters are selected, and the ways into them."""

import json
import socket

import pytest

from support.api import ref
from support.crds import LIB
from support.objects import config_map, secret

SVELTOS = "projectsveltos.io/"


def by_cluster(result):
    return {item["cluster"]: item for item in result.items}


def lists(api, resource):
    return [
        event["requestURI"]
        for event in api.audit()
        if event["verb"] == "list" and event["objectRef"]["resource"] == resource
    ]


def test_each_kind_of_cluster_is_described(fleet, sveltos):
    scope = {"agent.projectsveltos.io/watch-namespaces": "b, a,b,"}
    edge = fleet.cluster("edge", annotations=scope, spec={"paused": True})
    fleet.cluster("capi", capi=True, api=edge.api)
    fleet.cluster("hub", api=fleet.api)
    result = sveltos.json("clusters", user="viewer")
    found = by_cluster(result)
    assert result.exit == 0
    assert found["fleet/edge"]["namespaces"] == ["a", "b"] and found["fleet/edge"]["paused"]
    assert (found["fleet/edge"]["access"], found["fleet/edge"]["agent"]) == ("secret", "agent")
    assert found["fleet/capi"]["clusterType"] == "Capi" and "self" not in found["fleet/capi"]
    assert found["fleet/hub"]["self"] and found["fleet/hub"]["access"] == "caller"


def test_agentless_mode_is_detected_and_can_be_overridden(fleet, sveltos):
    fleet.install(agentless=True)
    fleet.cluster("edge")
    assert sveltos.json("clusters").items[0]["agent"] == "agentless"
    assert sveltos.json("clusters", "--agent-mode=agent").items[0]["agent"] == "agent"


@pytest.mark.parametrize(
    "registration", [{"pull": True}, {"spec": {"workloadIdentity": {"provider": "AWS"}}}]
)
def test_a_cluster_without_a_kubeconfig_needs_the_callers_way_in(fleet, sveltos, registration):
    edge = fleet.cluster("edge", **registration)
    result = sveltos.json("clusters")
    assert result.exit == 2 and result.gaps[0]["reason"] == "NoAccess"
    assert "--cluster-context fleet/edge=" in result.gaps[0]["message"]
    way_in = f"fleet/edge={edge.api.kubeconfig_file('viewer')}"
    assert sveltos.json("clusters", "--cluster-kubeconfig", way_in).exit == 0


def test_contexts_come_from_flags_and_the_config_file(fleet, sveltos, home):
    edge = fleet.cluster("edge", pull=True)
    context = edge.api.kubeconfig()["current-context"]
    both = {"KUBECONFIG": f"{fleet.api.kubeconfig_file()}:{edge.api.kubeconfig_file()}"}
    assert sveltos("clusters", "--cluster-context", f"fleet/edge={context}", env=both).exit == 0

    folder = home / ".config/kubectl-sveltos"
    folder.mkdir(parents=True)
    (folder / "edge.json").write_text(json.dumps(edge.api.kubeconfig()))
    config = "clusters:\r\n- name: fleet/edge\r\n  kubeconfig: edge.json"
    (folder / "config.yaml").write_text(config, encoding="utf-16")
    assert sveltos.json("clusters").items[0]["access"] == "override"
    overruled = sveltos.json("clusters", "--cluster-context", "fleet/edge=absent")
    assert overruled.exit == 2 and "absent" in overruled.gaps[0]["message"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("cluster: []", 'unknown key "cluster"'),
        ("clusters: {edge: prod}", "must be a list"),
        ("clusters: [{name: edge, context: c}]", "lacks the cluster's namespace"),
        ("clusters: [{name: fleet/edge}]", "entry 1 of clusters: give a kubeconfig"),
        ("clusters: [{name: fleet/edge, context: 7}]", "put it in quotes"),
        ("apiVersion: kubectl-sveltos/v2", "this release reads"),
        ("clusters:\n- a\n b: c", "line 3"),
    ],
)
def test_a_bad_config_file_is_named_with_its_fault(offline, home, config, cause):
    (home / "ways.yaml").write_text(config)
    result = offline("clusters", "--config", "ways.yaml")
    assert (result.exit, result.stdout) == (2, "")
    assert "ways.yaml" in result.stderr and cause in result.stderr


def test_the_named_secret_and_key_are_used(fleet, sveltos):
    edge = fleet.cluster("edge", spec={"kubeconfigName": "own", "kubeconfigKeyName": "renewed"})
    assert "fleet/own does not exist" in sveltos.json("clusters").gaps[0]["message"]
    kubeconfig = json.dumps(edge.api.kubeconfig())
    fleet.api.apply(secret("own", {"kubeconfig": kubeconfig}, "fleet"))
    assert "under key renewed" in sveltos.json("clusters").gaps[0]["message"]
    fleet.api.apply(secret("own", {"kubeconfig": "expired", "renewed": kubeconfig}, "fleet"))
    assert sveltos("clusters").exit == 0


def test_a_tenants_profile_is_never_read_as_the_admin(fleet, sveltos):
    edge = fleet.cluster("edge")
    labels = {f"{SVELTOS}serviceaccount-name": "ci", f"{SVELTOS}serviceaccount-namespace": "team"}
    content = config_map("settings", {"a": "1"}, "team")
    fleet.deploy(fleet.profile("team", content, metadata={"labels": labels}), edge)
    assert "tenant team/ci" in sveltos.json("drift").gaps[0]["message"]

    credential = secret("role", {"kubeconfig": json.dumps(edge.api.kubeconfig("viewer"))}, "fleet")
    credential["metadata"]["labels"] = {
        f"{SVELTOS}role-cluster": "edge",
        f"{SVELTOS}role-service-account-name": "ci",
        f"{SVELTOS}role-service-account-namespace": "team",
    }
    fleet.api.apply(credential)
    edge.api.clear_audit()
    assert sveltos.json("drift").exit == 0
    readers = {
        event["user"]["username"]
        for event in edge.api.audit()
        if event.get("objectRef", {}).get("resource") == "configmaps"
    }
    assert readers == {"viewer"}


def test_a_silent_cluster_is_a_gap_and_the_rest_still_counts(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.cluster("silent", api=edge.api)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kubeconfig = edge.api.kubeconfig()
        address = f"https://127.0.0.1:{silent.getsockname()[1]}"
        kubeconfig["clusters"][0]["cluster"]["server"] = address
        data = {"kubeconfig": json.dumps(kubeconfig)}
        fleet.api.apply(secret("silent-sveltos-kubeconfig", data, "fleet"))
        result = sveltos.json("clusters", "--request-timeout=3s")
        assert result.exit == 2 and by_cluster(result)["fleet/edge"]["verdict"] == "Reachable"
        assert [(gap["cluster"], gap["reason"]) for gap in result.gaps] == [
            ("fleet/silent", "Unreachable")
        ]


def test_allowing_gaps_needs_something_examined(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.cluster("dead", api=edge.api, reachable=False)
    assert sveltos("clusters", "--allow-gaps").exit == 0
    assert sveltos("clusters", "--allow-gaps=Forbidden").exit == 2
    assert sveltos("clusters", "--allow-gaps", "-c", "dead").exit == 2


def test_selections_that_are_ambiguous_or_empty_are_fatal(fleet, sveltos):
    edge = fleet.cluster("edge", labels={"env": "prod"})
    fleet.cluster("edge", "other", api=edge.api)
    for selection in (["-c", "edge"], ["-c", "absent"], ["-l", "env=test"], ["-p", "absent"]):
        result = sveltos("clusters", *selection)
        assert (result.exit, result.stdout) == (2, "") and selection[1] in result.stderr
    assert list(by_cluster(sveltos.json("clusters", "-c", "other/edge"))) == ["other/edge"]
    assert list(by_cluster(sveltos.json("clusters", "-l", "env"))) == ["fleet/edge"]


@pytest.mark.parametrize("selection", [["-c", "edge"], ["-p", "web"], ["-l", "env=prod"]])
def test_a_narrow_selection_does_not_read_the_whole_fleet(fleet, sveltos, selection):
    edge = fleet.cluster("edge", labels={"env": "prod"})
    fleet.deploy(fleet.profile("web", config_map("web", {"a": "1"})), edge)
    fleet.api.clear_audit()
    assert sveltos("drift", *selection).exit == 0
    asked = lists(fleet.api, "clustersummaries") + lists(fleet.api, "sveltosclusters")
    assert asked and all("Selector=" in uri for uri in asked)


def test_a_tenant_with_one_namespace_is_told_what_stays_unread(fleet, sveltos):
    fleet.cluster("edge", "team")
    reading = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}
    fleet.api.grant("tenant", [reading], namespace="team")
    refused = sveltos("clusters", user="tenant")
    assert refused.exit == 2 and "-c NAMESPACE/NAME" in refused.stderr
    result = sveltos.json("clusters", "-c", "team/edge", user="tenant")
    assert result.items[0]["verdict"] == "Reachable" and result.items[0]["agent"] == "unknown"
    assert [gap["reason"] for gap in result.gaps] == ["Forbidden"]
    assert "clusterprofiles" in result.gaps[0]["message"].lower()


def test_shards_together_are_the_fleet(fleet, sveltos):
    names = [f"edge-{number}" for number in range(8)]
    for name in names:
        fleet.api.apply({**ref(LIB, "SveltosCluster", name, "fleet"), "spec": {"pullMode": True}})
    shards = [list(by_cluster(sveltos.json("clusters", f"--shard={i}/3"))) for i in range(3)]
    assert sorted(sum(shards, [])) == [f"fleet/{name}" for name in names]
    assert max(map(len, shards)) < len(names)


def test_a_server_with_neither_system_is_fatal(servers, offline):
    result = offline("clusters", "--kubeconfig", servers.get("managed-1").kubeconfig_file())
    assert (result.exit, result.stdout) == (2, "") and "--context" in result.stderr
