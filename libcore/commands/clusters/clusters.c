/* `clusters`: each cluster's mode, scope and reachability. */
#include "controller/holds.h"
#include "doc/json_text.h"
#include "scan/run.h"

static json_t *describe(struct sv_job *job)
{
	const struct sv_cluster *cluster = job->cluster;
	enum sv_agent_mode agent =
		sv_install_agent_mode(&job->run->fleet->install, SV_ROLE_ADDONS, cluster->shard);
	json_t *item = sv_place_cluster(cluster);
	json_object_update_new(item, json_pack("{s:s, s:s, s:b, s:b, s:I, s:s}", "mode",
					       cluster->pull ? "pull" : "push", "agent",
					       sv_agent_mode_name_peek(agent), "ready",
					       cluster->ready, "paused", cluster->paused,
					       "profiles", (json_int_t)cluster->matched_count,
					       "access", sv_client_route_peek(job->client)));
	if (cluster->namespaces)
		json_object_set_new(item, "namespaces", json_deep_copy(cluster->namespaces));
	const json_t *status = sv_at(cluster->object, "status");
	sv_json_set_text(item, "shard", cluster->shard);
	sv_json_set_text(item, "connectionStatus", sv_text_at(status, "connectionStatus"));
	sv_json_set_text(item, "heartbeat", sv_text_at(status, "agentLastReportTime"));
	sv_json_set_text(item, "version", sv_text_at(status, "version"));
	sv_json_set_text(item, "server", sv_client_server_peek(job->client));
	unsigned holds = sv_cluster_holds(job->run->fleet, cluster);
	if (holds & SV_HOLD_UNSERVED)
		sv_json_set_text(item, "message", "no add-on controller serves its shard");
	else if (holds & SV_HOLD_STOPPED)
		sv_json_set_text(item, "message", "its add-on controller is not running");
	return item;
}

/* Anyone may read /version, so only discovery proves that the credential is accepted. */
static bool probe(struct sv_cluster_client *client, json_t *item, struct sv_error *err)
{
	struct sv_api *api = sv_client_api_peek(client, NULL, err);
	if (!api || !sv_api_kind_peek(api, "v1", "Namespace", err))
		return false;
	sv_auto_error ignored = {0}; /* the rest is only for show */
	sv_auto_buffer body = {0};
	if (sv_api_fetch(api, "/version", &body, &ignored)) {
		json_auto_t *version = sv_json_parse(sv_buffer_peek(&body), body.length, &ignored);
		sv_json_set_text(item, "version", sv_text_at(version, "gitVersion"));
	}
	bool self = false;
	if (sv_client_is_management(client, &self, &ignored) && self)
		json_object_set_new(item, "self", json_true());
	return true;
}

static void examine(struct sv_job *job)
{
	json_t *item = describe(job);
	sv_auto_error err = {0};
	bool reachable = probe(job->client, item, &err);
	sv_json_set_text(item, "verdict", reachable ? "Reachable" : sv_code_reason_peek(err.code));
	if (reachable) {
		sv_job_examined(job);
	} else {
		json_object_set_new(item, "finding", json_false()); /* the gap says it */
		sv_report_gap(job->report, sv_place_cluster(job->cluster), &err);
	}
	sv_report_add(job->report, item);
}

static bool run_clusters(struct sv_run *run, struct sv_error *err)
{
	if (!sv_run_load(run, SV_EXTENT_NO_SUMMARIES, err))
		return false;
	bool by_profile = run->selection->profiles.count;
	sv_run_each_cluster(run, by_profile ? SV_EACH_INVOLVED : SV_EACH_SELECTED, examine, NULL);
	return true;
}

const struct sv_command sv_command_clusters = {
	.name = "clusters",
	.report_kind = "ClustersReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES,
	.outcome_key = "verdict",
	.outcomes = (const struct sv_outcome[]){{"Reachable", SV_LISTED}, {0}},
	.run = run_clusters,
};
