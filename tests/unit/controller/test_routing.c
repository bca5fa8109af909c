#include "base/text.h"
#include "controller/resource_summary.h"
#include "facts.h"
#include "kube/snapshot/memory_transport.h"
#include "kube/transport/transport.h"
#include "support.h"

#define LIB "apiVersion: lib.projectsveltos.io/v1beta1, kind: "
#define CONFIG "apiVersion: config.projectsveltos.io/v1beta1, kind: "
#define EDGE LIB "SveltosCluster, namespace: fleet, name: edge"
#define DRIFT "syncMode: ContinuousWithDriftDetection"
#define AGENTLESS "--agent-in-mgmt-cluster"
#define PULL "pullMode: true"
#define LABELS(name)                                                                               \
	"labels: {version.projectsveltos.io/clustername: " name                                    \
	", version.projectsveltos.io/clustertype: sveltos}"
#define FLAGGED_AT 1767225600

struct row {
	const char *trap;
	enum sv_routing routing;
	bool in_cluster;
	const char *argument; /* of the controller */
	const char *cluster;  /* its spec */
	const char *metadata; /* of the ResourceSummary */
	const char *profile;  /* its spec */
	const char *summary;  /* as the ResourceSummary names it */
};

// clang-format off
static const char scene[] =
	"- {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: projectsveltos, name: addon-controller,"
	" labels: {control-plane: addon-controller}}, spec: {template: {spec: {containers: [{name: controller, args: [%s]}]}}}}\n"
	"- {" LIB "SveltosCluster, metadata: {namespace: fleet, name: edge}, spec: {%s}, status: {ready: true}}\n"
	"- {" CONFIG "ClusterProfile, metadata: {name: app}, spec: {%s}, status: {matchingClusters: [{" EDGE "}]}}\n"
	"- {" CONFIG "ClusterSummary, metadata: {namespace: fleet, name: app-edge, labels: {projectsveltos.io/cluster-profile-name: app}},"
	" spec: {clusterName: edge, clusterType: Sveltos, clusterProfileSpec: {" DRIFT "}}}\n";

static const char report[] =
	"{metadata: {namespace: fleet, name: any, annotations: {projectsveltos.io/cluster-summary-namespace: fleet,"
	" projectsveltos.io/cluster-summary-name: %s}, managedFields: [{time: '2026-01-01T00:00:00Z',"
	" fieldsV1: {f:status: {f:helmResourcesChanged: {}}}}], %s}, status: {helmResourcesChanged: true},"
	" spec: {chartResources: [{releaseNamespace: cache, group: [{group: apps, kind: Deployment, name: a}]}]}}";
// clang-format on

static const struct row rows[] = {
	{"push, agent", SV_ROUTING_PROCESSED, .in_cluster = true},
	{"push, agent, but in the management cluster", SV_ROUTING_STRAY,
	 .metadata = LABELS("edge")},
	{"pull, agent: labels are not read", SV_ROUTING_PROCESSED, .cluster = PULL},
	{"agentless, labelled", SV_ROUTING_PROCESSED, .argument = AGENTLESS, NULL, LABELS("edge")},
	{"agentless, labelled for nobody", SV_ROUTING_IGNORED, .argument = AGENTLESS, NULL,
	 LABELS("other")},
	{"agentless, a mirror", SV_ROUTING_UNLABELLED, .argument = AGENTLESS, PULL},
	{"agentless, a label empty", SV_ROUTING_UNLABELLED, .argument = AGENTLESS, PULL,
	 LABELS("''")},
	{"agentless, a mirror given labels", SV_ROUTING_PROCESSED, .argument = AGENTLESS, PULL,
	 LABELS("edge")},
	{"agentless, unlabelled, push", SV_ROUTING_STRAY, .argument = AGENTLESS},
	{"no such summary", SV_ROUTING_STRAY, .argument = AGENTLESS, PULL, .summary = "gone"},
	{"paused", SV_ROUTING_IGNORED, .argument = AGENTLESS, PULL ", paused: true"},
	{"being deleted", SV_ROUTING_IGNORED, .cluster = PULL, "deletionTimestamp: now"},
	{"another shard", SV_ROUTING_IGNORED, .argument = "--shard-key=east", .in_cluster = true},
	{"collection off", SV_ROUTING_IGNORED, .argument = "--report-mode=1", .in_cluster = true},
	{"the profile left drift mode", SV_ROUTING_IGNORED, .profile = "tier: 1",
	 .in_cluster = true},
	{"a plain clusterRef", SV_ROUTING_PROCESSED, .profile = DRIFT ", clusterRefs: [{" EDGE "}]",
	 .in_cluster = true},
	{"a clusterRef with a uid", SV_ROUTING_IGNORED,
	 .profile = DRIFT ", clusterRefs: [{" EDGE ", uid: x}]", .in_cluster = true},
};

static void check_watch(const struct row *row, const struct sv_resource_summary *agent_report)
{
	if (agent_report->routing != row->routing)
		fail_msg("%s: routing %d (%s)", row->trap, agent_report->routing,
			 sv_or(agent_report->why, ""));
	/* Age counts for an unlabelled mirror alone. */
	bool read = row->routing == SV_ROUTING_PROCESSED;
	assert_int_equal(!sv_resource_summary_ignored_peek(agent_report, FLAGGED_AT + 60),
			 read || row->routing == SV_ROUTING_UNLABELLED);
	assert_int_equal(!sv_resource_summary_ignored_peek(agent_report, FLAGGED_AT + 61), read);

	json_auto_t *details = sv_resource_summary_details(agent_report);
	struct sv_ref ref = {"apps/v1", "Deployment", "cache", "a"};
	assert_true(sv_resource_summary_lists(details, SV_FEATURE_HELM, ref));
	assert_false(sv_resource_summary_lists(details, SV_FEATURE_RESOURCES, ref));
}

static void check_row(const struct row *row)
{
	sv_auto_free char *text = sv_format(scene, sv_or(row->argument, ""),
					    sv_or(row->cluster, ""), sv_or(row->profile, DRIFT));
	auto_loaded loaded = load_fleet(text, "{}", SV_EXTENT_SELECTED);
	const struct sv_fleet *fleet = loaded.fleet;

	sv_auto_free char *report_text =
		sv_format(report, sv_or(row->summary, "app-edge"), sv_or(row->metadata, ""));
	json_auto_t *object = document(report_text);
	sv_auto(sv_resource_summary_clear) struct sv_resource_summary agent_report = {0};
	sv_resource_summary_read(&agent_report, object, fleet,
				 row->in_cluster ? fleet->clusters[0] : NULL);
	check_watch(row, &agent_report);
}

TEST(each_row_of_the_routing_table)
{
	for (size_t i = 0; i < SV_COUNT(rows); i++)
		check_row(&rows[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(each_row_of_the_routing_table)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
