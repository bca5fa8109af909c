#include "support.h"

#include "base/text.h"
#include "judge/binding/binding.h"
#include "karmada/binding.h"
#include "karmada/evidence/digests.h"

/* A Deployment that is well in its one target. Each case is a merge patch on this. */
static const char *const well =
	"binding:\n"
	"  kind: ResourceBinding\n"
	"  metadata: {namespace: shop, name: web-deployment, generation: 2}\n"
	"  spec:\n"
	"    resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web, uid: "
	"u}\n"
	"    placement: {}\n"
	"    clusters: [{name: one}]\n"
	"  status:\n"
	"    schedulerObservedGeneration: 2\n"
	"    conditions: [{type: Scheduled, status: 'True'}, {type: FullyApplied, status: "
	"'True'}]\n"
	"item:\n"
	"  clusterName: one\n"
	"  applied: true\n"
	"  health: Healthy\n"
	"  status: {generation: 1, resourceTemplateGeneration: 3,\n"
	"           replicas: 2, updatedReplicas: 2, availableReplicas: 2}\n"
	"members: {one: {ready: {type: Ready, status: 'True'}}}\n"
	"template: {generation: 3, uid: u}\n"
	"works: {one: {generation: 3}}\n";

#define KIND(version, kind)                                                                        \
	"binding: {spec: {resource: {apiVersion: " version ", kind: " kind "}}}, "
#define CONFIG_MAP                                                                                 \
	KIND("v1", "ConfigMap") "item: {status: null}, template: {generation: null, content: a}, "
#define WIDGET KIND("example.com/v1", "Widget")
#define CONDITION(text) "item: {status: {conditions: [" text "]}}"

static void merge(json_t *base, const json_t *patch)
{
	sv_json_each_member(key, value, patch) {
		if (json_is_null(value))
			json_object_del(base, key);
		else if (json_is_object(value))
			merge(sv_json_ensure_object_peek(base, key), value);
		else
			json_object_set(base, key, value);
	}
}

static json_t *judge(const char *change, enum sv_code unread)
{
	json_auto_t *scene = document(well);
	sv_auto_free char *braced = sv_format("{%s}", change);
	json_auto_t *patch = document(braced);
	merge(scene, patch);
	json_t *status = sv_json_ensure_object_peek(sv_at(scene, "binding"), "status");
	if (sv_at(scene, "item"))
		json_array_append(sv_json_ensure_array_peek(status, "aggregatedStatus"),
				  sv_at(scene, "item"));
	json_auto_t *binding = sv_binding_trim(sv_at(scene, "binding"));
	json_auto_t *targets = sv_binding_targets(binding);
	const struct sv_error error = {unread};
	sv_auto_finding finding = sv_binding_judge(
		&(struct sv_binding_context){0},
		&(struct sv_binding_evidence){
			.binding = binding,
			.targets = targets,
			.members = sv_at(scene, "members"),
			.template = sv_at(scene, "template"),
			.works = sv_at(scene, "works"),
			.policies = &(struct sv_policies){0},
			.members_unread = sv_at(scene, "members") ? NULL : &error,
			.template_unread = unread && !sv_at(scene, "template") ? &error : NULL,
			.works_unread = sv_at(scene, "works") ? NULL : &error,
		});
	if (finding.verdict != SV_HEALTHY) {
		assert_contains(sv_text_at(finding.details, "command"), "kubectl ");
		assert_non_null(sv_at(finding.details, "next"));
	}
	return sv_finding_to_json(&finding, "verdict");
}

