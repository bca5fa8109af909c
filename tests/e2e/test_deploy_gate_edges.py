"""Where `health --wait` could pass on the old version, or never pass on the new one."""

import time

import pytest
import yaml

from support.api import ref
from support.crds import FLUX
from support.model import Release, Source, timestamp
from support.objects import config_map, deployment, rolled_out, secret
from support.sources import archive, digest
from support.waiting import waiting

PROD = {"matchLabels": {"env": "prod"}}
AT_ONCE = ("health", "--wait", "--timeout=0")


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


@pytest.fixture
def web(fleet, edge):
    source = fleet.source("web", [config_map("banner")])
    return fleet.deploy(fleet.profile("web", source, clusterSelector=PROD), edge)


def next_second():
    time.sleep(1.1)  # the server records writes in whole seconds


def reasons(result):
    return [cause["reason"] for item in result.items for cause in item.get("causes", [])]


def accept(sveltos, cluster, verdict, cause):
    entry = {"cluster": cluster, "profile": "web", "verdict": verdict, "cause": cause}
    entry |= {"reason": "known", "expires": "2099-01-01"}
    (sveltos.home / "known.yaml").write_text(yaml.dump({"findings": [entry]}))
    return "--accept=known.yaml"


def test_a_lost_rollout_does_not_end_the_wait_for_its_fix(fleet, edge, sveltos):
    source = fleet.source("web", [deployment("web")])
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    lost = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
    status = rolled_out(edge.api.get(deployment("web"))) | {"updatedReplicas": 1}
    edge.api.set_status(deployment("web"), status | {"conditions": [lost]})
    deployed.set_feature("Resources", status="Failed", failureMessage="health check 'up' failed")
    next_second()
    fleet.edit(source, [deployment("web", image="web:fixed")])
    with waiting(sveltos) as gate:
        gate.says("1 failing")
        assert all(gate.keeps_waiting() for _ in range(4))
        live = edge.api.get(deployment("web"))
        edge.api.set_status(live, rolled_out(live) | {"conditions": []})
        deployed.run()
        edge.api.set_status(deployment("web"), rolled_out(edge.api.get(live)))
        assert gate.result().exit == 0


def test_an_accepted_failure_does_not_cover_a_later_edit(fleet, sveltos, web):
    web.set_feature("Resources", status="Failed", failureMessage="exceeded quota")
    known = accept(sveltos, "fleet/edge", "Failed", "DeployFailed")
    assert sveltos(*AT_ONCE, known).exit == 0
    next_second()
    fleet.edit(web.profile.sources[0], [config_map("banner", {"key": "2"})])
    assert sveltos(*AT_ONCE, known).exit == 1
    assert sveltos("health", known).exit == 0


def test_an_accepted_dead_cluster_holds_nothing_up(fleet, edge, sveltos, web):
    dead = fleet.cluster("dead", reachable=False, api=edge.api, labels={"env": "prod"})
    fleet.deploy(web.profile, dead)
    web.run()
    fleet.api.set_status(dead.object, {"ready": True, "connectionStatus": "Down"})
    known = accept(sveltos, "fleet/dead", "Unknown", "ClusterDown")
    assert sveltos("health", known, "--allow-gaps").exit == 0
    assert sveltos(*AT_ONCE, known, "--allow-gaps=Unreachable").exit == 0
    assert sveltos(*AT_ONCE, known).exit == 2


def test_skipped_and_accepted_bindings_alone_prove_nothing(fleet, edge, sveltos, web):
    paused = fleet.cluster("paused", spec={"paused": True}, api=edge.api, labels={"env": "prod"})
    fleet.deploy(web.profile, paused)
    web.set_feature("Resources", status="Failed", failureMessage="exceeded quota")
    known = accept(sveltos, "fleet/edge", "Failed", "DeployFailed")
    assert sveltos(*AT_ONCE, known, "--skip=Suspended").exit == 1


def test_a_cluster_that_no_longer_matches_must_be_left(fleet, edge, sveltos, web):
    fleet.api.patch(edge.object, {"metadata": {"labels": {"env": "test"}}})
    result = sveltos.json(*AT_ONCE, "-p", "web")
    assert (result.exit, reasons(result)) == (1, ["Unmatched"])
    test = {"matchLabels": {"env": "test"}}
    fleet.profile("shop", config_map("shop"), dependsOn=["web"], clusterSelector=test)
    assert sveltos(*AT_ONCE, "-p", "web").exit == 0


@pytest.mark.parametrize("selection", [["configmap/footer"], ["-n", "news"]])
def test_a_selected_object_is_awaited_where_it_has_yet_to_arrive(fleet, sveltos, web, selection):
    early = fleet.cluster("early", labels={"env": "prod"})
    fleet.edit(web.profile.sources[0], [config_map("banner"), config_map("footer", None, "news")])
    fleet.deploy(web.profile, early)
    result = sveltos.json(*AT_ONCE, *selection)
    assert (result.exit, reasons(result)) == (1, ["Undeployed"])


def templated(fleet, text, *objects):
    return fleet.source("zone", objects, text=text, template=True)


def test_a_template_that_reads_the_clusters_status_is_no_edit(fleet, edge, sveltos):
    text = yaml.dump(config_map("zone", {"runs": "{{ .Cluster.status.version }}"}))
    profile = fleet.profile("zone", templated(fleet, text, config_map("zone", {"runs": "v1.34.3"})))
    deployed = fleet.deploy(profile, edge)
    next_second()
    deployed.set_feature("Resources", lastAppliedTime=timestamp())
    next_second()
    fleet.api.set_status(edge.object, {"ready": True, "version": "v1.35.0"})
    result = sveltos.json("health")
    assert result.exit == 0 and "the cluster has changed" in result.items[0]["notes"][0]


