"""A change goes on through the profiles and sources that it brings about."""

import copy

import pytest
import yaml

from support.api import ref
from support.crds import CONFIG, LIB
from support.objects import config_map, secret
from support.proposals import actions, edited, holding, propose, relabelled
from support.sources import notes, only_gap, pointer

PROMOTION = "config.projectsveltos.io/promotionname"
TRIGGER = "eventtrigger.lib.projectsveltos.io/"


def on(env):
    return {"matchLabels": {"env": env}}


def places(result):
    """What happens on the managed clusters, as "ACTION NAME CLUSTER"."""
    assert not result.gaps, result.stdout
    return sorted(
        f"{item['action']} {item['object']['name']} {item['cluster'].split('/')[-1]}"
        for item in result.items
        if item["cluster"] in ("fleet/test", "fleet/prod") and not item.get("deploymentType")
    )


@pytest.fixture
def clusters(fleet):
    return [fleet.cluster(env, labels={"env": env}) for env in ("test", "prod")]


@pytest.fixture
def hub(fleet):
    """The management cluster, under a name that does not give it away."""
    return fleet.cluster("home", labels={"env": "hub"}, api=fleet.api)


@pytest.fixture
def nested(fleet, clusters, hub):
    """root deploys the profile web and its source to the management cluster."""
    web = fleet.profile("web", config_map("page", {"v": "1"}), clusterSelector=on("test"))
    profile, source = edited(web.object), holding(web.sources[0], *web.sources[0].objects)
    root = fleet.profile("root", profile, source, clusterSelector=on("hub"))
    fleet.deploy(root, hub)
    fleet.deploy(web, clusters[0])
    return root.sources[0], profile, source


def test_profiles_and_sources_that_a_profile_deploys(sveltos, nested):
    holder, profile, source = nested
    assert "propose nothing" in notes(propose(sveltos, [profile, source], "--only-proposed"))
    moved = holding(holder, edited(profile, clusterSelector=on("prod")), source)
    for flags in ((), ("--only-proposed",)):
        assert places(propose(sveltos, [moved], *flags)) == ["Create page prod", "Delete page test"]
    assert places(propose(sveltos, [holding(holder, source)])) == ["Delete page test"]
    assert places(sveltos.json("diff", "--delete", "clusterprofile/root")) == ["Delete page test"]
    source = source | {"data": {"content.yaml": yaml.dump(config_map("page", {"v": "2"}))}}
    assert places(propose(sveltos, [holding(holder, profile, source)])) == ["Update page test"]


def test_a_selection_still_sees_what_comes_through_others(sveltos, nested):
    holder, profile, source = nested
    second = edited(profile, clusterSelector=on("prod"))
    second["metadata"]["name"] = "second"
    change = holding(holder, profile, second, source)
    for flags in (("-c", "prod"), ("-l", "env=prod"), ("-p", "second")):
        result = propose(sveltos, [change], "--only-proposed", *flags)
        assert actions(result) == ["Create page"], flags


def chain(depth):
    """A profile and its source, which deploy the same again."""
    name = f"level-{depth}"
    inner = chain(depth - 1) if depth else [config_map("page")]
    source = config_map(name, {"all.yaml": yaml.dump_all(inner)}, "addons")
    entry = pointer(source, namespace="addons", deploymentType="Local" if depth else "Remote")
    spec = {"clusterSelector": on("test"), "policyRefs": [entry]}
    return [{**ref(CONFIG, "ClusterProfile", name), "spec": spec}, source]


def test_local_deployments_nest_up_to_a_limit(fleet, clusters, sveltos):
    fleet.api.ensure_namespace("addons")
    assert "Create page" in actions(propose(sveltos, chain(3), "--only-proposed"))
    assert "more than 8 deep" in only_gap(propose(sveltos, chain(9)), "Unsupported")


def test_a_profile_deployed_to_another_cluster_is_not_followed(fleet, clusters, sveltos):
    fleet.deploy(fleet.profile("web", config_map("page"), clusterSelector=on("prod")), clusters[1])
    namesake = config_map("web", {"content.yaml": yaml.dump(config_map("other"))}, "addons")
    copier = fleet.profile("copier", config_map("kept"), clusterSelector=on("test"))
    fleet.deploy(copier, clusters[0])
    change = holding(copier.sources[0], config_map("kept"), namesake)
    assert places(propose(sveltos, [change])) == ["Create web test"]