static const struct {
	const char *change;
	const char *verdict;
	const char *says;
	bool applied;
} rows[] = {
	{"", "Healthy", "every target", true},
	{"binding: {metadata: {deletionTimestamp: now}}", "Deleting", "being deleted", false},
	{"template: null", "Deleting", "template is gone", false},
	{"template: {deleting: true}", "Deleting", "template is being deleted", false},
	{"template: {uid: other}", "Deleting", "same name", false},
	{"binding: {spec: {suspension: {scheduling: true}}}, item: {health: Unhealthy}",
	 "Suspended", "scheduling", false},
	{"binding: {status: {conditions: [{type: Scheduled, status: 'False', reason: Unschedulable,"
	 " message: no room}]}}",
	 "Failed", "(Unschedulable): no room", false},
	{"binding: {status: {conditions: null}}", "Progressing", "not scheduled yet", false},
	{"binding: {metadata: {generation: 3}}", "Progressing", "scheduler has not seen", false},
	{"binding: {spec: {clusters: null}}, item: null", "Progressing", "no target", false},
	{"binding: {spec: {clusters: null, replicaRequirements: {}}}, item: null", "Healthy",
	 "scaled to zero", true},
	{"binding: {spec: {clusters: null, replicaRequirements: {}, replicas: 1}}", "Progressing",
	 "no target", false},
	{"binding: {spec: {placement: null, clusters: null, requiredBy: [{clusters: [{name: "
	 "one}]}]},"
	 " status: {conditions: null}}",
	 "Healthy", "every target", true},
	{"binding: {spec: {requiredBy: [{clusters: [{name: two}]}]}}", "Unknown", "two: no such",
	 false},
	{"members: {one: {ready: {status: 'False', reason: ClusterNotReachable}}}", "Unknown",
	 "ClusterNotReachable", false},
	{"members: {one: {ready: null}}", "Unknown", "never reported", false},
	{"binding: {spec: {suspension: {dispatching: true}}}", "Suspended", "dispatch", false},
	{"binding: {spec: {suspension: {dispatchingOnClusters: {clusterNames: [one]}}}}",
	 "Suspended", "one: dispatch", false},
	{"binding: {spec: {suspension: {dispatchingOnClusters: {clusterNames: [two]}}}}", "Healthy",
	 "", true},
	{"item: null", "Progressing", "no Work has reported", false},
	{"item: {applied: null}", "Progressing", "not applied yet", false},
	{"item: {applied: null, appliedMessage: already exists}", "Failed", "already exists",
	 false},
	{"template: {generation: 4}", "Progressing", "runs generation 3", false},
	{"item: {status: {resourceTemplateGeneration: null}}", "Progressing", "generation 0",
	 false},
	{"works: {one: {generation: 2}}", "Progressing", "Work holds generation 2", false},
	{CONFIG_MAP "works: {one: {generation: null, content: a}}", "Healthy", "", true},
	{CONFIG_MAP "works: {one: {generation: null, content: b}}", "Progressing", "differs",
	 false},
	{CONFIG_MAP "works: {one: {generation: null, content: b, overrides: {}}}", "Healthy", "",
	 true},
	{CONFIG_MAP "works: {one: null}", "Progressing", "Work is gone", false},
	{"item: {health: Unhealthy, status: {availableReplicas: null}}", "Unhealthy",
	 "of 2 pods, 2 updated and 0 available", true},
	{"item: {status: {availableReplicas: 1}}", "Unhealthy", "only 1 of 2 pods", true},
	{KIND("apps/v1", "StatefulSet") "item: {status: {readyReplicas: 1}}", "Unhealthy",
	 "only 1 of 2 pods", true},
	{KIND("apps/v1",
	      "DaemonSet") "item: {status: {updatedNumberScheduled: 3, numberAvailable: 2}}",
	 "Unhealthy", "only 2 of 3 pods", true},
	{"works: {one: {reported: 2}}", "Progressing", "status is from before", false},
	{"binding: {spec: {replicas: 3, clusters: [{name: one, replicas: 3}]}}, works: {one: "
	 "{replicas: 2}}",
	 "Progressing", "share is now 3", false},
	{"binding: {spec: {replicas: 3, clusters: [{name: one, replicas: 3}]}}, works: {one: "
	 "{replicas: 2, overrides: {OverridePolicy: /spec/replicas}}}",
	 "Healthy", "", true},
	{KIND("v1", "PersistentVolumeClaim") "item: {health: Unhealthy, status: {phase: Pending}}",
	 "Unhealthy", "phase is Pending", true},
	{"item: {health: Unknown}", "Unknown", "not collected", true},
	{"item: {status: {replicas: 3}}", "Progressing", "only 2 of 3 pods updated", true},
	{KIND("batch/v1", "Job") CONDITION("{type: Failed, status: 'True', reason: Backoff}"),
	 "Failed", "Backoff", true},
	{KIND("batch/v1", "Job") CONDITION(""), "Progressing", "not completed", true},
	{KIND("batch/v1", "Job") CONDITION("{type: Complete, status: 'True'}"), "Healthy", "",
	 true},
	{KIND("example.com/v1", "Job") CONDITION(""), "Healthy", "", true},
	{WIDGET CONDITION("{type: Stalled, status: 'True'}"), "Failed", "Stalled=True", true},
	{WIDGET CONDITION("{type: Reconciling, status: 'True'}"), "Progressing", "Reconciling=True",
	 true},
	{WIDGET CONDITION("{type: Ready, status: 'False', reason: Creating}"), "Progressing",
	 "Ready=False", true},
	{WIDGET CONDITION("{type: Ready, status: 'False', reason: Odd}"), "Unhealthy",
	 "Ready=False", true},
	{WIDGET CONDITION("{type: Degraded, status: 'True'}"), "Unhealthy", "Degraded=True", true},
	{WIDGET "item: {status: {phase: Failed}}", "Unhealthy", "Failed", true},
	{WIDGET "works: {one: {spec: '{\"suspend\": true}'}}", "Suspended", "spec.suspend", true},
	{KIND("v1", "Pod") CONDITION("{type: Ready, status: 'False'}"), "Healthy", "", true},
};

TEST(each_row_of_the_table)
{
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *item = judge(rows[i].change, SV_OK);
		if (!sv_equal(sv_text_at(item, "verdict"), rows[i].verdict) ||
		    !sv_contains(sv_text_at(item, "message"), rows[i].says) ||
		    sv_true_at(item, "applied") != rows[i].applied)
			fail_msg("{%s} is %s: %s", rows[i].change, sv_text_at(item, "verdict"),
				 sv_text_at(item, "message"));
	}
}