def test_what_a_template_drops_for_a_label_is_no_removal(fleet, edge, sveltos):
    text = yaml.dump(config_map("a")) + '{{ if eq .Cluster.metadata.labels.env "prod" }}\n---\n'
    text += yaml.dump(config_map("b")) + "{{ end }}"
    source = templated(fleet, text, config_map("a"), config_map("b"))
    fleet.deploy(fleet.profile("zone", source), edge)
    next_second()
    fleet.api.patch(edge.object, {"metadata": {"labels": {"env": "test"}}})
    result = sveltos.json(*AT_ONCE)
    assert result.exit == 0 and "the removal of ConfigMap shop/b" in result.items[0]["notes"][0]


def test_a_label_that_a_patch_reads_must_arrive(fleet, edge, sveltos):
    source = templated(fleet, yaml.dump(config_map("a")), config_map("a", {"key": "prod"}))
    patch = "[{op: replace, path: /data/key, value: '{{ .Cluster.metadata.labels.env }}'}]"
    patches = [{"patch": patch, "target": {"kind": "ConfigMap"}}]
    fleet.deploy(fleet.profile("zone", source, patches=patches), edge)
    assert sveltos(*AT_ONCE).exit == 0
    next_second()
    fleet.api.patch(edge.object, {"metadata": {"labels": {"env": "test"}}})
    (item,) = sveltos.json(*AT_ONCE).items
    assert item["reason"] == "Undeployed" and item["since"]


def test_a_flux_source_that_stalls_has_not_fetched(fleet, edge, sveltos, server):
    server.files["/apps.tgz"] = packed = archive({"all.yaml": yaml.dump(config_map("a"))})
    status = {"artifact": {"url": f"{server.url}/apps.tgz", "digest": digest(packed)}}
    live = fleet.api.apply(ref(FLUX, "GitRepository", "apps", "fleet") | {"spec": {}})
    fleet.api.set_status(live, status | {"observedGeneration": 1})
    fleet.deploy(fleet.profile("apps", Source(live, [config_map("a")])), edge)
    fleet.api.patch(live, {"spec": {"url": "nonsense"}})
    stalled = [{"type": "Stalled", "status": "True", "reason": "URLInvalid"}]
    fleet.api.set_status(live, status | {"observedGeneration": 2, "conditions": stalled})
    assert reasons(sveltos.json(*AT_ONCE)) == ["Undeployed"]


def test_helm_is_not_stuck_within_its_timeout(fleet, edge, sveltos):
    for name, entry in (("slow", {"options": {"wait": True, "timeout": "30m"}}), ("plain", {})):
        release = Release(name, "shop", [config_map(name)], entry=entry)
        deployed = fleet.deploy(fleet.profile(name, release), edge)
        deployed.set_feature("Helm", status="Provisioning")
    time.sleep(2)
    items = sveltos.json("health", "--stuck-after=1s").items
    assert {item["profile"]: item["verdict"] for item in items} == {
        "ClusterProfile/slow": "Progressing",
        "ClusterProfile/plain": "Unhealthy",
    }


def with_files(sveltos, *objects):
    (sveltos.home / "all.yaml").write_text(yaml.dump_all(objects))
    return sveltos(*AT_ONCE, "-f", "all.yaml")


def test_a_file_may_spell_a_quantity_otherwise(fleet, sveltos, web):
    def app(cpu):
        obj = deployment("app")
        limits = {"cpu": cpu, "memory": "1024Mi"}
        obj["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": limits}
        return obj

    fleet.api.apply(app(0.5))
    fleet.api.apply(config_map("size", {"cpu": "500m"}))
    assert with_files(sveltos, app(0.5)).exit == 0
    assert with_files(sveltos, app(0.6)).exit == 1
    assert with_files(sveltos, config_map("size", {"cpu": "0.5"})).exit == 1


def test_a_controller_may_add_to_a_secret(fleet, sveltos, web):
    login = secret("login", {"kubeconfig": "first"}, "fleet")
    fleet.api.apply(login)
    fleet.api.patch(login, {"stringData": {"re-kubeconfig": "renewed"}}, "manager")
    assert with_files(sveltos, login).exit == 0
    assert with_files(sveltos, secret("login", {"re-kubeconfig": "renewed"}, "fleet")).exit == 1


def by_flux(fleet, obj, **labels):
    metadata = obj["metadata"] | {"labels": {"kustomize.toolkit.fluxcd.io/name": "all"} | labels}
    fleet.api.apply(obj | {"metadata": metadata}, "kustomize-controller")


def test_flux_may_add_labels_and_fill_in_variables(fleet, sveltos, web):
    by_flux(fleet, config_map("app", {"text": "region: eu\nsize: 2\nby: me"}), team="shop")
    text = "region: ${region}\nsize: %d\nby: ${who:=me}"
    assert with_files(sveltos, config_map("app", {"text": text % 2})).exit == 0
    assert with_files(sveltos, config_map("app", {"text": text % 3})).exit == 1


def test_an_encrypted_file_is_awaited_by_name(fleet, sveltos, web):
    sealed = secret("login", {}, "fleet") | {"data": {"a": "ENC[AES256_GCM,data:x]"}}
    sealed["sops"] = {"version": "3.9.0"}
    assert with_files(sveltos, sealed).exit == 1
    by_flux(fleet, secret("login", {"a": "word"}, "fleet"))
    assert with_files(sveltos, sealed).exit == 0
