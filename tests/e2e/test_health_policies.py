"""`health` on Karmada's policies, overrides and custom resources. Each case is a snapshot."""

import json

import pytest

from support.api import ref
from support.control_plane import LATELY, LONG_AGO, NOW, SETTLED, ControlPlane, replace, wrote
from support.objects import config_map, deployment, secret

HISTORY = "/spec/revisionHistoryLimit"
JUST_NOW = NOW - 0.25
WIDGET = ref("example.com/v1", "Widget", "web", "shop") | {"spec": {"size": 1}}
CASES = {}


def case(expected, says="", arguments="", template=None):
    """`expected` is the verdict and the reason. The item `says` something, anywhere."""

    def register(edit):
        CASES[edit.__name__] = (edit, expected, says, arguments, template)
        return edit

    return register


def with_history():
    template = deployment("web")
    template["spec"]["revisionHistoryLimit"] = 10
    return template


def health(offline, plane, *arguments):
    return offline.json("health", "--from", plane.save(offline.home / "saved"), *arguments)


def widen(plane, minute=LATELY):
    wrote(plane.policy, minute)["spec"]["placement"]["clusterAffinity"]["clusterNames"] += ["spare"]


def lazily(plane):
    plane.policy["spec"]["activationPreference"] = "Lazy"
    widen(plane, LONG_AGO)


@case("Healthy", "every target")
def differs_in_nothing_that_a_binding_follows(plane):
    plane.policy["spec"]["priority"] = 5
    del plane.binding["spec"]["conflictResolution"]


@case("Healthy", "every target")
def both_are_from_before_karmada_had_these_defaults(plane):
    for obj in (plane.policy, plane.binding):
        obj["spec"]["placement"]["replicaScheduling"] = {"replicaSchedulingType": "Divided"}
        obj["spec"]["placement"]["spreadConstraints"] = [{"maxGroups": 2}]


def rival(plane, minute):
    policy = plane.add(
        wrote(ref(plane.policy["apiVersion"], "PropagationPolicy", "new", "shop"), minute)
    )
    policy["spec"] = {"resourceSelectors": [plane.selector], "priority": 1, "preemption": "Always"}


@case("Progressing PolicyPending", "shop/new is about to take it over")
def preempted_just_now(plane):
    rival(plane, JUST_NOW)


@case("Healthy", "PolicyPreemption")
def not_preempted_since_the_feature_is_off(plane):
    rival(plane, LONG_AGO)


@case("Progressing PolicyPending", "the placement of PropagationPolicy shop/web")
def placement_edited(plane):
    widen(plane)


@case("Unhealthy PolicyPending", "stuck")
def placement_edited_long_ago(plane):
    widen(plane, LONG_AGO)


@case("Progressing PolicyPending", "placement")
def placement_removed_which_leaves_no_time(plane):
    plane.policy["spec"]["placement"] = {}


@case("Progressing PolicyPending", "placement", "-c spare")
def member_about_to_get_it(plane):
    widen(plane)


@case("Progressing PolicyPending", "suspension")
def suspension_edited(plane):
    wrote(plane.policy, LATELY)["spec"]["suspension"] = {"dispatching": True}


@case("Blocked OverrideMissing", "the override tune")
def policy_awaits_an_override(plane):
    widen(plane)
    plane.policy["spec"]["dependentOverrides"] = ["tune"]


@case("Healthy", "Lazy activation")
def lazy_policy_edited(plane):
    lazily(plane)


@case("Suspended LazyActivation", "next edit of the template", "pp/web")
def lazy_policy_edited_and_named(plane):
    lazily(plane)


@case("Progressing Outdated", "generation 2")
def lazy_policy_and_an_edited_template(plane):
    lazily(plane)
    wrote(plane.template, LATELY)["metadata"]["generation"] += 1


@case("Suspended NoPolicy", '"applied": true')
def policy_deleted(plane):
    plane.release()


