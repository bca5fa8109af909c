#include "controller/resource_summary.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/compat/stamps.h"
#include "controller/holds.h"
#include "doc/json_text.h"
#include "doc/selector.h"

#define CLUSTER_NAME_LABEL "version.projectsveltos.io/clustername"
#define CLUSTER_TYPE_LABEL "version.projectsveltos.io/clustertype"

const char *sv_resource_summary_flag_peek(enum sv_feature feature)
{
	static const char *const flags[] = {
		[SV_FEATURE_RESOURCES] = "resourcesChanged",
		[SV_FEATURE_HELM] = "helmResourcesChanged",
		[SV_FEATURE_KUSTOMIZE] = "kustomizeResourcesChanged",
	};
	return flags[feature];
}

/*
 * Whether the profile matches the cluster only by clusterRefs entries that the drift collector will
 * not recognise. The controller copies them as written, and compares whole references.
 */
static bool named_only_in_vain(const struct sv_profile *profile, const struct sv_fleet *fleet,
			       const struct sv_cluster *cluster)
{
	const char *api_version =
		sv_equal(cluster->type, "Capi") ? fleet->install.capi_api : SV_LIB_API;
	bool named = false;
	sv_json_each(reference, sv_at(profile->spec, "clusterRefs")) {
		if (!sv_equal(sv_text_at(reference, "name"), cluster->name) ||
		    sv_fleet_cluster_by_ref_peek(fleet, reference) != cluster)
			continue;
		if (sv_equal(sv_text_at(reference, "apiVersion"), api_version) &&
		    !sv_at(reference, "uid"))
			return false;
		named = true;
	}
	if (!named || json_array_size(sv_at(profile->spec, "setRefs")))
		return false;
	sv_auto_error err = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_from_json(sv_at(profile->spec, "clusterSelector"), &err);
	return !selector || sv_selector_is_empty(selector) ||
	       !sv_selector_matches(selector, sv_at(cluster->object, "metadata", "labels"));
}

static const char *match_obstacle(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	const char *obstacle = "no profile with drift detection matches the cluster any more";
	for (size_t i = 0; i < cluster->matched_count; i++) {
		const struct sv_profile *profile = cluster->matched_by[i];
		if (sv_spec_sync_mode(profile->spec) != SV_SYNC_DRIFT_DETECTION)
			continue;
		if (!named_only_in_vain(profile, fleet, cluster))
			return NULL;
		obstacle = "clusterRefs names the cluster with a uid or an old apiVersion, which "
			   "the drift collector does not recognise";
	}
	return fleet->profiles_unread.code ? NULL : obstacle;
}

const char *sv_routing_obstacle_peek(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	/* A stopped controller ignores nothing: it reads the reports once it runs again. */
	unsigned holds = sv_cluster_holds(fleet, cluster) & ~SV_HOLD_STOPPED;
	if (holds || !cluster->object)
		return sv_holds_clause_peek(holds);
	if (!sv_one_of(sv_install_flag_peek(&fleet->install, cluster->shard, "report-mode"), "",
		       "0"))
		return "the controller's --report-mode turns collection off";
	if (!sv_cluster_is_onboarded(fleet, cluster))
		return "the cluster lacks the controller's onboarding annotation";
	return match_obstacle(fleet, cluster);
}

static void route(struct sv_resource_summary *agent_report, enum sv_routing routing,
		  const char *why)
{
	agent_report->routing = routing;
	agent_report->why = why;
}

static void route_unless(struct sv_resource_summary *agent_report, const char *obstacle)
{
	route(agent_report, obstacle ? SV_ROUTING_IGNORED : SV_ROUTING_PROCESSED, obstacle);
}

/* With agents, the controller reads a namespace's mirrors for any pull-mode cluster in it. */
static const char *mirror_obstacle(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	const char *obstacle = sv_routing_obstacle_peek(fleet, cluster);
	for (size_t i = 0; obstacle && i < fleet->cluster_count; i++) {
		const struct sv_cluster *other = fleet->clusters[i];
		if (other->pull && sv_equal(other->namespace, cluster->namespace) &&
		    !sv_routing_obstacle_peek(fleet, other))
			return NULL;
	}
	return obstacle;
}

