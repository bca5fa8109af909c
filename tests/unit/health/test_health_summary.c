#include "facts.h"
#include "support.h"

#include "base/text.h"
#include "controller/failure.h"
#include "controller/freshness.h"
#include "desired/desired.h"
#include "judge/health/liveness.h"
#include "judge/health/summary.h"
#include "kube/snapshot/memory_transport.h"
#include "report/quote.h"

#define NOW 1000
#define CONFIG "- {apiVersion: config.projectsveltos.io/v1beta1, kind: "
#define REFS "policyRefs: [{kind: ConfigMap, name: x}]"
#define FEATURE(fields) "featureSummaries: [{featureID: Resources, " fields "}]"
#define PROVISIONED FEATURE("status: Provisioned")
#define PROFILE(name, spec) CONFIG "ClusterProfile, metadata: {name: " name "}, spec: {" spec "}}\n"
#define SUMMARY(name, type, metadata, spec, status)                                                \
	CONFIG "ClusterSummary, metadata: {namespace: fleet, name: " name "-a, labels: "           \
	       "{projectsveltos.io/cluster-profile-name: " name "}, " metadata "}, spec: "         \
	       "{clusterName: a, clusterType: " type ", clusterProfileSpec: {" spec "}}, "         \
	       "status: {" status "}}\n"
#define BOUND(name, spec, status) PROFILE(name, spec) SUMMARY(name, "Sveltos", "", spec, status)
#define DELETED(spec, status)                                                                      \
	PROFILE("web", spec) SUMMARY("web", "Sveltos", "deletionTimestamp: now", spec, status)
#define WEB(status) BOUND("web", REFS, status)
#define READY "status: {ready: true}"
#define HEARTBEAT(time)                                                                            \
	"spec: {pullMode: true}, status: {ready: true, agentLastReportTime: '1970-01-01T" time "Z" \
	"'"                                                                                        \
	"}"
#define CONTROLLER(shard)                                                                          \
	"- {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: p, name: c, labels: "     \
	"{control-plane: addon-controller}}, spec: {template: {spec: {containers: "                \
	"[{args: [--shard-key=" shard "]}]}}}}\n"
#define CONTROLLER_WITH(replicas, status)                                                          \
	"- {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: p, name: c" replicas ", " \
	"labels: {control-plane: addon-controller}}, spec: {replicas: " replicas "}, "             \
	"status: {observedGeneration: 1, " status "}}\n"
#define CHARTS "helmCharts: [{releaseName: r}]"