@case("Suspended NoPolicy", '"applied": false')
def policy_deleted_and_template_edited(plane):
    plane.release()
    wrote(plane.template, LONG_AGO)["metadata"]["generation"] += 1


@case("Suspended NoPolicy", "PropagationPolicy shop/web, is gone", "pp/web")
def policy_gone_while_the_controller_is_down(plane):
    plane.objects.remove(plane.policy)


@case("Suspended NoPolicy", "shop/web, no longer selects it")
def policy_selects_something_else(plane):
    plane.policy["spec"]["resourceSelectors"][0]["name"] = "api"


@case("Healthy", "still delivered as a dependency")
def policy_of_a_dependency_deleted(plane):
    plane.release()
    plane.binding["spec"]["requiredBy"] = [{"name": "api", "clusters": [{"name": "one"}]}]


def unbind(plane):
    for obj in (plane.binding, *plane.works.values()):
        plane.objects.remove(obj)
    wrote(plane.template, LATELY)["metadata"]["annotations"] = {}


@case("Progressing NotBound", "has made no binding", "-n shop")
def selected_and_not_bound(plane):
    unbind(plane)


@case("Progressing NotBound", "has made no binding", "deployment/web")
def selected_and_not_bound_and_named(plane):
    unbind(plane)


@case("Suspended LazyActivation", "has made no binding", "propagationpolicy/web")
def selected_lazily_and_not_bound(plane):
    unbind(plane)
    wrote(plane.policy, JUST_NOW)["spec"]["activationPreference"] = "Lazy"


@case("Progressing NotBound", "has made no binding", "-n shop")
def made_under_a_lazy_policy(plane):
    unbind(plane)
    lazily(plane)


@case("Progressing NotBound", "events --for secret/web", template=secret("web", {"token": "t"}))
def secret_not_bound_whose_description_may_print_a_token(plane):
    unbind(plane)


def label(plane, minute=LATELY):
    wrote(plane.template, minute, part="metadata")["metadata"]["labels"]["tier"] = "gold"


@case("Progressing Outdated", "labels or annotations")
def labelled_which_raises_no_generation(plane):
    label(plane)


@case("Progressing Outdated", "labels or annotations", template=config_map("web"))
def annotated(plane):
    wrote(plane.template, LATELY, part="metadata")["metadata"]["annotations"]["owner"] = "shop"


@case("Healthy", "every target")
def labelled_and_delivered_with_more(plane):
    label(plane, LONG_AGO)
    for member, work in plane.works.items():
        plane.manifest(member)["metadata"]["labels"] |= {"tier": "gold", "by-webhook": "yes"}
        wrote(work, LONG_AGO)


@case("Healthy", "every target", "-c two")
def labelled_where_an_override_has_the_last_word(plane):
    mark = {"labelsOverrider": [{"operator": "add", "value": {"tier": "silver"}}]}
    plane.override(mark)
    plane.record(mark)
    plane.manifest("two")["metadata"]["labels"]["tier"] = "silver"
    label(plane, LONG_AGO)


@case("Progressing Outdated", "still suspended", template=config_map("web"))
def resumed_and_work_still_suspended(plane):
    plane.works["two"]["spec"]["suspendDispatching"] = True


@case("Progressing Outdated", "still suspended", template=config_map("web"))
def resumed_and_work_not_taken_up(plane):
    plane.works["two"]["status"] = {"conditions": [{"type": "Dispatching", "status": "False"}]}


def park(plane):
    plane.binding["spec"] |= {"replicas": 0, "replicaRequirements": {}, "clusters": []}
    plane.binding["status"]["aggregatedStatus"] = []
    for work in plane.works.values():
        plane.objects.remove(work)


@case("Healthy", "scaled to zero", template=deployment("web", replicas=0))
def scaled_to_zero(plane):
    park(plane)


@case("Progressing Outdated", "has been scaled to 2")
def scaled_up_from_zero_which_leaves_no_time(plane):
    park(plane)


