"""Previews of Karmada's templates and policies, from snapshots."""

import re

import pytest
import yaml

from support.api import b64, ref
from support.objects import config_map, deployment, secret
from support.propagation import MEMBERS, Plane, on, override, policy
from support.proposals import changed_lines, propose, topic

WEB = deployment("web")
NEWER = deployment("web", image="web:2")
FLAGS = config_map("flags")
USER = deployment("web")
USER["spec"]["template"]["spec"]["volumes"] = [{"name": "v", "configMap": {"name": "flags"}}]
BOTH = {"one": 2, "two": 2}
EVEN = {"one": 1, "two": 1}
WEIGHTED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
DYNAMIC = {"replicaScheduling": WEIGHTED | {"weightPreference": {"dynamicWeight": "Available"}}}
IMAGE = "/spec/template/spec/containers/0/image"


@pytest.fixture
def plane():
    return Plane()


@pytest.fixture
def diff(offline, plane, tmp_path):
    def run(*words, objects=()):
        words += ("--from", plane.save(tmp_path / "saved"))
        return propose(offline, objects, *words) if objects else offline.json("diff", *words)

    return run


@pytest.fixture
def preview(diff):
    return lambda objects, *words: diff("--only-proposed", *words, objects=objects)


def changes(result, gaps=0):
    """Each item as "ACTION NAME MEMBER", with "held" after one that is."""
    assert len(result.gaps) == gaps, result.stdout
    return sorted(
        f"{item['action']} {item['object']['name']} {item['cluster']}"
        + " held" * item.get("held", False)
        for item in result.items
    )


def notes(result):
    return "\n".join(note["message"] for note in result.report["notes"])


def test_without_files_it_shows_the_works_that_are_behind(plane, diff, preview):
    plane.propagate(FLAGS, policy(FLAGS, on("one", "two")), {"one": 0, "two": 0})
    assert diff().exit == 0 and diff().report["summary"]["objects"] == 2

    plane.works["flags", "two"]["spec"]["workload"]["manifests"][0]["data"]["key"] = "old"
    (item,) = diff().items
    assert (item["cluster"], item["clusterType"]) == ("two", "Karmada")
    assert item["profile"] == "PropagationPolicy/shop/flags"
    assert changed_lines(item) == ["-key: old", "+key: value"]
    assert preview([FLAGS, policy(FLAGS, on("one", "two"))]).exit == 0


def test_a_default_that_the_server_left_out_is_not_added(plane, preview):
    def alias(host):
        spec = {"type": "ExternalName", "externalName": host, "sessionAffinity": "None"}
        return {**ref("v1", "Service", "db", "shop"), "spec": spec}

    plane.propagate(alias("a.test"), policy(alias(""), on("one")), {"one": 0})
    (item,) = preview([alias("b.test")]).items
    assert changed_lines(item) == ["-externalName: a.test", "+externalName: b.test"]