// clang-format off
static const struct row {
	const char *cluster;
	const char *objects;
	enum sv_verdict verdict;
	const char *reason;
	const char *says;
} rows[] = {
	{READY, WEB(PROVISIONED), SV_HEALTHY, "", ""},
	{READY, WEB(""), SV_PROGRESSING, "Provisioning", "not deployed yet"},
	{READY, WEB(FEATURE("status: Provisioning")), SV_PROGRESSING, "Provisioning", ""},
	{READY, WEB(FEATURE("status: Provisioning, consecutiveFailures: 2, failureMessage: boom")),
	 SV_FAILED, "DeployFailed", "Resources: boom"},
	{READY, WEB(FEATURE("status: Provisioned, consecutiveFailures: 1")), SV_FAILED, "DeployFailed", ""},
	{READY, WEB(FEATURE("status: FailedNonRetriable, failureMessage: 'the maximum number of "
			    "consecutive errors has been reached'")), SV_FAILED, "RetriesExhausted", ""},
	{READY, WEB(FEATURE("status: Failed, failureMessage: 'The Sveltos profile currently deploying "
			    "this resource is ClusterProfile ok;'")), SV_FAILED, "Conflict", "ClusterProfile ok"},
	{READY, WEB(FEATURE("status: Failed, failureMessage: 'Operation cannot be fulfilled on "
			    "clustersummaries.config.projectsveltos.io \"web-a\": the object has been modified'")),
	 SV_PROGRESSING, "StatusConflict", "reads Failed"},
	{READY, WEB(PROVISIONED ", failureMessage: outside"), SV_FAILED, "ReconcileFailed", "outside"},
	{READY, WEB(PROVISIONED ", helmReleaseSummaries: [{releaseName: r, releaseNamespace: ns, "
		    "status: Managing, failureMessage: upgrade failed}]"), SV_FAILED, "ReleaseFailed", "ns/r: upgrade"},
	{READY, WEB(PROVISIONED ", helmReleaseSummaries: [{status: Conflict, conflictMessage: "
		    "ClusterSummary rival-a managing it}]") BOUND("rival", REFS, PROVISIONED),
	 SV_FAILED, "Conflict", "ClusterProfile/rival"},

	{"status: {ready: true, connectionStatus: Down}", WEB(PROVISIONED), SV_UNKNOWN, "ClusterDown", ""},
	{"status: {}", WEB(PROVISIONED), SV_UNKNOWN, "ClusterNotReady", ""},
	{HEARTBEAT("00:16:00"), WEB(PROVISIONED), SV_HEALTHY, "", ""},
	{HEARTBEAT("00:01:00"), WEB(PROVISIONED), SV_UNKNOWN, "NoHeartbeat", "no heartbeat"},
	{"spec: {pullMode: true}, " READY, WEB(PROVISIONED), SV_UNKNOWN, "NoHeartbeat", "never"},
	{"spec: {paused: true}, " READY, WEB(FEATURE("status: Failed")), SV_SUSPENDED, "Paused", "the cluster"},
	{READY, BOUND("web", REFS ", syncMode: DryRun", FEATURE("status: Failed")), SV_SUSPENDED, "DryRun", ""},
	{READY, WEB(PROVISIONED) CONTROLLER("other"), SV_BLOCKED, "NoController", "shard"},
	{READY, WEB(PROVISIONED) CONTROLLER(""), SV_HEALTHY, "", ""},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("1", "availableReplicas: 1"), SV_HEALTHY, "", ""},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("1", "unavailableReplicas: 1"), SV_BLOCKED, "NoController", "p/c1"},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("0", "availableReplicas: 1"), SV_BLOCKED, "NoController", "p/c0"},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("0", "") CONTROLLER_WITH("1", "availableReplicas: 1"),
	 SV_HEALTHY, "", ""},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("1", "availableReplicas: 1") CONTROLLER("other"), SV_HEALTHY, "", ""},
	{READY, WEB(PROVISIONED) CONTROLLER_WITH("0", "") CONTROLLER("other"), SV_BLOCKED, "NoController", "p/c0"},
	{READY, WEB(PROVISIONED) "- {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: p, name: k, "
	 "labels: {control-plane: classifier}}}\n", SV_BLOCKED, "NoController", "shard"},
	{READY, WEB(FEATURE("status: Failed")) CONTROLLER_WITH("0", ""), SV_FAILED, "DeployFailed", ""},
	{READY, DELETED(REFS, "") CONTROLLER_WITH("0", ""), SV_DELETING, "DeletionBlocked", "not running"},

	{READY, PROFILE("web", REFS ", tier: 1") SUMMARY("web", "Sveltos", "", REFS, PROVISIONED),
	 SV_PROGRESSING, "Outdated", ""},
	{READY, PROFILE("web", REFS ", syncMode: OneTime") SUMMARY("web", "Sveltos", "", REFS, PROVISIONED),
	 SV_HEALTHY, "", ""},
	{READY, PROFILE("web", REFS ", templateResourceRefs: [{resource: {name: '{{ .X }}'}}], o: {timeout: 5m}")
	 SUMMARY("web", "Sveltos", "", REFS ", templateResourceRefs: [{resource: {name: x, namespace: fleet}}],"
		 "clusterSelector: {}, o: {timeout: 5m0s, installOptions: {replace: true}}", PROVISIONED),
	 SV_HEALTHY, "", ""},
	{READY, PROFILE("web", REFS ", r: {name: '{{ .X }}'}")
	 SUMMARY("web", "Sveltos", "", REFS ", r: {name: '{{ .Y }}'}", PROVISIONED), SV_PROGRESSING, "Outdated", ""},
	{READY, PROFILE("web", REFS) SUMMARY("web", "Sveltos", "", REFS ", patches: [{patch: x}]", PROVISIONED),
	 SV_PROGRESSING, "Outdated", ""},
	{READY, SUMMARY("web", "Sveltos", "", REFS, PROVISIONED), SV_DELETING, "ProfileGone", ""},

	{READY, BOUND("web", REFS ", dependsOn: [absent]", FEATURE("status: Provisioning")),
	 SV_BLOCKED, "DependencyUnmet", "absent, which does not exist"},
	{READY, BOUND("web", REFS ", dependsOn: [ok, mid]", "dependencies: mid is a dependency")
	 BOUND("ok", REFS, PROVISIONED) BOUND("mid", REFS ", dependsOn: [root]", "")
	 BOUND("root", REFS, FEATURE("status: Failed, failureMessage: boom")),
	 SV_BLOCKED, "DependencyUnmet", "root (web -> mid -> root), which fails: Resources: boom"},
	{READY, BOUND("web", REFS ", dependsOn: [b]", "") BOUND("b", REFS ", dependsOn: [web]", ""),
	 SV_BLOCKED, "DependencyCycle", "web -> b -> web"},
	{READY, BOUND("web", REFS ", dependsOn: [b]", "") PROFILE("b", REFS),
	 SV_BLOCKED, "DependencyUnmet", "not deployed to this cluster"},

	{READY, DELETED(REFS, PROVISIONED), SV_DELETING, "Deleting", ""},
	{READY, DELETED(REFS, PROVISIONED) BOUND("top", REFS ", dependsOn: [web]", PROVISIONED),
	 SV_DELETING, "DeletionBlocked", "ClusterProfile/top"},
	{READY, DELETED(REFS ", syncMode: DryRun", ""), SV_DELETING, "DeletionBlocked", "DryRun"},
	{"spec: {paused: true}, " READY, DELETED(REFS, ""), SV_DELETING, "DeletionBlocked", "paused"},
	{READY, DELETED(REFS, FEATURE("status: Removing, failureMessage: denied")),
	 SV_DELETING, "DeletionBlocked", "denied"},
	{READY, "- {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {namespace: fleet, name: a},"
	 " status: {initialization: {controlPlaneInitialized: true}}}\n"
	 PROFILE("web", CHARTS) SUMMARY("web", "Capi", "deletionTimestamp: now", CHARTS, "")
	 PROFILE("other", CHARTS ", clusterRefs: [{kind: SveltosCluster, namespace: fleet, name: a}]"),
	 SV_DELETING, "DeletionBlocked", "ClusterProfile/other"},
};
// clang-format on