static void route_in_management(struct sv_resource_summary *agent_report, const json_t *object,
				const struct sv_fleet *fleet)
{
	const struct sv_cluster *cluster = agent_report->summary->cluster;
	const char *name = sv_object_label(object, CLUSTER_NAME_LABEL);
	const char *type = sv_object_label(object, CLUSTER_TYPE_LABEL);
	enum sv_agent_mode mode =
		sv_install_agent_mode(&fleet->install, SV_ROLE_ADDONS, cluster->shard);

	if (mode == SV_AGENT_IN_CLUSTER && cluster->pull) {
		route_unless(agent_report, mirror_obstacle(fleet, cluster));
	} else if (mode == SV_AGENT_IN_CLUSTER) {
		route(agent_report, SV_ROUTING_STRAY,
		      "this cluster's reports are read from its own agent");
	} else if (*name && *type) {
		const struct sv_cluster *named =
			sv_fleet_cluster_peek(fleet, type, cluster->namespace, name);
		route_unless(agent_report, named ? sv_routing_obstacle_peek(fleet, named)
						 : "its labels name no registered cluster");
	} else if (cluster->pull) {
		route_unless(agent_report, sv_routing_obstacle_peek(fleet, cluster));
		if (!agent_report->why)
			route(agent_report, SV_ROUTING_UNLABELLED,
			      "it has no cluster labels, and an agentless controller without the "
			      "fix for pull mode never reads such a report");
	} else {
		route(agent_report, SV_ROUTING_STRAY,
		      "it has no cluster labels, and its cluster is not in pull mode");
	}
}

static void route_report(struct sv_resource_summary *agent_report, const json_t *object,
			 const struct sv_fleet *fleet, const struct sv_cluster *found_in)
{
	if (!agent_report->summary)
		route(agent_report, SV_ROUTING_STRAY, "it names no existing ClusterSummary");
	else if (!found_in)
		route_in_management(agent_report, object, fleet);
	else if (agent_report->summary->cluster != found_in)
		route(agent_report, SV_ROUTING_STRAY,
		      "it names the ClusterSummary of another cluster");
	else
		route_unless(agent_report, sv_routing_obstacle_peek(fleet, found_in));

	if (agent_report->routing == SV_ROUTING_STRAY)
		return;
	if (sv_object_is_deleting(object))
		route_unless(agent_report, "the ResourceSummary is being deleted");
	else if (agent_report->summary->deleting)
		route_unless(agent_report, "the ClusterSummary is being deleted");
}

/* When the first flag was raised, by managedFields. A later write by its manager hides that. */
static int64_t flag_time(const struct sv_resource_summary *agent_report, const json_t *object)
{
	int64_t oldest = 0;
	sv_json_each(entry, sv_at(object, "metadata", "managedFields")) {
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
			if (!agent_report->flagged[feature])
				continue;
			sv_auto_free char *field =
				sv_format("f:%s", sv_resource_summary_flag_peek(feature));
			int64_t time = 0;
			if (sv_at(entry, "fieldsV1", "f:status", field) &&
			    sv_time_parse(sv_text_at(entry, "time"), &time) &&
			    (!oldest || time < oldest))
				oldest = time;
		}
	}
	return oldest;
}

static void add_key(json_t *keys, const json_t *resource, const char *namespace)
{
	sv_auto_free char *api_version =
		sv_api_version(sv_text_at(resource, "group"), sv_text_at(resource, "version"));
	sv_auto_free char *key =
		sv_ref_key((struct sv_ref){api_version, sv_text_at(resource, "kind"), namespace,
					   sv_text_at(resource, "name")});
	json_object_set_new(keys, key, json_true());
}

