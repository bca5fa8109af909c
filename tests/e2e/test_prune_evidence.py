"""What `prune` spares because somebody else may want it, whatever is selected."""

import json

import pytest

from support.api import ref
from support.crds import CONFIG, LIB
from support.leftovers import annotate, dropped, force_off, orphaned, refusal, verdicts
from support.model import DRIFT_MODE, INSTALL_NAMESPACE, SVELTOS
from support.objects import config_map, deployment
from support.proxy import Proxy
from support.reconciling import intercepted

OLD = config_map("old")


def wanted_on(fleet, cluster, obj=OLD):
    """Profile `next` matches the cluster, and has yet to deploy the object."""
    target = {key: cluster.object[key] for key in ("apiVersion", "kind")}
    target |= {"namespace": cluster.namespace, "name": cluster.name}
    fleet.profile("next", obj, clusterRefs=[target])


def unstamp(cluster, obj=OLD):
    """As Sveltos left it before v1.14."""
    annotate(cluster.api, obj, clustersummary=None, deploymenttype=None)


def test_a_registration_at_another_address_keeps_what_it_wants(fleet, sveltos):
    first = fleet.cluster("first", labels={"age": "old"})
    second = fleet.cluster("second", api=first.api)
    orphaned(fleet, first, OLD, config_map("spare"))
    wanted_on(fleet, second)
    with Proxy(first.api, lambda request: False) as proxy:
        proxy.stand_before(fleet, second)
        selections = [["-c", "first"], ["-l", "age=old"], ["-p", "retired"], []]
        selections += [[f"--shard={index}/4"] for index in range(4)]
        refusals = [
            (item["object"]["name"], item.get("refusal"))
            for selection in selections
            for item in sveltos.json("stale", *selection).items
        ]
        assert refusals == [("old", "ClusterProfile/next wants it"), ("spare", None)] * 5
        assert sveltos("prune", "-c", "first", "cm/old", "cm/spare", "--yes").exit == 0
    assert first.api.find(OLD) and not first.api.find(config_map("spare"))


def test_a_wish_that_comes_between_the_two_proofs_is_heard(fleet, sveltos):
    first = fleet.cluster("first")
    second = fleet.cluster("second", api=first.api)
    orphaned(fleet, first, OLD)
    searches = []

    def wish_at_the_second_search(request):
        if request.path.split("?")[0].endswith("/v1/configmaps"):
            searches.append(request.path)
            if len(searches) == 2:
                wanted_on(fleet, second)

    with (
        Proxy(first.api, lambda request: False) as proxy,
        intercepted(sveltos, wish_at_the_second_search) as through_proxy,
    ):
        proxy.stand_before(fleet, second)
        result = sveltos.json("prune", "--yes", through_proxy)
    assert result.item("old", action="Changed")["outcome"] == "ClusterProfile/next wants it"
    assert first.api.find(OLD)


def test_only_clusters_that_want_it_are_asked_who_they_are(fleet, sveltos):
    edge, other = fleet.cluster("edge"), fleet.cluster("other")
    orphaned(fleet, edge, OLD)
    wanted_on(fleet, other, config_map("old", namespace="elsewhere"))
    other.api.clear_audit()
    assert sveltos.json("stale", "-c", "edge").item("old")["prunable"]
    assert other.api.audit() == []
    wanted_on(fleet, other)
    assert sveltos.json("stale", "-c", "edge").item("old")["prunable"]
    assert [event["objectRef"]["name"] for event in other.api.audit() if "objectRef" in event] == [
        "kube-system"
    ]


@pytest.mark.parametrize("way_in", [{"reachable": False}, {"pull": True}], ids=["dead", "pull"])
def test_one_that_wants_it_and_cannot_be_asked_yields_only_to_a_name(fleet, sveltos, way_in):
    edge = fleet.cluster("edge")
    orphaned(fleet, edge, OLD, config_map("spare"))
    wanted_on(fleet, fleet.cluster("far", api=edge.api, **way_in))
    result = sveltos.json("stale", "-c", "edge")
    assert "fleet/far may want it" in refusal(result) and result.item("spare")["prunable"]
    assert not result.gaps
    assert sveltos.json("stale", "-c", "edge", "cm/old").item("old")["prunable"]


def test_an_accept_entry_for_one_registration_holds_for_the_other(fleet, sveltos, home):
    first = fleet.cluster("first")
    second = fleet.cluster("second", api=first.api)
    orphaned(fleet, first, OLD)
    entry = {"cluster": "second", "object": {"kind": "cm", "namespace": "shop", "name": "old"}}
    entry |= {"verdict": "unwanted", "reason": "in use", "expires": "2999-01-01"}
    (home / "known.json").write_text(json.dumps({"findings": [entry]}))
    with Proxy(first.api, lambda request: False) as proxy:
        proxy.stand_before(fleet, second)
        assert "--accept" in refusal(sveltos.json("stale", "-c", "first", "--accept=known.json"))