static void check_row(const struct row *row)
{
	sv_auto_free char *text =
		sv_format("- {apiVersion: lib.projectsveltos.io/v1beta1, kind: SveltosCluster, "
			  "metadata: {namespace: fleet, name: a}, %s}\n%s",
			  row->cluster, row->objects);
	auto_loaded loaded = load_fleet(text, "{}", SV_EXTENT_NEIGHBOURS);
	const struct sv_fleet *fleet = loaded.fleet;

	const struct sv_summary *summary = sv_fleet_summary_peek(fleet, "fleet", "web-a");
	assert_non_null(summary);
	json_auto_t *object = sv_summary_object(summary);
	sv_auto_health health = {0};
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	struct sv_renderer *renderer = sv_renderer_new(&(struct sv_renderer_options){
		.cache = loaded.cache, .install = &fleet->install, .secrets = secrets});
	json_auto_t *quotes = sv_summary_quotes(renderer, fleet, summary, object);
	sv_renderer_free(renderer);
	sv_summary_judge(&(struct sv_health_facts){fleet, NOW, .quotes = quotes}, summary, object,
			 &health);
	if (sv_health_verdict(&health) != row->verdict ||
	    !sv_equal(sv_text_at(health.root, "reason"), row->reason) ||
	    !sv_contains(sv_text_at(health.root, "message"), row->says))
		fail_msg("%sis %s (%s): %s", text, sv_verdict_name_peek(health.verdict),
			 sv_text_at(health.root, "reason"), sv_text_at(health.root, "message"));
	sv_json_each(cause, health.causes)
		assert_contains(sv_text_at(cause, "command"), "kubectl ");
}

TEST(each_verdict_and_root_cause)
{
	for (size_t i = 0; i < SV_COUNT(rows); i++)
		check_row(&rows[i]);
}

