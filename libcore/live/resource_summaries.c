#include "live/resource_summaries.h"

#include "base/text.h"

struct report_reading {
	struct sv_resource_summaries *agent_reports;
	const struct sv_fleet *fleet;
	const struct sv_cluster *found_in;
};

static char *summary_key(const struct sv_summary *summary)
{
	return sv_format("%s/%s", summary->cluster->namespace, summary->name);
}

const struct sv_resource_summary *
sv_resource_summaries_find_peek(const struct sv_resource_summaries *agent_reports,
				const struct sv_summary *summary)
{
	if (!agent_reports->count)
		return NULL;
	sv_auto_free char *key = summary_key(summary);
	const json_t *index = json_object_get(agent_reports->by_summary, key);
	return index ? &agent_reports->all[json_integer_value(index)] : NULL;
}

static void take_report(void *context, json_t *object)
{
	struct report_reading *reading = context;
	struct sv_resource_summaries *agent_reports = reading->agent_reports;
	struct sv_resource_summary *agent_report =
		SV_APPEND(agent_reports->all, agent_reports->count);
	sv_resource_summary_read(agent_report, object, reading->fleet, reading->found_in);
	if (agent_report->routing == SV_ROUTING_STRAY)
		return;
	const struct sv_resource_summary *rival =
		sv_resource_summaries_find_peek(agent_reports, agent_report->summary);
	if (rival && (sv_resource_summary_is_flagged(rival) ||
		      !sv_resource_summary_is_flagged(agent_report)))
		return;
	sv_auto_free char *key = summary_key(agent_report->summary);
	json_object_set_new(agent_reports->by_summary, key,
			    json_integer((json_int_t)agent_reports->count - 1));
}

static struct sv_list begin_list(struct report_reading *reading, const char *namespace)
{
	reading->agent_reports->by_summary = json_object();
	return (struct sv_list){.api_version = SV_LIB_API,
				.kind = "ResourceSummary",
				.namespace = namespace,
				.each = take_report,
				.context = reading};
}

static void end_list(struct sv_resource_summaries *agent_reports, struct sv_list *list)
{
	agent_reports->unserved = list->error.code == SV_NOT_SERVED;
	if (list->error.code && !agent_reports->unserved)
		sv_error_copy(&agent_reports->error, &list->error);
	sv_list_clear(list);
}

static bool detects_drift(const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (cluster->summaries[i]->selected &&
		    sv_spec_sync_mode(cluster->summaries[i]->spec) == SV_SYNC_DRIFT_DETECTION)
			return true;
	return false;
}

static enum sv_agent_mode agent_mode(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	return sv_install_agent_mode(&fleet->install, SV_ROLE_ADDONS, cluster->shard);
}

static void note_if_stopped(void *stopped_agents, json_t *agent)
{
	sv_auto_free char *cluster = sv_format("%s/%s", sv_object_label(agent, "cluster-namespace"),
					       sv_object_label(agent, "cluster-name"));
	if (sv_deployment_is_stopped(agent))
		json_object_set_new(stopped_agents, cluster, json_true());
}

json_t *sv_stopped_agents_in_management(const struct sv_fleet *fleet,
					struct sv_management_cache *cache)
{
	if (sv_install_agent_mode(&fleet->install, SV_ROLE_ADDONS, "") != SV_AGENTLESS)
		return NULL;
	json_t *stopped = json_object();
	sv_auto(sv_list_clear) struct sv_list agents = {
		.api_version = "apps/v1",
		.kind = "Deployment",
		.namespace = fleet->install.namespace,
		.label_selector = "feature=drift-detection",
		.skip_managed_fields = true,
		.each = note_if_stopped,
		.context = stopped,
	};
	sv_cache_list(cache, &agents, 1);
	return stopped;
}