TEST(applied_and_healthy_are_separate_facts)
{
	json_auto_t *item = judge("item: {health: Unhealthy, status: {replicas: null}}", SV_OK);
	assert_true(sv_true_at(item, "scheduled") && sv_true_at(item, "fullyApplied"));
	assert_document(
		sv_at(item, "clusters"),
		"[{name: one, applied: true, verdict: Unhealthy, message: applied but unhealthy}]");
}

TEST(an_evicted_copy_is_only_a_note)
{
	json_auto_t *item = judge(
		"binding: {spec: {gracefulEvictionTasks: [{fromCluster: old, reason: Crash}]},"
		" status: {aggregatedStatus: [{clusterName: old, health: Unhealthy}]}}",
		SV_OK);
	assert_string_equal(sv_text_at(item, "verdict"), "Healthy");
	assert_document(sv_at(item, "notes"),
			"['failed over from old (Crash), whose copy is kept: Unhealthy']");
}

TEST(what_cannot_be_read_is_named_and_never_taken_for_absent)
{
	static const char *const hidden[] = {"members: null", "template: null", "works: null"};
	for (size_t i = 0; i < SV_COUNT(hidden); i++) {
		json_auto_t *refused = judge(hidden[i], SV_FORBIDDEN);
		assert_string_equal(sv_text_at(refused, "verdict"), "Healthy");
		assert_int_equal(json_array_size(sv_at(refused, "unchecked")), 1);
		json_auto_t *failed = judge(hidden[i], SV_SERVER_ERROR);
		assert_string_equal(sv_text_at(failed, "verdict"), "Unknown");
		assert_false(sv_true_at(failed, "applied"));
	}
}

TEST(the_refusal_of_an_unread_secret_is_withheld)
{
	json_auto_t *item = judge(
		KIND("v1",
		     "Secret") "template: null, item: {applied: null, appliedMessage: hunter2}",
		SV_FORBIDDEN);
	assert_contains(sv_text_at(item, "message"), "withheld");
}

static bool carries(const char *template_text, const char *manifest_text)
{
	json_auto_t *template = document(template_text);
	json_auto_t *work =
		json_pack("{s{s{s[o]}}}", "spec", "workload", "manifests", document(manifest_text));
	json_auto_t *wanted = sv_template_digest(template);
	json_auto_t *held = sv_work_digest(work);
	return json_equal(sv_at(wanted, "content"), sv_at(held, "content"));
}

TEST(content_is_compared_less_what_karmada_strips)
{
	const char *service =
		"{apiVersion: v1, kind: Service, metadata: {uid: u}, status: {a: 1},"
		" spec: {clusterIP: x, clusterIPs: [x], ports: [{port: 1, nodePort: 2}]}}";
	assert_true(carries(
		service,
		"{apiVersion: v1, kind: Service, spec: {ports: [{port: 1, nodePort: 2}]}}"));
	assert_false(carries(
		service,
		"{apiVersion: v1, kind: Service, spec: {ports: [{port: 3, nodePort: 2}]}}"));
	assert_true(carries("{apiVersion: v1, kind: ServiceAccount, metadata: {name: a},"
			    " secrets: [{name: a-token-x}]}",
			    "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}"));
	assert_false(carries("{apiVersion: v1, kind: Secret, data: {a: YQ==}}",
			     "{apiVersion: v1, kind: Secret, data: {a: Yg==}}"));
}

TEST(works_and_bindings_name_each_other)
{
	sv_auto_free char *name = sv_binding_name("ClusterRole", "shop:Reader");
	assert_string_equal(name, "shop.reader-clusterrole");
	json_auto_t *work = document("metadata: {namespace: karmada-es-one, annotations: "
				     "{clusterresourcebinding.karmada.io/name: x}}");
	assert_string_equal(sv_work_cluster_peek(work), "one");
	assert_string_equal(sv_work_binding(work).kind, "ClusterResourceBinding");
	json_auto_t *binding =
		document("spec: {clusters: [{name: a}], gracefulEvictionTasks: "
			 "[{fromCluster: b}, {fromCluster: c, purgeMode: Directly}]}");
	assert_true(sv_binding_expects(binding, "a") && sv_binding_expects(binding, "b"));
	assert_false(sv_binding_expects(binding, "c"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_row_of_the_table),
		cmocka_unit_test(applied_and_healthy_are_separate_facts),
		cmocka_unit_test(an_evicted_copy_is_only_a_note),
		cmocka_unit_test(what_cannot_be_read_is_named_and_never_taken_for_absent),
		cmocka_unit_test(the_refusal_of_an_unread_secret_is_withheld),
		cmocka_unit_test(content_is_compared_less_what_karmada_strips),
		cmocka_unit_test(works_and_bindings_name_each_other),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
