/* The results that ClusterHealthChecks record. */
#include "judge/health/liveness.h"
#include "commands/health/subject.h"

static void judge_result(struct sv_job *job, const json_t *check, const json_t *cluster_reference,
			 const json_t *result, json_t *done)
{
	const struct sv_scan *scan = job->scan;
	const struct sv_cluster *cluster =
		sv_fleet_cluster_by_ref_peek(scan->fleet, cluster_reference);
	if (!cluster || !cluster->selected || !cluster->object)
		return;
	struct sv_ref scoped = sv_ref_of(check);
	scoped.namespace = cluster->namespace;
	sv_auto_free char *key = sv_cluster_stamp(cluster);
	if (json_object_get(done, key) || !sv_selects_object(scan->selection, scoped))
		return;
	json_object_set_new(done, key, json_true());

	sv_auto_health health = {0};
	const struct sv_health_facts facts = sv_health_facts_of(scan);
	sv_cluster_judge(&facts, cluster, &health);
	health.stands = health.root != NULL;
	if (!health.stands)
		sv_liveness_judge(&facts, check, cluster, result, &health);
	health.unapplied = !result;
	sv_health_add(job, sv_health_of_one_target(&health, sv_place_cluster(cluster),
						   sv_ref_of(check), "its liveness checks pass"));
}

static void judge_check(void *context, json_t *check)
{
	json_auto_t *done = json_object();
	sv_json_each(result, sv_at(check, "status", "clusterCondition"))
		judge_result(context, check, sv_at(result, "clusterInfo", "cluster"), result, done);
	sv_json_each(cluster, sv_at(check, "status", "matchingClusters"))
		judge_result(context, check, cluster, NULL, done);
}

void sv_health_of_liveness_checks(struct sv_scan *scan, struct sv_findings *findings)
{
	struct sv_job job = {scan, .findings = findings};
	sv_auto(sv_list_clear) struct sv_list list = {SV_LIB_API, "ClusterHealthCheck",
						      .outline_managed_fields = true,
						      .each = judge_check, .context = &job};
	if (!sv_cache_list(scan->access.cache, &list, 1) && list.error.code != SV_NOT_SERVED)
		sv_findings_gap(findings, SV_MANAGEMENT, &list.error);
}