def test_a_nested_source_cannot_print_a_secret(fleet, sveltos, nested):
    holder, profile, source = nested
    vault = fleet.api.apply(secret("vault", {"token": "canary-nested"}, "addons"))
    page = config_map("page", {"v": "TOKEN"})
    change = holding(holder, profile, source | {"data": {"content.yaml": yaml.dump(page)}})
    text = change["data"]["content.yaml"]
    change["data"]["content.yaml"] = text.replace(
        "TOKEN", '{{ (getResource "S").data.token | b64dec }}'
    )
    change["metadata"]["annotations"] = {"projectsveltos.io/template": "ok"}
    reads = [{"identifier": "S", "resource": pointer(vault, apiVersion="v1", namespace="addons")}]
    root = edited(fleet.api.get(ref(CONFIG, "ClusterProfile", "root")), templateResourceRefs=reads)
    result = propose(sveltos, [root, change], "--only-proposed", "--full")
    assert "--show-secrets" in only_gap(result, "Unsupported") and "canary" not in result.stdout
    assert only_gap(propose(sveltos, [root, change], "--show-secrets"), "Unsupported")
    shown = propose(sveltos, [root, change], "--show-secrets", "--allow-remote")
    assert "canary-nested" in shown.item("page")["diff"]


@pytest.fixture
def promotion(fleet, clusters):
    source = fleet.source("web", [config_map("page")])
    stages = [
        {"name": "test", "clusterSelector": on("test"), "trigger": {"manual": {}}},
        {"name": "prod", "clusterSelector": on("prod")},
    ]
    spec = {"profileSpec": {"policyRefs": [source.reference]}, "stages": stages}
    live = fleet.api.apply({**ref(CONFIG, "ClusterPromotion", "web"), "spec": spec})
    owner = pointer(live, apiVersion=CONFIG, uid=live["metadata"]["uid"])
    metadata = {"labels": {PROMOTION: "web"}, "ownerReferences": [owner]}
    for cluster in clusters:
        name, selector = f"web-{cluster.name}", on(cluster.name)
        stage = fleet.profile(name, source, metadata=metadata, clusterSelector=selector)
        fleet.deploy(stage, cluster)
    return edited(live)


def test_a_promotion(fleet, sveltos, promotion):
    def gate(file):
        return propose(sveltos, [file], "--only-proposed")

    assert gate(promotion).exit == 0
    grown = copy.deepcopy(promotion)
    more = fleet.source("more", [config_map("more")])
    grown["spec"]["profileSpec"]["policyRefs"].append(more.reference)
    result = gate(grown)
    assert places(result) == ["Create more prod", "Create more test"]
    assert "notes" not in result.item("more", cluster="fleet/test")
    (hold,) = result.item("more", cluster="fleet/prod")["notes"]
    assert "waits until test is deployed and approved" in hold
    shortened = edited(promotion, stages=promotion["spec"]["stages"][:1])
    assert places(gate(shortened)) == ["Delete page prod"]
    deleted = sveltos.json("diff", "--delete", "clusterpromotion/web")
    assert places(deleted) == ["Delete page prod", "Delete page test"]


def test_only_profiles_without_an_owner_are_preserved(fleet, sveltos, promotion):
    fleet.api.apply(edited(promotion, preserveClusterProfilesOnDelete=True))
    orphan = ref(CONFIG, "ClusterProfile", "web-prod")
    fleet.api.patch(orphan, {"metadata": {"ownerReferences": None}})
    result = sveltos.json("diff", "--delete", "clusterpromotion/web")
    assert places(result) == ["Delete page test"] and "--cascade=orphan" in notes(result)


