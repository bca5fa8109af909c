"""What `stale` lists, what it passes over, and what it calls prunable."""

import pytest

from support.api import ref, wait_until
from support.crds import CONFIG, LIB
from support.leftovers import annotate, dropped, force_off, orphaned, refusal, verdicts
from support.model import DRIFT_MODE, SVELTOS, Release
from support.objects import config_map, deployment, service

WATCH = "agent.projectsveltos.io/watch-namespaces"
ROLE = {**ref("rbac.authorization.k8s.io/v1", "Role", "old", "shop"), "rules": []}


def groups(api, word):
    return [group for group in api.request("GET", "/apis")["groups"] if word in group["name"]]


def test_an_unwanted_object_comes_with_its_history_and_fate(fleet, sveltos):
    edge = fleet.cluster("edge", user="viewer")
    deployed = dropped(fleet, edge, config_map("old"), ROLE)
    kinds = [{"featureID": "Resources", "deployedGroupVersionKind": ["ConfigMap.v1."]}]
    fleet.api.set_status(deployed.summary, {"deployedGVKs": kinds})
    result = sveltos.json("stale", user="viewer")
    assert result.exit == 1 and not result.gaps
    by_kind = {item["object"]["kind"]: item for item in result.items}
    assert {kind: item["removal"]["automatic"] for kind, item in by_kind.items()} == {
        "ConfigMap": True,
        "Role": False,
    }
    for item in result.items:
        assert (item["verdict"], item["prunable"]) == ("Unwanted", True)
        assert (item["profile"], item["source"]) == ("ClusterProfile/web", "ConfigMap addons/web")
    assert "fleet/edge\n  namespace shop\n    ConfigMap old  Unwanted" in sveltos("stale").stdout


@pytest.mark.parametrize("mode", ["DryRun", "OneTime"])
def test_nothing_is_prunable_where_sveltos_would_not_prune(fleet, sveltos, mode):
    dropped(fleet, fleet.cluster("edge"), config_map("old"), syncMode=mode)
    assert mode in refusal(sveltos.json("stale"))


def test_a_pause_holds_unwanted_and_orphaned_objects(fleet, sveltos):
    edge = fleet.cluster("edge", spec={"paused": True})
    dropped(fleet, edge, config_map("old"))
    orphaned(fleet, edge, config_map("orphan"))
    result = sveltos.json("stale")
    assert "paused" in refusal(result) and "paused" in refusal(result, "orphan")