@case("Progressing Outdated", "has been edited", template=WIDGET)
def custom_kind_edited_at_zero(plane):
    park(plane)
    wrote(plane.template, LATELY)


def workload(kind):
    return deployment("web") | {"kind": kind}


@case("Unhealthy WorkloadUnhealthy", "only 1 of 3", template=workload("DaemonSet"))
def daemon_set_misses_nodes(plane):
    counts = {"desiredNumberScheduled": 3, "updatedNumberScheduled": 1, "numberAvailable": 1}
    plane.report("one", counts)


@case("Unhealthy WorkloadUnhealthy", "only 1 of 3", template=workload("StatefulSet"))
def stateful_set_has_old_pods_unready(plane):
    plane.report("one", {"replicas": 3, "readyReplicas": 1})


@case("Progressing Outdated", "status is from before")
def new_share_in_the_second_of_the_last_status(plane):
    counts = dict.fromkeys(("replicas", "updatedReplicas", "availableReplicas"), 1)
    plane.report("one", {"generation": 1, "resourceTemplateGeneration": 2, **counts})
    wrote(wrote(plane.works["one"], JUST_NOW), JUST_NOW, part="status")


@case("Progressing Outdated", "its share is now 3")
def rescheduled_and_not_dispatched(plane):
    wrote(plane.binding, LATELY)["spec"]["clusters"][0]["replicas"] = 3


@case("Progressing Outdated", "status is from before")
def work_changed_and_member_yet_to_answer(plane):
    plane.report("one", {"generation": 1, "resourceTemplateGeneration": 2})
    wrote(plane.works["one"], JUST_NOW)


@case("Healthy")
def work_changed_and_member_had_nothing_to_say(plane):
    plane.report("one", {"generation": 1, "resourceTemplateGeneration": 2})
    wrote(plane.works["one"], LONG_AGO)


def overridden(plane, kind="OverridePolicy"):
    plane.record(replace(HISTORY, 3), kind)
    plane.manifest("two")["spec"]["revisionHistoryLimit"] = 3


@case("Healthy", template=with_history())
def override_arrived(plane):
    overridden(plane)
    plane.override(replace(HISTORY, 3))


@case("Progressing OverridePending", "two: a change of OverridePolicy", "op/tune", with_history())
def override_added(plane):
    plane.override(replace(HISTORY, 3), LATELY)


@case("Unhealthy OverridePending", "ClusterOverridePolicy tune", "cop/tune", with_history())
def cluster_wide_override_edited_long_ago(plane):
    overridden(plane, "ClusterOverridePolicy")
    plane.override(replace(HISTORY, 4), LONG_AGO, "ClusterOverridePolicy")


@case("Progressing OverridePending", "shop/tune", "overridepolicy/tune", with_history())
def override_deleted(plane):
    overridden(plane)


@case("Healthy", template=with_history())
def override_deleted_and_only_its_record_left(plane):
    plane.record(replace(HISTORY, 3))


@case("Progressing OverrideFailing", "/spec/absent")
def override_cannot_be_applied(plane):
    plane.override(replace("/spec/absent", 1), LATELY)


@case("Healthy", "an edit of the Cluster two", template=with_history())
def member_relabelled_which_karmada_ignores(plane):
    plane.override(replace(HISTORY, 3))
    wrote(plane.members["two"], LONG_AGO, part="metadata")


@case("Healthy", "up to date with OverridePolicy shop/tune", template=with_history())
def override_masked_in_the_snapshot(plane):
    overridden(plane)
    plane.override(replace(HISTORY, "***"))


@case("Healthy", template=with_history())
def override_selects_by_a_label_that_another_adds(plane):
    mark = {"labelsOverrider": [{"operator": "add", "value": {"marked": "yes"}}]}
    plane.override(mark, kind="ClusterOverridePolicy")
    plane.record(mark, "ClusterOverridePolicy")
    plane.manifest("two")["metadata"]["labels"]["marked"] = "yes"
    overridden(plane)
    (selector,) = plane.override(replace(HISTORY, 3))["spec"]["resourceSelectors"]
    selector |= {"name": "", "labelSelector": {"matchLabels": {"marked": "yes"}}}