def test_members_gain_and_lose_and_count_for_the_limits(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one", "two")), BOTH)
    moved = [policy(WEB, on("two", "three"))]
    assert changes(preview(moved)) == ["Create web three", "Delete web one"]
    assert changes(preview(moved, "-c", "one")) == ["Delete web one"]
    assert len(preview(moved, "propagationpolicy/web").items) == 2
    assert preview(moved, "--fail-on", "Error").exit == 0
    result = preview(moved, "--fail-on", "Error", "--max-clusters", "1", "--protect", "deploy")
    assert result.exit == 1
    assert [limit["flag"] for limit in result.report["limits"]] == ["max-clusters", "protect"]


def test_static_weights_divide_the_replicas(plane, preview):
    plane.propagate(deployment("web", replicas=4), policy(WEB, on("one")), {"one": 4})
    weights = [
        {"targetCluster": {"clusterNames": [member]}, "weight": weight}
        for member, weight in (("one", 1), ("two", 3))
    ]
    scheduling = {"weightPreference": {"staticWeightList": weights}}
    result = preview([policy(WEB, {"replicaScheduling": scheduling})], "--full")
    assert changed_lines(result.item("web", cluster="one")) == ["-replicas: 4", "+replicas: 1"]
    assert "+replicas: 3" in changed_lines(result.item("web", cluster="two"))


def test_what_capacity_decides_is_not_guessed(plane, preview):
    plane.propagate(WEB, policy(WEB, DYNAMIC), EVEN)
    assert changes(preview([NEWER])) == ["Update web one", "Update web two"]

    grown = preview([deployment("web", replicas=5)])
    assert changes(grown) == ["Update web one", "Update web two"] and grown.exit == 1
    assert "+replicas: (unknown)" in changed_lines(grown.items[0])
    assert "three may or may not get it" in notes(grown)
    assert len(grown.report["reached"]) == 3

    new = [deployment("api"), policy(deployment("api"), DYNAMIC)]
    assert changes(preview(new), gaps=1) == []
    assert preview(new, "--fail-on", "Delete").exit == 0

    narrowed = preview([policy(WEB, {"spreadConstraints": [{"maxGroups": 1}]})], "--fail-on=Delete")
    assert narrowed.exit == 2 and "one, two may or may not lose it" in narrowed.gaps[0]["message"]


def test_a_member_without_replicas_may_lose_it_on_the_way_up(plane, preview):
    plane.propagate(deployment("web", replicas=0), policy(WEB, DYNAMIC), dict.fromkeys(MEMBERS, 0))
    result = preview([deployment("web", replicas=1)], "--fail-on=Delete")
    assert result.exit == 2 and "may or may not lose it" in result.gaps[0]["message"]


def test_an_override_that_renames_makes_a_second_object(plane, diff, preview):
    binding = plane.propagate(FLAGS, policy(FLAGS, on("one")), {"one": 0})
    renaming = override(FLAGS, "one", "replace", "/metadata/name", "other")
    result = preview([renaming])
    assert changes(result) == ["Create flags one"]
    assert "ConfigMap shop/flags stays beside it" in result.items[0]["notes"][0]

    plane.add(renaming)
    plane.dispatch(config_map("other"), "one", 0, binding)
    plane.works["other", "one"]["metadata"]["creationTimestamp"] = "2030-01-01T00:00:00Z"
    plane.objects.reverse()
    assert diff().exit == 0


def test_a_template_that_fits_nowhere_is_an_error_and_is_lost(plane, preview):
    plane.members["three"]["spec"] = {"taints": [{"key": "repair", "effect": "NoSchedule"}]}
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    result = preview([policy(WEB, on("three"))])
    assert changes(result) == ["Delete web one", "Error web management"]
    assert "three has the taint repair" in result.item("web", action="Error")["message"]


def test_a_deleted_policy_deletes_nothing_but_passes_its_templates_on(plane, diff, preview):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    deletion = "--delete=propagationpolicy/shop/web"
    assert changes(diff(deletion)) == []
    assert "loses Deployment shop/web, which no other" in topic(diff(deletion), "Setting")[0]
    assert changes(preview([NEWER], deletion)) == ["Update web one held"]

    heir = policy(WEB, on("two"), name="heir", priority=9)
    assert changes(preview([heir])) == []
    result = preview([heir], deletion)
    assert changes(result) == ["Create web two", "Delete web one"]
    assert topic(result, "Setting") == [
        "PropagationPolicy/shop/heir gains Deployment shop/web from PropagationPolicy/shop/web"
    ]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"activationPreference": "Lazy"}, "is Lazy"),
        ({"dependentOverrides": ["absent"]}, "waits for the override policy absent"),
        ({"name": "rival", "priority": 1, "preemption": "Always"}, "PolicyPreemption"),
    ],
)
def test_what_has_to_wait_is_held(plane, preview, spec, cause):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    result = preview([policy(WEB, on("two"), **spec)])
    assert changes(result) == ["Create web two held", "Delete web one held"]
    assert cause in result.items[0]["notes"][0]


def test_a_relabelled_template_leaves_an_edited_policy_only_if_it_comes_first(plane, preview):
    def labelled(tier):
        return {**WEB, "metadata": {**WEB["metadata"], "labels": {"tier": tier}}}

    def gold(*members):
        selector = {"apiVersion": "apps/v1", "kind": "Deployment"}
        selector["labelSelector"] = {"matchLabels": {"tier": "gold"}}
        return policy(WEB, on(*members), resourceSelectors=[selector])

    plane.propagate(labelled("gold"), gold("one"), {"one": 2})
    plane.add(policy(WEB, on("two"), name="rest"))
    result = preview([labelled("tin"), gold("one", "three")])
    assert changes(result) == ["Create web three", "Create web two held", "Delete web one held"]
    assert "applied after the template" in result.item("web", cluster="one")["notes"][0]