struct sv_resource_summaries sv_resource_summaries_of_management(const struct sv_fleet *fleet,
								 struct sv_management_cache *cache)
{
	struct sv_resource_summaries agent_reports = {0};
	const char *namespace = NULL;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (!detects_drift(cluster) ||
		    (!cluster->pull && agent_mode(fleet, cluster) == SV_AGENT_IN_CLUSTER))
			continue;
		namespace = !namespace || sv_equal(namespace, cluster->namespace)
				    ? cluster->namespace
				    : "";
	}
	if (!namespace)
		return agent_reports;
	/* No label selector: mirrors have no labels. */
	struct report_reading reading = {&agent_reports, fleet, NULL};
	struct sv_list list = begin_list(&reading, namespace);
	sv_cache_list(cache, &list, 1);
	end_list(&agent_reports, &list);
	return agent_reports;
}

struct sv_resource_summaries sv_resource_summaries_of_cluster(const struct sv_fleet *fleet,
							      const struct sv_cluster *cluster,
							      struct sv_cluster_client *client)
{
	struct sv_resource_summaries agent_reports = {0};
	if (cluster->pull || agent_mode(fleet, cluster) == SV_AGENTLESS || !detects_drift(cluster))
		return agent_reports;
	struct sv_api *api = sv_client_api_peek(client, NULL, &agent_reports.error);
	if (!api)
		return agent_reports;
	struct report_reading reading = {&agent_reports, fleet, cluster};
	struct sv_list list = begin_list(&reading, fleet->install.namespace);
	sv_api_list(api, &list, 1);
	end_list(&agent_reports, &list);
	return agent_reports;
}

void sv_resource_summaries_clear(struct sv_resource_summaries *agent_reports)
{
	for (size_t i = 0; i < agent_reports->count; i++)
		sv_resource_summary_clear(&agent_reports->all[i]);
	free(agent_reports->all);
	json_decref(agent_reports->by_summary);
	sv_error_clear(&agent_reports->error);
	*agent_reports = (struct sv_resource_summaries){0};
}

char *sv_drift_agent_obstacle(const struct sv_resource_summaries *agent_reports,
			      const struct sv_fleet *fleet, const struct sv_cluster *cluster,
			      struct sv_cluster_client *client)
{
	if (cluster->pull || agent_mode(fleet, cluster) != SV_AGENT_IN_CLUSTER)
		return NULL;
	if (agent_reports->unserved)
		return sv_copy("the cluster has no ResourceSummary CRD");
	const char *expected = sv_install_flag_peek(&fleet->install, cluster->shard, "version");
	sv_auto_error err = {0};
	struct sv_api *api = *expected ? sv_client_api_peek(client, NULL, &err) : NULL;
	if (!api)
		return NULL;
	json_auto_t *record =
		sv_api_get(api,
			   (struct sv_ref){"v1", "ConfigMap", fleet->install.namespace,
					   "drift-detection-version"},
			   &err);
	const char *actual = sv_text_at(record, "data", "version");
	if ((!record && err.code != SV_NOT_FOUND) || sv_equal(actual, expected))
		return NULL;
	return sv_format("the cluster's drift agent records %s, but the controller is %s",
			 sv_or(actual, "no version"), expected);
}

bool sv_drift_agent_is_stopped(const json_t *stopped_in_management, const struct sv_fleet *fleet,
			       const struct sv_cluster *cluster, struct sv_cluster_client *client)
{
	if (!cluster->pull && agent_mode(fleet, cluster) == SV_AGENTLESS)
		return sv_at(stopped_in_management, cluster->id) != NULL;
	sv_auto_error ignored = {0};
	struct sv_api *api = client ? sv_client_api_peek(client, NULL, &ignored) : NULL;
	const struct sv_ref ref = {"apps/v1", "Deployment", fleet->install.namespace,
				   "drift-detection-manager"};
	json_auto_t *agent = api ? sv_api_get(api, ref, &ignored) : NULL;
	return sv_deployment_is_stopped(agent);
}