@pytest.mark.parametrize("local", [False, True], ids=["remote", "local"])
def test_what_the_owners_record_lists_is_spared_until_it_is_dropped_there(fleet, sveltos, local):
    source = fleet.source("web", [config_map("kept"), OLD], local=local)
    deployed = fleet.deploy(fleet.profile("web", source), fleet.cluster("edge"))
    fleet.edit(source, [config_map("kept")])
    named = ("stale", "-c", "edge", "cm/old")
    assert "records it as deployed by ClusterProfile/web" in refusal(sveltos.json(*named))
    deployed.run()
    assert sveltos.json(*named).item("old")["prunable"]


def test_a_record_counts_while_its_profile_exists_and_must_be_readable(fleet, sveltos):
    profile = fleet.profile("web", OLD, clusterSelector={"matchLabels": {"env": "none"}})
    force_off(fleet, fleet.deploy(profile, fleet.cluster("edge")))
    assert "still records it" in refusal(sveltos.json("stale"))

    def refuse_records(request):
        if "/clusterconfigurations" in request.path:
            request.reply(403, b"{}", "application/json")
            return True
        return False

    with intercepted(sveltos, refuse_records) as through_proxy:
        unread = sveltos.json("stale", through_proxy)
        assert "could not be read" in refusal(unread) and unread.exit == 2
        fleet.api.delete(profile.object)
        assert sveltos.json("stale", through_proxy).item("old")["prunable"]


def test_a_profile_that_cannot_be_rendered_keeps_what_it_records(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("shared", OLD), edge)
    orphaned(fleet, edge, OLD, config_map("spare"))
    fleet.source("shared", [], text="kind: [ConfigMap")
    result = sveltos.json("stale", "-p", "retired")
    assert "ClusterProfile/shared" in refusal(result) and result.item("spare")["prunable"]


def test_a_strangers_stamp_in_another_namespace_counts_under_a_namespace_filter(fleet, sveltos):
    edge = fleet.cluster("edge")
    theirs = config_map("theirs", namespace="elsewhere")
    orphaned(fleet, edge, OLD, theirs)
    unstamp(edge)
    assert sveltos.json("stale", "-n", "shop").item("old")["prunable"]
    annotate(edge.api, theirs, clustersummary="sveltos-regions-one")
    assert "another management cluster" in refusal(sveltos.json("stale", "-n", "shop"))


def test_a_strangers_agent_spares_what_names_no_cluster(fleet, sveltos):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD, config_map("stamped"))
    unstamp(edge)
    copy = ref(LIB, "Classifier", "theirs")
    copy["metadata"]["annotations"] = {f"{SVELTOS}deployed-by-sveltos": "true"}
    edge.api.apply(copy)

    def prunable_with_agent_of(name):
        agent = deployment("sveltos-agent-manager", INSTALL_NAMESPACE)
        agent["metadata"]["labels"] = {"control-plane": "sveltos-agent"}
        agent["spec"]["template"]["spec"]["containers"][0]["args"] = [
            "--cluster-namespace=fleet",
            f"--cluster-name={name}",
            "--current-cluster=managed-cluster",
        ]
        edge.api.apply(agent)
        return {key for key, yes in verdicts(sveltos.json("stale"), "prunable").items() if yes}

    assert prunable_with_agent_of("edge") == {"old", "stamped", "theirs"}
    assert prunable_with_agent_of("region-one") == {"stamped"}


def test_what_a_parent_keeps_in_the_management_cluster_is_spared(fleet, sveltos):
    hub = fleet.cluster("hub", api=fleet.api)
    fleet.cluster("edge")
    ours = fleet.deploy(fleet.profile("web", config_map("a"), syncMode=DRIFT_MODE), hub)
    force_off(fleet, ours)
    for namespace, cluster in (("regions", "one"), ("fleet", "edge")):
        for labelled in (False, True):
            theirs = ref(LIB, "ResourceSummary", f"{cluster}-{labelled:d}", INSTALL_NAMESPACE)
            theirs["metadata"]["annotations"] = {
                f"{SVELTOS}cluster-summary-name": f"base-sveltos-{cluster}",
                f"{SVELTOS}cluster-summary-namespace": namespace,
            }
            labels = {"clustername": cluster, "clustertype": "sveltos"} if labelled else {}
            theirs["metadata"]["labels"] = {f"version.{SVELTOS}{k}": v for k, v in labels.items()}
            fleet.api.apply(theirs)
    report = ref(LIB, "ClassifierReport", "report", INSTALL_NAMESPACE)
    report["metadata"]["labels"] = {f"{SVELTOS}classifier-name": "report"}
    fleet.api.apply(report)
    # A parent deploys sources too, so one of the right name is no trace of ours.
    orphaned(fleet, hub, OLD)
    unstamp(hub)
    fleet.api.delete(ref(CONFIG, "ClusterConfiguration", "sveltos--hub", "fleet"))
    result = sveltos.json("stale")
    assert verdicts(result, "prunable") == {
        ours.resource_summary["metadata"]["name"]: True,
        "report": False,
        "old": False,
    }
    assert any("another management cluster" in note["message"] for note in result.report["notes"])