TEST(failure_messages_lose_their_quotations)
{
	static const struct {
		const char *message;
		bool registered;
		const char *shown;
	} cases[] = {
		{"processing Secret a/b: failed to split Data ---\npw: hunt: error converting YAML "
		 "to "
		 "JSON: yaml: line 2",
		 true,
		 "processing Secret a/b: failed to split its data: error converting YAML to JSON: "
		 "yaml: line 2"},
		{"failed to instantiate policy from Data pw: hu: error executing template \"pw: "
		 "hunter2\": template: t:1: no key",
		 true, "failed to instantiate policy from its data: template: t:1: no key"},
		{"failed to get policy from Data pw: hunt", true,
		 "failed to get policy from its data"},
		{"Object 'Kind' is missing in '{\"pw\":\"hunter2\"}'", true,
		 "Object 'Kind' is missing"},
		{"processing Secret a/b: Invalid value: \"hunter2\"", false,
		 "processing Secret a/b: the message is withheld, as it may quote a Secret that "
		 "could "
		 "not be read"},
		{"Referenced resource: Secret a/b does not exist", false,
		 "Referenced resource: Secret a/b does not exist"},
		{"values hunter2: Secret \"login\" not found", false, "Secret \"login\" not found"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *text = sv_failure_text(cases[i].message, cases[i].registered);
		assert_string_equal(text, cases[i].shown);
	}
}

static bool unsettled(json_t *history, const char *text, int64_t now, bool stopped)
{
	json_auto_t *summary = document(text);
	sv_freshness_see_metadata(history, summary);
	return sv_freshness_is_unsettled(history, summary, now, stopped);
}

TEST(a_status_written_before_the_spec_is_unsettled_for_a_while)
{
	const char *late_spec = "metadata: {generation: 2, managedFields: ["
				"{time: '1970-01-01T00:00:10Z', fieldsV1: {'f:status': {}}},"
				"{time: '1970-01-01T00:00:20Z', fieldsV1: {'f:spec': {}}}]}";
	json_auto_t *history = json_object();
	assert_true(unsettled(history, late_spec, 30, false));
	assert_false(unsettled(history, late_spec, 20 + SV_SETTLE_SECONDS, false));
	assert_true(unsettled(history, late_spec, 20 + SV_SETTLE_SECONDS, true));
}

TEST(a_spec_that_changes_under_watch_needs_a_new_status)
{
	json_auto_t *history = json_object();
	assert_false(unsettled(history, "{metadata: {generation: 1}, status: {a: 1}}", 5, false));
	assert_true(unsettled(history, "{metadata: {generation: 2}, status: {a: 1}}", 5, false));
	assert_true(unsettled(history, "{metadata: {generation: 2}, status: {a: 1}}", 6, false));
	assert_false(unsettled(history, "{metadata: {generation: 2}, status: {a: 2}}", 6, false));
}

TEST(liveness_checks_need_a_result)
{
	static const struct {
		const char *result;
		enum sv_verdict verdict;
	} cases[] = {
		{"{}", SV_PROGRESSING},
		{"conditions: [{type: 'Addons:a', status: 'True'}]", SV_HEALTHY},
		{"conditions: [{type: 'HealthCheck:a', status: 'False'}]", SV_UNHEALTHY},
		{"conditions: [{type: 'HealthCheck:a', status: Unknown}]", SV_UNKNOWN},
		{"clusterInfo: {status: Failed}", SV_FAILED},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *result = document(cases[i].result);
		sv_auto_health health = {0};
		sv_liveness_judge(&(struct sv_health_facts){0}, NULL,
				  &(struct sv_cluster){"Sveltos", "fleet", "a", "fleet/a"}, result,
				  &health);
		assert_int_equal(sv_health_verdict(&health), cases[i].verdict);
		assert_true(!health.root || sv_at(health.root, "command"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_verdict_and_root_cause),
		cmocka_unit_test(failure_messages_lose_their_quotations),
		cmocka_unit_test(a_status_written_before_the_spec_is_unsettled_for_a_while),
		cmocka_unit_test(a_spec_that_changes_under_watch_needs_a_new_status),
		cmocka_unit_test(liveness_checks_need_a_result),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
