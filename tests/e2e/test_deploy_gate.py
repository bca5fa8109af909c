"""`health --wait` passes only on the current sources, working in every selected cluster."""

import time

import pytest
import yaml

from support.api import ref
from support.crds import FLUX
from support.model import Release, Source, timestamp
from support.objects import config_map, deployment, rolled_out, secret
from support.proposals import edited, holding
from support.sources import archive, digest, write_tree
from support.waiting import crash, waiting

PROD = {"matchLabels": {"env": "prod"}}
AT_ONCE = ("health", "--wait", "--timeout=0")


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


def roll_out(api, workload, **status):
    api.set_status(workload, rolled_out(api.get(workload)) | status)


@pytest.fixture
def web(fleet, edge):
    """A profile that is deployed and works."""
    source = fleet.source("web", [deployment("web"), config_map("banner")])
    deployed = fleet.deploy(fleet.profile("web", source, clusterSelector=PROD), edge)
    roll_out(edge.api, deployment("web"))
    return deployed


def edit(fleet, deployed, *objects):
    fleet.edit(deployed.profile.sources[0], objects)


def only(result):
    (item,) = result.items
    return item


def test_an_edit_must_arrive_and_roll_out(fleet, edge, sveltos, web):
    assert sveltos(*AT_ONCE).exit == 0
    edit(fleet, web, deployment("web", replicas=4), config_map("banner"))
    item = only(sveltos.json("health"))
    assert (item["verdict"], item["reason"]) == ("Progressing", "Undeployed")
    assert not item["applied"]
    assert item["message"] == "Resources has yet to deploy Deployment shop/web" and item["since"]
    shallow = sveltos("health", "--shallow")
    assert shallow.exit == 0 and "edits of sources are deployed are unchecked" in shallow.stdout
    with waiting(sveltos, "-p", "web") as gate:
        gate.says("0 of 1 updated, 0 failing")
        web.run()
        roll_out(edge.api, deployment("web"), readyReplicas=2, availableReplicas=2)
        gate.says("1 of 1 updated, 0 failing")
        assert gate.keeps_waiting()
        roll_out(edge.api, deployment("web"))
        result = gate.result()
    assert result.exit == 0
    assert result.report["progress"] == {"total": 1, "updated": 1, "healthy": 1, "failing": 0}


def test_a_new_object_must_arrive(fleet, sveltos, web):
    edit(fleet, web, deployment("web"), config_map("banner"), config_map("footer"))
    assert "the new ConfigMap shop/footer" in only(sveltos.json("health"))["message"]
    web.run()
    assert sveltos(*AT_ONCE).exit == 0


def test_a_removal_must_arrive(fleet, edge, sveltos, web):
    edit(fleet, web, deployment("web"))
    with waiting(sveltos, "-p", "web") as gate:
        gate.says("the removal of ConfigMap shop/banner")
        edge.api.delete(config_map("banner"))
        web.run()
        assert gate.result().exit == 0


def test_a_dropped_feature_is_a_removal_too(fleet, sveltos, web):
    fleet.api.patch(web.profile.object, {"spec": {"policyRefs": None}})
    fleet.api.patch(web.summary, {"spec": {"clusterProfileSpec": {"policyRefs": None}}})
    assert "the removal of" in only(sveltos.json("health"))["message"]


def test_a_hand_edit_is_no_undeployed_source(edge, sveltos, web):
    edge.api.patch(config_map("banner"), {"data": {"key": "mine"}})
    assert sveltos(*AT_ONCE).exit == 0
    edge.api.delete(config_map("banner"))
    assert sveltos(*AT_ONCE).exit == 0


def test_values_and_dropped_releases_must_arrive(fleet, edge, sveltos):
    values = config_map("values", {"v": "size: 1\n"}, "fleet")
    fleet.api.apply(values)
    entry = {"values": "", "valuesFrom": [{"kind": "ConfigMap", "name": "values"}]}
    cache = Release("cache", "shop", [config_map("cache")], values={"size": 1}, entry=entry)
    old = Release("old", "shop", [config_map("old")])
    deployed = fleet.deploy(fleet.profile("cache", cache, old), edge)
    assert sveltos(*AT_ONCE).exit == 0
    fleet.api.patch(values, {"data": {"v": "size: 2\n"}})
    kept = {"helmCharts": deployed.profile.spec["helmCharts"][:1]}
    fleet.api.patch(deployed.profile.object, {"spec": kept})
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": kept}})
    message = only(sveltos.json("health"))["message"]
    assert "release shop/cache (the values changed)" in message
    assert "the removal of HelmRelease shop/old" in message