def test_an_edit_of_the_template_brings_what_a_lazy_policy_held_back(plane, diff, preview):
    plane.propagate(WEB, policy(WEB, on("one"), activationPreference="Lazy"), {"one": 2})
    (stored,) = (obj for obj in plane.objects if obj["kind"] == "PropagationPolicy")
    stored["spec"]["placement"] = on("two")
    assert changes(diff()) == ["Create web two held", "Delete web one held"]
    assert changes(preview([NEWER])) == ["Create web two", "Delete web one"]


def test_suspension_holds_back_and_resuming_is_a_change(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one"), suspension={"dispatching": True}), {"one": 2})
    assert changes(preview([NEWER])) == ["Update web one held"]
    (item,) = preview([policy(WEB, on("one"))]).items
    assert item["action"] == "Update" and "dispatch resumes" in item["notes"][0]


def test_a_preserved_copy_is_not_deleted(plane, preview):
    kept = {"preserveResourcesOnDeletion": True}
    plane.propagate(WEB, policy(WEB, on("one", "two"), **kept), BOTH)
    result = preview([policy(WEB, on("one"), **kept)])
    assert changes(result) == [] and "it stays in two" in notes(result)
    assert changes(preview([policy(WEB, on("one"))])) == ["Delete web two"]


def refuse(work):
    """As Karmada does where the member has an object of that name, and not from Karmada."""
    message = "already exists in the cluster, Karmada will not manage this resource"
    work["status"]["conditions"][0] |= {"status": "False", "message": message}


def test_a_members_own_object_is_left_alone_until_it_is_taken_over(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one", "two")), BOTH)
    refuse(plane.works["web", "two"])
    assert changes(preview([NEWER])) == ["Update web one", "Update web two held"]
    dropped = preview([policy(WEB, on("one"))])
    assert changes(dropped) == [] and "it stays in two, as Karmada never" in notes(dropped)

    annotated = deployment("web")
    annotated["metadata"]["annotations"] = {"work.karmada.io/conflict-resolution": "overwrite"}
    forcing = policy(WEB, on("one", "two"), conflictResolution="Overwrite")
    for edit in (forcing, annotated):
        result = preview([edit])
        assert changes(result) == ["Update web two"] and "takes over" in result.items[0]["notes"][0]
    annotated["metadata"]["annotations"]["work.karmada.io/conflict-resolution"] = "abort"
    assert changes(preview([forcing, annotated])) == []


def test_a_dependency_is_taken_over_with_its_workload(plane, preview):
    plane.propagate(USER, policy(WEB, on("one"), propagateDeps=True), {"one": 2})
    plane.propagate(FLAGS, None, {"one": 0}, requiredBy=[{"clusters": [{"name": "one"}]}])
    refuse(plane.works["flags", "one"])
    forcing = policy(WEB, on("one"), propagateDeps=True, conflictResolution="Overwrite")
    assert changes(preview([forcing])) == ["Update flags one"]


def test_it_says_why_an_edit_does_less_than_it_asks(plane, preview):
    plane.members["three"]["spec"] = {"taints": [{"key": "repair", "effect": "NoSchedule"}]}
    plane.propagate(WEB, policy(WEB, on("one", "two") | {"replicaScheduling": WEIGHTED}), EVEN)

    def said(edit):
        result = preview([edit])
        assert result.exit == 0
        return notes(result)

    wider = on(*MEMBERS) | {"replicaScheduling": WEIGHTED}
    assert "leaves out a member: three has the taint repair" in said(policy(WEB, wider))
    assert "moves no replica of Deployment shop/web" in said(policy(WEB, DYNAMIC))
    assert "names tow, but Karmada has no such" in said(override(WEB, "tow", "add", IMAGE, "x"))
    rival = said(policy(WEB, on("two"), name="rival", priority=9))
    assert "does not gain Deployment shop/web (of PropagationPolicy/shop/web)" in rival
    assert "no bearing" not in rival


def test_an_evicted_copy_stays_as_it_is_until_its_template_goes(plane, diff, preview):
    tasks = [{"fromCluster": "two", "purgeMode": "Never"}]
    by = policy(WEB, on("one", "two"))
    binding = plane.propagate(WEB, by, {"one": 2}, gracefulEvictionTasks=tasks)
    plane.dispatch(WEB, "two", 2, binding)
    assert changes(preview([NEWER])) == ["Update web one"]
    assert changes(preview([policy(WEB, on("two"))])) == ["Delete web one", "Error web management"]
    assert changes(diff("--delete=deploy/shop/web")) == ["Delete web one", "Delete web two"]


def test_resuming_creates_what_was_never_dispatched(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one"), suspension={"dispatching": True}), {"one": 2})
    del plane.works["web", "one"]["status"]
    assert changes(preview([policy(WEB, on("one"))])) == ["Create web one"]


@pytest.mark.parametrize("output", ["wide", "markdown", "github"])
def test_each_format_names_the_overrides(plane, offline, tmp_path, output):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    words = ("diff", "-f", "-", "--from", plane.save(tmp_path / "saved"), "-o", output)
    edit = yaml.dump(override(WEB, "one", "replace", IMAGE, "mirror:1"))
    assert "overridden by OverridePolicy/shop/local" in offline(*words, stdin=edit).stdout


def test_the_table_calls_a_policy_a_policy(plane, offline, tmp_path):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    words = ("diff", "-f", "-", "--from", plane.save(tmp_path / "saved"), "--stat")
    assert offline(*words, stdin=yaml.dump(NEWER)).stdout.split()[3] == "POLICY"


def test_dependencies_follow_their_workload(plane, diff, preview):
    plane.propagate(USER, policy(WEB, on("one"), propagateDeps=True), {"one": 2})
    plane.propagate(FLAGS, None, {"one": 0}, requiredBy=[{"clusters": [{"name": "one"}]}])
    assert diff().exit == 0

    moved = preview([policy(WEB, on("two"), propagateDeps=True)], "configmap/flags")
    assert changes(moved) == ["Create flags two", "Delete flags one"]
    assert moved.items[0]["notes"] == ["a dependency of Deployment shop/web"]
    assert changes(preview([policy(WEB, on("one"))])) == ["Delete flags one"]
    assert changes(diff("--delete=deploy/shop/web")) == ["Delete flags one", "Delete web one"]


def test_overrides_change_one_member_or_fail_there(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one", "two")), BOTH)
    (item,) = preview([override(WEB, "two", "replace", IMAGE, "mirror:1")]).items
    assert item["cluster"] == "two" and item["overrides"] == ["OverridePolicy/shop/local"]
    assert "+- image: mirror:1" in changed_lines(item)

    immutable = override(WEB, "two", "add", "/spec/selector/matchLabels/x", "y")
    assert changes(preview([immutable])) == ["Error web two"]
    broken = override(WEB, "two", "replace", "/spec/paused", True)
    assert changes(preview([broken, NEWER])) == ["Error web two", "Update web one"]

    plane.add(broken)
    result = preview([NEWER])
    assert changes(result, gaps=1) == ["Update web one"]
    assert "fails without the proposal too" in result.gaps[0]["message"]
    assert result.gaps[0]["reason"] == "RenderFailed"
    assert changes(preview([policy(WEB, on(*MEMBERS))])) == ["Create web three"]


@pytest.mark.parametrize("output", ["json", "wide", "markdown", "github"])
def test_no_output_depends_on_what_goes_into_a_secret(offline, tmp_path, output):
    def run(word, *words):
        plane, key = Plane(), secret("key", {"token": f"{word}-stored"})
        plane.propagate(key, policy(key, on("one", "two")), {"one": 0, "two": 0})
        files = [secret("key", {"token": f"{word}-edited"}), policy(key, on(*MEMBERS))]
        files.append(override(key, "two", "add", "/data/extra", b64(f"{word}-overridden")))
        words += ("--from", plane.save(tmp_path / "saved"), "--full", "-o", output)
        text = offline("diff", "-f", "-", *words, stdin=yaml.dump_all(files)).stdout
        return re.sub(r"\d\d:\d\d:\d\dZ", "", text)

    assert run("hunter2") == run("swordfish") and "key" in run("hunter2")
    assert output == "github" or b64("hunter2-overridden") in run("hunter2", "--show-secrets")


def test_a_secret_within_another_object_is_masked_too(plane, preview):
    def holder(token):
        return config_map("flags", {"all.yaml": yaml.dump(secret("key", {"token": token}))})

    plane.propagate(holder("x"), policy(FLAGS, on("one")), {"one": 0})
    (item,) = preview([holder("y")]).items
    assert b64("y") not in item["diff"] and "only its keys" in item["notes"][0]


def test_a_claim_may_grow(plane, preview):
    def claim(size):
        spec = {"resources": {"requests": {"storage": size}}}
        return {**ref("v1", "PersistentVolumeClaim", "data", "shop"), "spec": spec}

    plane.propagate(claim("1Gi"), policy(claim(""), on("one")), {"one": 0})
    assert changes(preview([claim("2Gi")])) == ["Update data one"]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"placement": on("one") | {"clusterAffinities": [{"affinityName": "a"}]}}, "either"),
        ({"resourceSelectors": [{"kind": "Service", "namespace": "bank"}]}, "own namespace"),
        ({"placement": {"spreadConstraints": [{"spreadByField": "region"}]}}, "by cluster"),
        ({"failover": {"application": {}}}, "needs propagateDeps"),
        ({"schedulerName": "mine"}, "cannot be changed"),
    ],
)
def test_what_the_webhook_refuses_is_an_error(plane, preview, edit, said):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    edited = policy(WEB, on("two"))
    edited["spec"] |= edit
    (item,) = preview([edited]).items
    assert (item["action"], item["cluster"]) == ("Error", "management") and said in item["message"]