@case("Healthy", "up to date with", template=WIDGET)
def record_left_where_only_an_interpreter_knows_the_replicas(plane):
    plane.record(replace("/spec/colour", "red"))
    plane.binding["spec"]["replicas"] = 1
    plane.manifest("two")["spec"]["size"] = 0


@case("Progressing OverridePending", "shop/tune", template=WIDGET)
def override_just_withdrawn_where_the_manifest_cannot_tell(plane):
    record_left_where_only_an_interpreter_knows_the_replicas(plane)
    (rule,) = plane.override(replace("/spec/colour", "red"), JUST_NOW)["spec"]["overrideRules"]
    rule["targetCluster"] = {"clusterNames": ["spare"]}


def override_data(plane):
    plane.override(replace("/data/zone", "b"))
    plane.record(replace("/data/zone", "b"))
    plane.manifest("two")["data"]["zone"] = "b"


@case("Healthy", "every target", "-c two", config_map("web", {"zone": "a", "key": "old"}))
def overridden_config_map(plane):
    override_data(plane)


@case("Progressing Outdated", "differs", "-c two", config_map("web", {"zone": "a", "key": "old"}))
def overridden_config_map_edited(plane):
    override_data(plane)
    wrote(plane.template, LATELY)["data"]["key"] = "new"


def creating(plane, minute):
    ready = {"type": "Ready", "status": "False", "reason": "Creating"}
    plane.report("two", {"conditions": [ready]})
    wrote(plane.works["two"], minute, part="status")


@case("Progressing WorkloadProgressing", "Creating", template=WIDGET)
def custom_resource_at_work(plane):
    creating(plane, LATELY)


@case("Unhealthy WorkloadProgressing", "stuck", template=WIDGET)
def custom_resource_stuck(plane):
    creating(plane, LONG_AGO)


@case("Healthy", template=WIDGET)
def custom_resource_counts_its_own_generations(plane):
    ready = {"type": "Ready", "status": "True", "observedGeneration": 1}
    plane.report("two", {"observedGeneration": 1, "conditions": [ready]})


@pytest.mark.parametrize("name", CASES)
def test_verdict(offline, name):
    edit, expected, says, arguments, template = CASES[name]
    plane = ControlPlane(template)
    edit(plane)
    result = health(offline, plane, *arguments.split())
    (item,) = result.items
    assert f"{item['verdict']} {item.get('reason', '')}".strip() == expected
    assert says in json.dumps(item) and not result.gaps
    assert result.exit == (expected != "Healthy")
    assert "unchecked" not in item or "up to date with" in says
    assert all(cause["next"] and cause["command"] for cause in item.get("causes", []))


def test_a_policy_selects_its_bindings_and_their_dependencies(offline):
    plane = ControlPlane()
    for name, dependent in (("env", "web-deployment"), ("other", "api-deployment")):
        part = ControlPlane(config_map(name))
        needed = {"namespace": "shop", "name": dependent, "clusters": [{"name": "one"}]}
        part.binding["spec"] = {"resource": part.selector, "requiredBy": [needed]}
        part.binding["metadata"]["annotations"] = part.template["metadata"]["annotations"] = {}
        plane.objects += [part.template, part.binding, *part.works.values()]
    assert len(health(offline, plane).items) == 3
    for word in ("pp/web", "propagationpolicies.policy.karmada.io/web"):
        items = health(offline, plane, word).items
        assert [item["template"]["name"] for item in items] == ["env", "web"]
    for word in ("pp/absent", "cpp/web", "op/web"):
        result = offline("health", "--from", "saved", word)
        assert (result.exit, result.stdout) == (2, "") and word in result.stderr