def test_flux_must_fetch_what_its_source_now_names(fleet, edge, sveltos, server):
    def fetch(live, *objects):
        server.files["/apps.tgz"] = packed = archive({"all.yaml": yaml.dump_all(objects)})
        artifact = {"url": f"{server.url}/apps.tgz", "digest": digest(packed)}
        seen = {"observedGeneration": live["metadata"]["generation"]}
        fleet.api.set_status(live, {"artifact": artifact} | seen)

    live = fleet.api.apply(ref(FLUX, "GitRepository", "apps", "fleet") | {"spec": {}})
    fetch(live, config_map("a"))
    source = Source(live, [config_map("a")])
    deployed = fleet.deploy(fleet.profile("apps", source), edge)
    assert sveltos(*AT_ONCE).exit == 0
    live = fleet.api.patch(live, {"spec": {"ref": {"tag": "v2"}}})
    assert "Flux has not fetched" in only(sveltos.json("health"))["message"]
    assert sveltos(*AT_ONCE, "--shallow").exit == 1
    source.objects = [config_map("a", {"key": "2"})]
    fetch(live, *source.objects)
    assert "ConfigMap shop/a" in only(sveltos.json("health"))["message"]
    deployed.run()
    assert sveltos(*AT_ONCE).exit == 0
    write_tree(sveltos.home / "next", {"all.yaml": yaml.dump(config_map("a", {"key": "3"}))})
    assert sveltos(*AT_ONCE, "--source=GitRepository/fleet/apps=next").exit == 1


def test_what_sveltos_never_deploys_is_a_note(fleet, edge, sveltos):
    once = fleet.deploy(fleet.profile("once", config_map("once"), syncMode="OneTime"), edge)
    edit(fleet, once, config_map("once", {"key": "other"}))
    text = yaml.dump(config_map("zone", {"env": "{{ .Cluster.metadata.labels.env }}"}))
    zone = fleet.source("zone", [config_map("zone", {"env": "prod"})], text=text, template=True)
    templated = fleet.deploy(fleet.profile("zone", zone), edge)
    time.sleep(1.1)
    fleet.api.patch(edge.object, {"metadata": {"labels": {"env": "test"}}})
    result = sveltos.json(*AT_ONCE)
    assert result.exit == 0
    assert "OneTime does not deploy ConfigMap shop/once" in result.item(once.name)["notes"][0]
    assert "the cluster has changed" in result.item(templated.name)["notes"][0]
    fleet.source("zone", [], text=text + "immutable: true\n", template=True)
    assert sveltos.json("health").item(templated.name)["reason"] == "Undeployed"


def test_the_name_of_a_new_object_may_be_a_secret(fleet, edge, sveltos):
    source = fleet.source("keys", [config_map("keys")], kind="Secret")
    deployed = fleet.deploy(fleet.profile("keys", source), edge)
    edit(fleet, deployed, config_map("keys"), config_map("canary-name"))
    result = sveltos("health")
    assert "a new ConfigMap" in result.stdout and "canary" not in result.stdout


def test_a_source_that_cannot_be_rendered_is_a_gap_only_for_the_gate(fleet, sveltos, web):
    fleet.source("web", [], text="{{ now }}", template=True)
    plain = sveltos.json("health")
    assert plain.exit == 0 and "are deployed (Unsupported)" in only(plain)["unchecked"][0]
    gate = sveltos.json("health", "--wait")
    assert gate.exit == 2 and [gap["reason"] for gap in gate.gaps] == ["Unsupported"]


def test_a_cluster_that_has_only_now_come_to_match_is_awaited(fleet, edge, sveltos, web):
    fleet.cluster("new", labels={"env": "prod"}, api=edge.api)
    result = sveltos.json(*AT_ONCE, "-p", "web")
    assert result.exit == 1 and result.item("web-sveltos-new")["reason"] == "NoSummary"


def test_a_wait_that_runs_out_never_passes(edge, sveltos, web):
    crash(edge.api, "web")
    roll_out(edge.api, deployment("web"), readyReplicas=0, availableReplicas=0)
    for lenient in ([], ["--fail-on=Failed"], ["--allow-gaps"]):
        result = sveltos.json("health", "--wait", "--timeout=1s", *lenient)
        assert result.exit == 1 and result.report["timedOut"]
        assert "1 of 1 updated, 1 failing" in result.stderr and "CrashLoopBackOff" in result.stderr
    roll_out(edge.api, deployment("web"))
    assert sveltos(*AT_ONCE, "-p", "web", "-l", "env=prod", "--min-healthy=2").exit == 1


def give_up(deployed):
    deployed.set_feature("Resources", status="FailedNonRetriable", failureMessage="no such kind")


def test_it_ends_early_on_a_failure_that_will_not_heal(sveltos, web):
    time.sleep(1.1)
    give_up(web)
    result = sveltos.json("health", "--wait", "--timeout=90s", "--fail-on=Unknown")
    assert result.exit == 1 and result.report["endedEarly"] and "timedOut" not in result.report


def test_that_goes_for_a_dependency_too(fleet, edge, sveltos, web):
    top = fleet.deploy(fleet.profile("top", config_map("top"), dependsOn=["web"]), edge)
    status = {"featureSummaries": None, "dependencies": "ClusterProfile web is a dependency"}
    fleet.api.set_status(top.summary, status)
    time.sleep(1.1)
    web.set_feature("Resources", lastAppliedTime=timestamp())
    give_up(web)
    assert sveltos.json("health", "-p", "top", "--wait", "--timeout=90s").report["endedEarly"]
    edit(fleet, web, config_map("fixed"))
    assert "final" not in only(sveltos.json("health", "-p", "top"))["causes"][0]