static void add_watched(json_t *details, enum sv_feature feature, const json_t *resources,
			const char *release_namespace)
{
	sv_json_each(resource, resources) {
		if (sv_true_at(resource, "ignoreForConfigurationDrift"))
			continue;
		json_t *keys = sv_json_ensure_object_peek(details, sv_feature_name_peek(feature));
		const char *namespace = sv_text_at(resource, "namespace");
		add_key(keys, resource, namespace);
		/* A chart's entry does not say whether its kind is namespaced. */
		if (release_namespace)
			add_key(keys, resource, *namespace ? "" : release_namespace);
	}
}

static char *details_text(const json_t *object)
{
	static const char *const kept[] = {"driftedHelmCharts", "driftedResources"};
	json_auto_t *details = json_object();
	const json_t *spec = sv_at(object, "spec");
	add_watched(details, SV_FEATURE_RESOURCES, sv_at(spec, "resources"), NULL);
	add_watched(details, SV_FEATURE_KUSTOMIZE, sv_at(spec, "kustomizeResources"), NULL);
	sv_json_each(chart, sv_at(spec, "chartResources"))
		add_watched(details, SV_FEATURE_HELM, sv_at(chart, "group"),
			    sv_text_at(chart, "releaseNamespace"));
	for (size_t i = 0; i < SV_COUNT(kept); i++)
		if (json_array_size(sv_at(object, "status", kept[i])))
			sv_json_copy_member(details, sv_at(object, "status"), kept[i]);
	return sv_json_dump(details, SV_JSON_PLAIN);
}

void sv_resource_summary_read(struct sv_resource_summary *agent_report,
			      const json_t *resource_summary, const struct sv_fleet *fleet,
			      const struct sv_cluster *found_in)
{
	*agent_report = (struct sv_resource_summary){
		.namespace = sv_copy(sv_object_namespace(resource_summary)),
		.name = sv_copy(sv_object_name(resource_summary)),
		.summary = sv_fleet_summary_peek(
			fleet,
			sv_compat_stamp_peek(resource_summary, SV_KEY("cluster-summary-namespace")),
			sv_compat_stamp_peek(resource_summary, SV_KEY("cluster-summary-name"))),
		.in_management = !found_in,
		.written_at = sv_object_written_at(resource_summary),
		.details = details_text(resource_summary),
	};
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		agent_report->flagged[feature] = sv_true_at(resource_summary, "status",
							    sv_resource_summary_flag_peek(feature));
	agent_report->flagged_at = flag_time(agent_report, resource_summary);
	route_report(agent_report, resource_summary, fleet, found_in);
}

void sv_resource_summary_clear(struct sv_resource_summary *agent_report)
{
	free(agent_report->namespace);
	free(agent_report->name);
	free(agent_report->details);
	*agent_report = (struct sv_resource_summary){0};
}

struct sv_ref sv_resource_summary_ref(const struct sv_resource_summary *agent_report)
{
	return (struct sv_ref){SV_LIB_API, "ResourceSummary", agent_report->namespace,
			       agent_report->name};
}

bool sv_resource_summary_is_flagged(const struct sv_resource_summary *agent_report)
{
	return agent_report->flagged[SV_FEATURE_RESOURCES] ||
	       agent_report->flagged[SV_FEATURE_HELM] ||
	       agent_report->flagged[SV_FEATURE_KUSTOMIZE];
}

const char *sv_resource_summary_ignored_peek(const struct sv_resource_summary *agent_report,
					     int64_t now)
{
	/* No version tells whether a controller has the pull-mode fix; only an old flag does. */
	if (agent_report->routing == SV_ROUTING_UNLABELLED &&
	    (!agent_report->flagged_at ||
	     now - agent_report->flagged_at <= SV_IGNORED_FLAG_SECONDS))
		return NULL;
	return agent_report->why;
}

json_t *sv_resource_summary_details(const struct sv_resource_summary *agent_report)
{
	sv_auto_error err = {0};
	return sv_json_parse(agent_report->details, strlen(agent_report->details), &err);
}

bool sv_resource_summary_lists(const json_t *details, enum sv_feature feature, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_true_at(details, sv_feature_name_peek(feature), key);
}