def test_an_interpreted_kind_is_divided_only_where_its_works_show_how(plane, preview):
    def widget(name, **spec):
        return {**ref("example.com/v1", "Widget", name, "shop"), "spec": spec}

    script = ref("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization", "widgets")
    target = {"apiVersion": "example.com/v1", "kind": "Widget"}
    plane.add({**script, "spec": {"target": target, "customizations": {"replicaResource": {}}}})
    even = on("one", "two") | {"replicaScheduling": WEIGHTED}
    plain, odd = widget("plain", replicas=2), widget("odd", size=2)
    plane.propagate(plain, policy(plain, even), EVEN)
    plane.propagate(odd, policy(odd, even), {"one": 0, "two": 0})

    result = preview([widget("plain", replicas=4)])
    assert changed_lines(result.item("plain", cluster="one")) == ["-replicas: 1", "+replicas: 2"]
    result = preview([widget("odd", size=4)])
    assert not result.items and "an interpreter may divide" in result.gaps[0]["message"]


def test_a_namespace_goes_everywhere_and_takes_its_templates_along(plane, diff, preview):
    shop = plane.add(ref("v1", "Namespace", "shop"))
    for member in MEMBERS:
        plane.dispatch(shop, member, 0, None)
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    assert changes(preview([ref("v1", "Namespace", "bank")], "-c", "two")) == ["Create bank two"]
    deletion = ("--delete=namespace/shop", "-c", "one")
    assert changes(diff(*deletion)) == ["Delete shop one", "Delete web one"]
    assert "--protect cannot tell" in diff(*deletion, "--protect=pvc").gaps[0]["message"]