def test_but_not_when_the_fix_is_on_its_way(fleet, sveltos, web):
    give_up(web)
    time.sleep(1.1)
    edit(fleet, web, deployment("web"), config_map("banner", {"key": "fixed"}))
    with waiting(sveltos) as gate:
        gate.says("1 failing")
        assert all(gate.keeps_waiting() for _ in range(4))
        web.run()
        assert gate.result().exit == 0


@pytest.fixture
def others(fleet, edge, web):
    """Beside the cluster that works: one that is paused, and one that does not answer."""
    where = {"api": edge.api, "labels": {"env": "prod"}}
    paused = fleet.cluster("paused", spec={"paused": True}, **where)
    dead = fleet.cluster("dead", reachable=False, **where)
    for cluster in (paused, dead):
        fleet.deploy(web.profile, cluster)
    web.run()
    roll_out(edge.api, deployment("web"))


def skipped(result):
    return [item["cluster"] for item in result.items if item.get("skipped")]


def test_skipped_clusters_are_named_and_hold_nothing_up(sveltos, others):
    assert sveltos(*AT_ONCE).exit == 2
    result = sveltos.json(*AT_ONCE, "--skip=Unreachable")
    assert (result.exit, skipped(result), result.gaps) == (1, ["fleet/dead"], [])
    assert sveltos(*AT_ONCE, "--skip=suspended").exit == 2
    for command in (["health"], ["health", "--wait"]):
        result = sveltos(*command, "--skip=Suspended,Unreachable")
        assert result.exit == 0
        assert "Suspended (skipped)  ClusterProfile/web in fleet/paused" in result.stdout
        assert "Unknown (skipped)  ClusterProfile/web in fleet/dead" in result.stdout
        alone = sveltos(*AT_ONCE, "--skip=Suspended", "-c", "paused")
        assert alone.exit == 1 and "every binding was skipped" in alone.stdout


@pytest.mark.parametrize(
    ("least", "status"), [("1", 0), ("33%", 0), ("34%", 2), ("2", 2), ("100%", 2)]
)
def test_enough_clusters_may_be_enough(sveltos, others, least, status):
    result = sveltos.json(*AT_ONCE, f"--min-healthy={least}")
    assert result.exit == status and result.report.get("tolerated") == (None if status else 2)
    assert sveltos("health", f"--min-healthy={least}").exit == status


def test_a_share_is_of_those_that_are_not_skipped(sveltos, others):
    assert sveltos("health", "--skip=Unreachable", "--min-healthy=50%").exit == 0
    result = sveltos("health", "--skip=Unreachable,Suspended", "--min-healthy=2")
    assert result.exit == 1 and "asks for 2, and only 1 can count" in result.stdout


@pytest.mark.parametrize(
    "flag", ["--min-healthy=" + bad for bad in ("0", "101%", "9.5%", "-1", "%", "")]
    + ["--skip=Failed", "--filename=x"],
)  # fmt: skip
def test_a_bad_flag_is_refused(sveltos, flag):
    result = sveltos("health", flag)
    assert result.exit == 2 and not result.stdout
    assert flag.split("=")[0].replace("--filename", "add --wait") in result.stderr


def test_files_must_be_applied_first(fleet, edge, sveltos, web):
    source = holding(web.profile.sources[0], deployment("web"), config_map("banner", {"key": "2"}))
    login = secret("login", {}, "addons") | {"stringData": {"word": "canary-value"}}
    files = [edited(fleet.api.get(web.profile.object)), source, login, deployment("other")]
    (sveltos.home / "all.yaml").write_text(yaml.dump_all(files))
    result = sveltos.json(*AT_ONCE, "-f", "all.yaml", "--fail-on=Failed")
    assert result.exit == 1 and result.report["timedOut"]
    assert [item["object"]["name"] for item in result.items] == ["web", "other", "login"]
    assert "differs from all.yaml:" in result.items[0]["message"]
    text = sveltos(*AT_ONCE, "-f", "all.yaml").stdout
    assert "data.content.yaml" in text
    with waiting(sveltos, "-p", "web", "-f", sveltos.home / "all.yaml") as gate:
        gate.says("waiting for the files")
        for obj in files:
            fleet.api.apply(obj)
        gate.says("has yet to deploy ConfigMap shop/banner")
        web.profile.sources[0].objects[1] = config_map("banner", {"key": "2"})
        web.run()
        result = gate.result()
    assert result.exit == 0 and "canary" not in result.stdout + result.stderr


def test_a_setting_that_a_file_drops_is_awaited(fleet, sveltos, web):
    (sveltos.home / "web.yaml").write_text(yaml.dump(edited(fleet.api.get(web.profile.object))))
    assert sveltos(*AT_ONCE, "-f", "web.yaml").exit == 0
    fleet.api.patch(web.profile.object, {"spec": {"maxUpdate": 1}})
    assert only(sveltos.json(*AT_ONCE, "-f", "web.yaml"))["message"].endswith("spec.maxUpdate")