@pytest.fixture
def trigger(fleet, clusters):
    """Its one profile has a plain source, and the copy of a source that is a template."""
    plain = fleet.source("plain", [config_map("plain")])
    made = fleet.source("sveltos-copy", [config_map("team")], "projectsveltos")
    template = config_map("per-team", {"a.yaml": "{{ .Resource }}"}, "addons")
    template["metadata"]["annotations"] = {"projectsveltos.io/instantiate": "ok"}
    fleet.api.apply(template)
    labels = {f"{TRIGGER}eventtriggername": "teams", f"{TRIGGER}clusterNamespace": "fleet"}
    fleet.deploy(fleet.profile("sveltos-x", made, plain, metadata={"labels": labels}), clusters[0])
    references = [plain.reference, pointer(template, namespace="addons", deploymentType="Remote")]
    spec = {"sourceClusterSelector": on("test"), "eventSourceName": "teams"}
    stored = spec | {"policyRefs": references, "tier": 100, "cloudEventAction": "Create"}
    fleet.api.apply({**ref(LIB, "EventTrigger", "teams"), "spec": stored})
    written = [{key: each[key] for key in ("kind", "namespace", "name")} for each in references]
    return {**ref(LIB, "EventTrigger", "teams"), "spec": spec | {"policyRefs": written}}, template


def test_an_event_trigger(fleet, sveltos, trigger):
    file, template = trigger
    plain, instantiated = file["spec"]["policyRefs"]

    def gate(**fields):
        return propose(sveltos, [edited(file, **fields)], "--only-proposed")

    assert gate().exit == 0
    more = fleet.source("more", [config_map("more")], "fleet")
    swapped = gate(policyRefs=[instantiated, pointer(more.object)])
    assert places(swapped) == ["Create more test", "Delete plain test"]
    patch = '[{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]'
    patched = gate(patches=[{"patch": patch, "target": {"kind": "ConfigMap"}}])
    assert places(patched) == ["Update plain test", "Update team test"]
    deleted = sveltos.json("diff", "--delete", "eventtrigger/teams")
    assert places(deleted) == ["Delete plain test", "Delete team test"]

    for fields, cause in (
        ({"policyRefs": [plain]}, "spec.policyRefs"),
        ({"policyRefs": [plain, instantiated, plain | {"name": "{{ .X }}"}]}, "spec.policyRefs"),
        ({"policyRefs": [plain, instantiated, instantiated | {"path": "x"}]}, "source per-team"),
        ({"sourceClusterSelector": on("prod")}, "spec.sourceClusterSelector"),
    ):
        assert cause in only_gap(gate(**fields), "Unsupported")
    template["data"]["b.yaml"] = "{{ .Cluster }}"
    assert "template of their events" in only_gap(propose(sveltos, [template]), "Unsupported")
    file["metadata"]["name"] = "new"
    assert "events bring" in only_gap(gate(), "Unsupported")


def test_a_triggers_chart_keeps_the_values_that_its_event_gave(fleet, clusters, sveltos, server):
    template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Values.team }}-%s'}}"
    for version in ("1", "2"):
        server.add_chart("app", f"{version}.0.0", {"templates/a.yaml": template % version})
    chart = {"repositoryURL": server.url, "repositoryName": "example", "chartName": "example/app"}
    chart |= {"chartVersion": "1.0.0", "releaseName": "app", "releaseNamespace": "shop"}
    labels = {f"{TRIGGER}eventtriggername": "teams"}
    made = [chart | {"values": "team: red"}]
    fleet.profile("x", metadata={"labels": labels}, clusterSelector=on("test"), helmCharts=made)
    chart["values"] = "team: {{ .Resource.metadata.name }}"
    live = fleet.api.apply({**ref(LIB, "EventTrigger", "teams"), "spec": {"helmCharts": [chart]}})
    bump = edited(live, helmCharts=[chart | {"chartVersion": "2.0.0"}])
    assert "Create red-2" in actions(propose(sveltos, [bump], "--only-proposed"))
    other = edited(live, helmCharts=[chart | {"values": "team: {{ .Resource.kind }}"}])
    assert "spec.helmCharts" in only_gap(propose(sveltos, [other]), "Unsupported")


def test_a_classifier_is_not_passed_unseen(fleet, clusters, sveltos):
    spec = {"classifierLabels": [{"key": "env", "value": "prod"}]}
    live = fleet.api.apply({**ref(LIB, "Classifier", "env"), "spec": spec})
    assert propose(sveltos, [relabelled(live, team="a")], "--only-proposed").exit == 0
    result = sveltos.json("diff", "--delete", "classifier/env")
    assert "labels clusters" in only_gap(result, "Unsupported")