def test_an_encrypted_secret_is_a_gap_if_it_is_propagated(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    sealed = {**secret("key", {"token": "ENC[...]"}), "sops": {"mac": "ENC[...]"}}
    assert preview([sealed]).exit == 0
    plane.add(policy(sealed, on("one")))
    (gap,) = preview([sealed]).gaps
    assert "encrypted with SOPS" in gap["message"]


def test_other_kinds_of_karmada_are_a_gap(plane, preview):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    relabelled = ref("cluster.karmada.io/v1alpha1", "Cluster", "one")
    relabelled["metadata"]["labels"] = {"env": "prod"}
    assert [gap["reason"] for gap in preview([relabelled]).gaps] == ["Unsupported"]


def test_a_pull_request_is_compared_with_its_base(plane, offline, home, tmp_path):
    plane.propagate(WEB, policy(WEB, on("one")), {"one": 2})
    plane.propagate(FLAGS, policy(FLAGS, on("one")), {"one": 0})
    (home / "base.yaml").write_text(yaml.dump_all([policy(WEB, on("one")), WEB, FLAGS]))
    moved = policy(WEB, on("one", "two"))
    del moved["metadata"]["namespace"]
    (home / "new.yaml").write_text(yaml.dump_all([moved, WEB]))
    words = ("diff", "-f", "new.yaml", "--base", "base.yaml", "-n", "shop")
    words += ("--from", plane.save(tmp_path / "saved"))
    result = offline.json(*words)
    assert changes(result) == ["Create web two", "Delete flags one"]
    assert result.item("web")["location"] == {"file": "new.yaml", "line": 1}
    assert "Fails on 1 delete, 1 create" in offline(*words, "-o", "markdown").stdout
    assert "::notice file=new.yaml,line=1" in offline(*words, "-o", "github").stdout