@pytest.mark.parametrize("words", [[], ["configmap/env"]])
def test_a_dependency_rests_with_what_is_scaled_to_zero(offline, words):
    plane = ControlPlane(deployment("web", replicas=0))
    park(plane)
    part = ControlPlane(config_map("env"))
    needed = {"namespace": "shop", "name": "web-deployment"}
    part.binding["spec"] = {"resource": part.selector, "requiredBy": [needed]}
    part.binding["metadata"]["annotations"] = part.template["metadata"]["annotations"] = {}
    plane.objects += [part.template, part.binding]
    assert health(offline, plane, *words).exit == 0
    plane.binding["spec"]["replicas"] = 2
    assert health(offline, plane, *words).item("env-configmap")["reason"] == "NoTargets"


def test_a_lazy_policy_leaves_what_is_older_than_it(offline):
    plane = ControlPlane()
    plane.add(wrote(deployment("old"), SETTLED))
    del plane.policy["spec"]["resourceSelectors"][0]["name"]
    wrote(plane.policy, JUST_NOW)["spec"]["activationPreference"] = "Lazy"
    assert health(offline, plane).exit == 0


def test_a_selector_that_spans_the_fleet_may_skip_a_namespace(offline):
    """The controller may be set to skip a namespace, and that cannot be read."""
    plane = ControlPlane()
    own = plane.add(config_map("own", namespace="skipped"))
    everything = ref(plane.policy["apiVersion"], "ClusterPropagationPolicy", "all")
    plane.add(everything)["spec"] = {
        "resourceSelectors": [{"apiVersion": "v1", "kind": "ConfigMap"}]
    }
    assert health(offline, plane).exit == 0
    for words in (["cpp/all"], ["-n", "skipped"]):
        assert health(offline, plane, *words).item("own-configmap")["reason"] == "NotBound"

    plane.add(config_map("beside-a-binding"))
    wrote(own, JUST_NOW)
    reasons = [item.get("reason") for item in health(offline, plane).items]
    assert reasons.count("NotBound") == 2


def test_the_config_files_rule_sees_the_members_spec_and_status(offline):
    plane = ControlPlane(WIDGET)
    plane.report("one", {"size": 1, "phase": "Failed"})
    plane.report("two", {"size": 0})
    config = offline.home / "config.yaml"
    rule = {"kind": "Widget", "healthy": "status.size == spec.size", "message": "'too small'"}
    config.write_text(json.dumps({"health": [rule]}))
    (item,) = health(offline, plane, f"--config={config}").items
    assert [target["message"] for target in item["clusters"]] == [
        "applied and healthy",
        "too small",
    ]

    endless = {"kind": "Widget", "script": "while true do end"}
    config.write_text(json.dumps({"health": [endless]}))
    result = health(offline, plane, f"--config={config}")
    assert (result.exit, result.items[0]["verdict"]) == (2, "Unknown")
    assert "rule for Widget" in result.gaps[0]["message"]


@pytest.mark.parametrize("command", ["health", "inventory"])
@pytest.mark.parametrize("path", ["/data/key", "/data/absent"])
def test_no_value_of_an_override_is_shown(offline, command, path):
    plane = ControlPlane(secret("web", {"key": "value"}))
    plane.record(replace("/data/key", "canary-on-record"))
    plane.override(replace(path, "canary-in-policy"), LATELY)
    result = offline.json(command, "--from", plane.save(offline.home / "saved"))
    assert "shop/tune" in result.stdout and "canary" not in result.stdout + result.stderr


def test_a_refusal_shows_no_value_that_only_the_work_has(offline):
    plane = ControlPlane(secret("web", {"key": "value"}))
    plane.manifest("two")["data"] = secret("web", {"key": "canary-of-override"})["data"]
    refusal = {"applied": False, "appliedMessage": "denied: canary-of-override is too weak"}
    plane.binding["status"]["aggregatedStatus"][1] |= refusal
    (item,) = health(offline, plane).items
    assert "denied: *** is too weak" in item["message"] and "describe work" not in item["command"]