def test_the_new_source_must_be_deployed_whole(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = dropped(fleet, edge, config_map("old")).profile.sources[0]
    fleet.edit(source, [config_map("kept", {"key": "new"})])
    assert "shop/kept is not up to date" in refusal(sveltos.json("stale"))
    fleet.edit(source, [config_map("kept"), config_map("replacement")])
    assert "shop/replacement is not there" in refusal(sveltos.json("stale"))


def test_an_empty_wanted_set_needs_its_own_flag(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("web", config_map("old")), fleet.cluster("edge"))
    fleet.edit(deployed.profile.sources[0], [])
    deployed.run()
    assert "--allow-empty" in refusal(sveltos.json("stale"))
    assert sveltos.json("stale", "--allow-empty").item("old")["prunable"]


def test_what_another_profile_wants_is_refused_even_under_a_filter(fleet, sveltos):
    edge = fleet.cluster("edge", labels={"env": "prod"})
    dropped(fleet, edge, config_map("old"))
    fleet.profile("next", config_map("old"), clusterSelector={"matchLabels": {"env": "prod"}})
    assert refusal(sveltos.json("stale", "-p", "web")) == "ClusterProfile/next wants it"


def test_a_summary_that_lags_its_profile_does_not_condemn_what_is_coming(fleet, sveltos):
    deployed = dropped(fleet, fleet.cluster("edge"), config_map("old"))
    references = [deployed.profile.sources[0], fleet.source("more", [config_map("old")])]
    spec = {"policyRefs": [source.reference for source in references]}
    fleet.api.patch(deployed.profile.object, {"spec": spec})
    assert sveltos.json("stale").items == []


def test_two_registrations_of_one_cluster_are_judged_together(fleet, sveltos):
    first = fleet.cluster("first")
    second = fleet.cluster("second", capi=True, api=first.api)
    fleet.deploy(fleet.profile("other", config_map("old"), config_map("theirs")), second)
    dropped(fleet, first, config_map("old"))
    result = sveltos.json("stale", "-c", "first")
    assert verdicts(result) == {"old": "Unwanted"}
    assert refusal(result) == "ClusterProfile/other wants it"


def test_a_second_registration_in_pull_mode_may_own_what_looks_orphaned(fleet, sveltos):
    pushed = fleet.cluster("pushed")
    pulled = fleet.cluster("pulled", pull=True, api=pushed.api)
    fleet.deploy(fleet.profile("web", config_map("old")), pulled)
    annotate(pushed.api, config_map("old"), clustersummary=None, deploymenttype=None)
    assert "pull-mode" in refusal(sveltos.json("stale", "-c", "pushed"))
    way_in = f"fleet/pulled={pushed.api.kubeconfig_file()}"
    assert sveltos("stale", "--cluster-kubeconfig", way_in).exit == 0


def test_another_management_clusters_objects_are_never_prunable(fleet, sveltos):
    edge = fleet.cluster("edge")
    theirs, unstamped = config_map("theirs"), config_map("unstamped")
    orphaned(fleet, edge, theirs, unstamped, config_map("ours"))
    annotate(edge.api, theirs, clustersummary="sveltos-elsewhere-edge")
    annotate(edge.api, unstamped, clustersummary=None)
    result = sveltos.json("stale")
    assert "another management cluster" in refusal(result, "theirs")
    assert "another management cluster" in refusal(result, "unstamped")
    assert result.item("ours")["prunable"]


def test_an_old_orphan_needs_a_trace_or_its_name(fleet, sveltos):
    edge = fleet.cluster("edge")
    deployed = orphaned(fleet, edge, config_map("old"))
    annotate(edge.api, config_map("old"), clustersummary=None, deploymenttype=None)
    assert sveltos.json("stale").item("old")["prunable"]
    fleet.api.delete(deployed.profile.sources[0].object)
    assert "nothing shows" in refusal(sveltos.json("stale"))
    assert sveltos.json("stale", "configmap/old").item("old")["prunable"]


def test_copied_marks_are_not_stale_and_damaged_ones_are_not_proof(fleet, sveltos):
    edge = fleet.cluster("edge")
    orphaned(fleet, edge, config_map("old"))
    metadata = edge.api.get(config_map("old"))["metadata"]
    copy = config_map("copy")
    copy["metadata"] |= {key: metadata[key] for key in ("labels", "annotations")}
    edge.api.apply(copy, "some-operator")
    annotate(edge.api, config_map("old"), reference_name=None)
    result = sveltos.json("stale")
    assert verdicts(result) == {"old": "Orphaned"} and "stamps are missing" in refusal(result)


def test_what_leave_policies_kept_is_listed_and_no_finding(fleet, sveltos):
    edge = fleet.cluster("edge")
    orphaned(fleet, edge, config_map("old"))
    taken_off = ["owner_kind", "owner_name", "reference_kind", "reference_name"]
    annotate(edge.api, config_map("old"), **dict.fromkeys(taken_off))
    result = sveltos.json("stale")
    assert result.exit == 0 and verdicts(result) == {"old": "LeftBehind"}
    assert "on purpose" in refusal(result)
    assert sveltos.json("stale", "-c", "edge", "cm/old").item("old")["prunable"]
    assert sveltos("stale", "--fail-on=LeftBehind").exit == 1


def test_a_siblings_local_objects_are_not_stale(fleet, sveltos):
    first = fleet.cluster("first")
    second = fleet.cluster("second", api=first.api)
    fleet.cluster("hub", api=fleet.api)
    shared = fleet.profile("records", fleet.source("records", [config_map("shared")], local=True))
    fleet.deploy(shared, first)
    last_writer = fleet.deploy(shared, second)
    force_off(fleet, last_writer)
    own = fleet.profile("own", fleet.source("own", [config_map("old")], local=True))
    force_off(fleet, fleet.deploy(own, second))
    fleet.api.delete(own.object)
    fleet.api.delete(second.object)
    result = sveltos.json("stale")
    assert verdicts(result) == {"old": "Orphaned"}
    item = result.item("old", cluster="management", deploymentType="Local")
    assert item["prunable"]


def test_helm_releases_are_listed_with_the_command_and_never_prunable(fleet, sveltos):
    edge = fleet.cluster("edge")
    old, kept = (Release(name, "shop", [service(name)]) for name in ("old", "kept"))
    deployed = fleet.deploy(fleet.profile("charts", old, kept), edge)
    assert sveltos("stale").exit == 0
    charts = {"helmCharts": deployed.profile.spec["helmCharts"][1:]}
    fleet.api.patch(deployed.profile.object, {"spec": charts})
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": charts}})
    result = sveltos.json("stale")
    assert verdicts(result) == {"old": "Unwanted"} and "Helm" in refusal(result)
    assert result.item("old")["command"].endswith("-n shop -- old")


def test_a_release_that_nothing_records_was_left_on_purpose(fleet, sveltos):
    edge = fleet.cluster("edge")
    deployed = fleet.deploy(fleet.profile("charts", Release("old", "shop", [service("a")])), edge)
    force_off(fleet, deployed)
    fleet.api.delete(deployed.profile.object)
    assert verdicts(sveltos.json("stale")) == {"old": "Orphaned"}
    fleet.api.delete(ref(CONFIG, "ClusterConfiguration", "sveltos--edge", "fleet"))
    # Helm writes its Secrets by update, under the name of the program that it runs in.
    stored = ref("v1", "Secret", "sh.helm.release.v1.old.v1", "shop")
    edge.api.patch(stored, {"metadata": {"labels": {"modifiedAt": "1"}}}, "manager")
    result = sveltos.json("stale")
    assert (result.exit, verdicts(result)) == (0, {"old": "LeftBehind"})


def test_a_release_name_that_fails_to_render_is_a_gap_and_condemns_nothing(fleet, sveltos):
    release = Release("cache", "shop", [service("cache")])
    deployed = fleet.deploy(fleet.profile("charts", release), fleet.cluster("edge"))
    chart = deployed.profile.spec["helmCharts"][0] | {"releaseName": "{{ .Cluster.absent }}"}
    fleet.api.patch(deployed.profile.object, {"spec": {"helmCharts": [chart]}})
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": {"helmCharts": [chart]}}})
    result = sveltos.json("stale")
    assert (result.items, [gap["reason"] for gap in result.gaps]) == ([], ["RenderFailed"])


def test_a_profile_filter_keeps_the_gap_that_hides_its_release(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", config_map("kept")), edge)
    for name in ("left", "broken"):
        deployed = fleet.deploy(fleet.profile(name, Release(name, "shop", [service(name)])), edge)
        chart = deployed.profile.spec["helmCharts"][0] | {"releaseName": "{{ .Cluster.absent }}"}
        charts = {"helmCharts": [chart] if name == "broken" else None}
        fleet.api.patch(deployed.profile.object, {"spec": charts})
        fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": charts}})
    result = sveltos.json("stale", "-p", "left")
    assert (result.exit, [gap["profile"] for gap in result.gaps]) == (2, ["ClusterProfile/broken"])
    assert sveltos("stale", "-p", "web").exit == 0


def test_nothing_goes_by_itself_behind_an_unmet_dependency(fleet, sveltos):
    deployed = dropped(fleet, fleet.cluster("edge"), config_map("old"))
    waits = "ClusterProfile absent is a dependency, but no ClusterSummary exists"
    fleet.api.set_status(deployed.summary, {"dependencies": waits})
    removal = sveltos.json("stale").item("old")["removal"]
    assert not removal["automatic"] and "dependency" in removal["message"]


def test_a_summary_that_outlives_its_profile_keeps_nothing(fleet, sveltos):
    deployed = fleet.deploy(fleet.profile("retired", config_map("old")), fleet.cluster("edge"))
    fleet.api.delete(deployed.profile.object)
    result = sveltos.json("stale")
    assert verdicts(result) == {"old": "Orphaned"} and deployed.name in refusal(result)
    fleet.api.delete(deployed.summary)
    assert sveltos.json("stale").item("old")["prunable"]


def test_a_sibling_that_cannot_be_rendered_may_want_a_local_object(fleet, sveltos):
    first = fleet.cluster("first")
    second = fleet.cluster("second", api=first.api)
    source = fleet.source("records", [config_map("old")], local=True)
    profile = fleet.profile("records", source, clusterSelector={})
    fleet.deploy(profile, first)
    force_off(fleet, fleet.deploy(profile, second))
    fleet.source("records", [], text="{{ .Cluster.absent }}", template=True)
    assert "cannot be rendered" in refusal(sveltos.json("stale", "-c", "second"))


def test_a_wanted_object_that_cannot_be_read_is_a_gap(fleet, sveltos):
    edge = fleet.cluster("edge", annotations={WATCH: "shop"})
    source = dropped(fleet, edge, config_map("old")).profile.sources[0]
    fleet.edit(source, [config_map("kept"), config_map("far", namespace="elsewhere")])
    result = sveltos.json("stale")
    assert "cannot be read" in refusal(result)
    assert [gap["reason"] for gap in result.gaps] == ["NoAccess"]


def test_what_kubectl_restored_is_listed_again(fleet, sveltos):
    edge = fleet.cluster("edge")
    restored = config_map("old")
    orphaned(fleet, edge, restored)
    metadata = edge.api.get(restored)["metadata"]
    restored["metadata"] |= {key: metadata[key] for key in ("labels", "annotations")}
    edge.api.delete(restored)
    edge.api.apply(restored, "kubectl")
    assert "kubectl made it" in refusal(sveltos.json("stale"))
    assert sveltos.json("stale", "cm/old").item("old")["prunable"]


@pytest.mark.parametrize("pull", [False, True])
def test_a_leftover_drift_report_is_found_under_its_cluster(fleet, sveltos, pull):
    cluster = fleet.cluster("edge", pull=True) if pull else fleet.cluster("hub", api=fleet.api)
    deployed = fleet.deploy(fleet.profile("web", config_map("a"), syncMode=DRIFT_MODE), cluster)
    force_off(fleet, deployed)
    result = sveltos.json("stale", "-c", cluster.name)
    name = deployed.resource_summary["metadata"]["name"]
    assert result.item(name, cluster=cluster.id)["prunable"]


def test_watch_namespaces_confine_the_search(fleet, sveltos):
    edge = fleet.cluster("edge", user="tenant", annotations={WATCH: "a, b,,a"})
    old = [config_map("old", namespace=namespace) for namespace in ("a", "b", "c")]
    orphaned(fleet, edge, *old)
    fleet.deploy(fleet.profile("web", config_map("kept", namespace="a")), edge)
    reading = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list"]}
    edge.api.grant("tenant", [reading], namespace="a")
    edge.api.clear_audit()
    result = sveltos.json("stale")
    assert [item["object"]["namespace"] for item in result.items] == ["a"]
    assert [(gap["reason"], "namespace b" in gap["message"]) for gap in result.gaps] == [
        ("Forbidden", True)
    ]
    assert any("only in a, b" in note["message"] for note in result.report["notes"])
    listed = [event["objectRef"] for event in edge.api.audit() if event["verb"] == "list"]
    maps = [target.get("namespace") for target in listed if target["resource"] == "configmaps"]
    assert sorted(maps) == ["a", "b"]
    assert sveltos.json("stale", "-n", "c").gaps[0]["reason"] == "NoAccess"


def test_a_cluster_wide_refusal_suggests_the_annotation(fleet, sveltos):
    fleet.cluster("edge", user="tenant")
    result = sveltos.json("stale", "--allow-gaps")
    assert result.exit == 2 and WATCH in result.gaps[0]["message"]


def test_kinds_behind_a_dead_aggregated_api_are_a_gap_but_metrics_are_not(fleet, sveltos):
    edge = fleet.cluster("edge")
    dead = []
    try:
        for group in ("metrics.k8s.io", "external.metrics.k8s.io", "metrics.example.com"):
            spec = {"group": group, "version": "v1", "insecureSkipTLSVerify": True}
            spec |= {"groupPriorityMinimum": 100, "versionPriority": 100}
            spec["service"] = {"namespace": "default", "name": "absent"}
            dead.append(ref("apiregistration.k8s.io/v1", "APIService", f"v1.{group}"))
            edge.api.apply({**dead[-1], "spec": spec})
        wait_until(lambda: len(groups(edge.api, "metrics")) == 3, "discovery to list the groups")
        wait_until(lambda: sveltos.json("stale").gaps, "discovery to fail")
        (gap,) = sveltos.json("stale").gaps
        assert "metrics.example.com/v1" in gap["message"]
    finally:
        for each in dead:
            edge.api.delete(each)
        wait_until(lambda: not groups(edge.api, "metrics"), "discovery to drop the groups")
        wait_until(lambda: not sveltos.json("stale").gaps, "discovery to work again")


def test_classifier_copies_are_judged_by_mode(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.cluster("hub", api=fleet.api)
    for api, names in ((edge.api, ["current", "retired"]), (fleet.api, ["current"])):
        for name in names:
            copy = ref(LIB, "Classifier", name)
            copy["metadata"]["annotations"] = {f"{SVELTOS}deployed-by-sveltos": "true"}
            api.apply(copy)
    edge.api.apply(ref(LIB, "Classifier", "hand-made"))
    result = sveltos.json("stale")
    assert verdicts(result) == {"retired": "LeftoverClassifier"}
    assert result.item("retired", cluster="fleet/edge")["prunable"]
    fleet.install(agentless=True)
    assert sveltos("stale").exit == 0


def test_records_whose_owner_is_gone(fleet, sveltos):
    edge = fleet.cluster("edge")
    live = fleet.deploy(fleet.profile("web", deployment("web")), edge)
    pull = "pullmode.projectsveltos.io/"

    def record(api_version, kind, name, labels, annotations, **rest):
        obj = ref(api_version, kind, name, "fleet")
        obj["metadata"] |= {"labels": labels, "annotations": annotations}
        fleet.api.apply(obj | rest)

    for owner, summary in (("web", live.name), ("gone", "gone-sveltos-edge")):
        labels = {f"{SVELTOS}cluster-profile-name": owner, f"{SVELTOS}cluster-name": "edge"}
        record(CONFIG, "ClusterReport", f"report-{owner}", labels, {})
        links = {"cluster-summary-name": summary, "cluster-summary-namespace": "fleet"}
        record(
            LIB, "ResourceSummary", f"rs-{owner}", {}, {SVELTOS + k: v for k, v in links.items()}
        )
        labels = {f"{pull}clustername": "edge", f"{pull}requestorkind": "ClusterSummary"}
        requestor = {f"{pull}requestorname": summary}
        record(LIB, "ConfigurationBundle", f"bundle-{owner}", labels, requestor)
        spec = {"action": "Remove"}
        record(LIB, "ConfigurationGroup", f"group-{owner}", labels, requestor, spec=spec)
    result = sveltos.json("stale")
    assert set(verdicts(result).values()) == {"LeftoverRecord"}
    assert {item["object"]["name"]: item["prunable"] for item in result.items} == {
        "report-gone": True,
        "rs-gone": True,
        "bundle-gone": True,
        "group-gone": True,
    }


def test_a_gone_profile_can_be_named_and_a_typo_cannot(fleet, sveltos):
    edge = fleet.cluster("edge")
    orphaned(fleet, edge, config_map("orphan"))
    dropped(fleet, edge, config_map("old"))
    assert verdicts(sveltos.json("stale", "-p", "retired")) == {"orphan": "Orphaned"}
    assert sveltos("stale", "configmap/kept").exit == 0
    for typo in (["-p", "retird"], ["configmap/odl"]):
        result = sveltos("stale", *typo)
        assert (result.exit, result.stdout) == (2, "")
