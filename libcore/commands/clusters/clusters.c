#include "commands/clusters/clusters.h"

#include "controller/holds.h"
#include "doc/json_text.h"
#include "scan/members.h"

static json_t *describe_taints(const json_t *member)
{
	json_t *taints = json_array();
	sv_json_each(taint, sv_at(member, "spec", "taints")) {
		const char *value = sv_text_at(taint, "value");
		json_array_append_new(taints, sv_json_format("%s%s%s:%s", sv_text_at(taint, "key"),
							     *value ? "=" : "", value,
							     sv_text_at(taint, "effect")));
	}
	return taints;
}

static json_t *describe_member(struct sv_job *job)
{
	const struct sv_cluster *member = job->cluster;
	json_t *item = json_pack("{s:s, s:b, s:s}", "mode", member->pull ? "pull" : "push", "ready",
				 member->ready, "access", sv_client_route_peek(job->client));
	if (json_array_size(sv_at(member->object, "spec", "taints")))
		json_object_set_new(item, "taints", describe_taints(member->object));
	sv_json_set_text(item, "version",
			 sv_text_at(member->object, "status", "kubernetesVersion"));
	sv_json_set_text(item, "server", sv_client_server_peek(job->client));
	if (member->deleting)
		sv_json_set_text(item, "message", "it is being removed from the control plane");
	else if (!member->ready)
		sv_json_set_text(
			item, "message",
			sv_text_at(sv_object_condition_peek(member->object, "Ready"), "message"));
	return item;
}

static json_t *describe(struct sv_job *job)
{
	if (sv_cluster_is_member(job->cluster))
		return describe_member(job);
	const struct sv_cluster *cluster = job->cluster;
	enum sv_agent_mode agent =
		sv_install_agent_mode(&job->scan->fleet->install, SV_ROLE_ADDONS, cluster->shard);
	json_t *item =
		json_pack("{s:s, s:s, s:b, s:b, s:I, s:s}", "mode", cluster->pull ? "pull" : "push",
			  "agent", sv_agent_mode_name_peek(agent), "ready", cluster->ready,
			  "paused", cluster->paused, "profiles", (json_int_t)cluster->matched_count,
			  "access", sv_client_route_peek(job->client));
	if (cluster->namespaces)
		json_object_set_new(item, "namespaces", json_deep_copy(cluster->namespaces));
	const json_t *status = sv_at(cluster->object, "status");
	sv_json_set_text(item, "shard", cluster->shard);
	sv_json_set_text(item, "connectionStatus", sv_text_at(status, "connectionStatus"));
	sv_json_set_text(item, "heartbeat", sv_text_at(status, "agentLastReportTime"));
	sv_json_set_text(item, "version", sv_text_at(status, "version"));
	sv_json_set_text(item, "sveltosVersion",
			 sv_install_release(cluster->install, cluster->shard).name);
	sv_json_set_text(item, "server", sv_client_server_peek(job->client));
	unsigned holds = sv_cluster_holds(job->scan->fleet, cluster);
	if (holds & SV_HOLD_UNSERVED)
		sv_json_set_text(item, "message", "no add-on controller serves its shard");
	else if (holds & SV_HOLD_STOPPED)
		sv_json_set_text(item, "message", "its add-on controller is not running");
	else if (holds & SV_HOLD_CAPI_VERSION)
		sv_json_set_text(item, "message", sv_holds_clause_peek(SV_HOLD_CAPI_VERSION));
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
	struct sv_finding finding = {sv_place_cluster(job->cluster), SV_REACHABLE, describe(job)};
	sv_auto_error err = {0};
	if (probe(job->client, finding.details, &err)) {
		sv_job_examined(job);
	} else {
		finding.verdict = SV_NO_VERDICT;
		finding.gap = err.code;
		sv_findings_gap(job->findings, finding.place, &err);
	}
	sv_findings_add(job->findings, finding);
}

bool sv_clusters_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load_members(scan, SV_EXTENT_NO_SUMMARIES, findings, err))
		return false;
	if (scan->has_members)
		sv_scan_examine_members(scan, (struct sv_work){examine, NULL, findings});
	if (!scan->fleet->installed)
		return true;
	sv_findings_set(findings, "sveltos", sv_install_describe_release(&scan->fleet->install));
	bool by_profile = scan->selection->profiles.count;
	sv_scan_examine(scan, by_profile ? SV_INVOLVED_CLUSTERS : SV_SELECTED_CLUSTERS,
			(struct sv_work){examine, NULL, findings});
	return true;
}
