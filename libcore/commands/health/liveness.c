#include "commands/health/liveness.h"

#include "commands/health/subject.h"
#include "judge/health/liveness.h"

static void judge_result(struct sv_run *run, const json_t *check, const json_t *cluster_reference,
			 const json_t *result, json_t *done)
{
	const struct sv_cluster *cluster =
		sv_fleet_cluster_by_ref_peek(run->fleet, cluster_reference);
	if (!cluster || !cluster->selected || !cluster->object)
		return;
	struct sv_ref scoped = sv_ref_of(check);
	scoped.namespace = cluster->namespace;
	sv_auto_free char *key = sv_cluster_stamp(cluster);
	if (json_object_get(done, key) || !sv_selects_object(run->selection, scoped))
		return;
	json_object_set_new(done, key, json_true());

	sv_auto_health health = {0};
	const struct sv_summary_judge judge = sv_health_judge_of(run);
	sv_cluster_judge(&judge, cluster, &health);
	health.stands = health.root != NULL;
	if (!health.stands)
		sv_liveness_judge(result, &health);
	health.unapplied = !result;
	sv_report_add(run->report, sv_health_item(sv_place_cluster(cluster), sv_ref_of(check),
						  &health, "its liveness checks pass"));
}

static void judge_check(void *context, json_t *check)
{
	json_auto_t *done = json_object();
	sv_json_each(result, sv_at(check, "status", "clusterCondition"))
		judge_result(context, check, sv_at(result, "clusterInfo", "cluster"), result, done);
	sv_json_each(cluster, sv_at(check, "status", "matchingClusters"))
		judge_result(context, check, cluster, NULL, done);
}

void sv_health_of_liveness_checks(struct sv_run *run)
{
	struct sv_list list = {SV_LIB_API, "ClusterHealthCheck", .skip_managed_fields = true,
			       .each = judge_check, .context = run};
	if (!sv_cache_list(run->access.cache, &list, 1) && list.error.code != SV_NOT_SERVED)
		sv_report_gap(run->report, sv_place_management(), &list.error);
	sv_list_clear(&list);
}
