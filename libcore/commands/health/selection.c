#include "commands/health/selection.h"

#include "base/text.h"
#include "controller/helm_release.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "doc/manifest.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "template/template.h"

struct summary_search {
	struct sv_job *job;
	struct sv_health_selection *selection;
	const struct sv_summary *summary;
	const json_t *object;
	bool found;
	bool incomplete;
};

static void offer(struct summary_search *search, struct sv_ref ref)
{
	search->found |= sv_selects_object(search->job->scan->selection, ref);
}

static void offer_recorded(struct summary_search *search, enum sv_feature feature)
{
	const json_t *recorded =
		sv_record_feature_peek(sv_job_record_peek(search->job), search->summary, feature);
	sv_json_each_member(key, object, sv_at(recorded, "objects"))
		offer(search, sv_ref_from_json(object));
	search->incomplete |= !recorded && sv_feature_state(search->summary, search->object,
							    feature) == SV_FEATURE_PROVISIONED;
}

/* NULL when there is no way in, or under --shallow. */
static struct sv_releases *releases_peek(struct summary_search *search)
{
	struct sv_health_selection *selection = search->selection;
	sv_auto_error ignored = {0}; /* judging the summary meets the same failure */
	struct sv_api *api =
		search->job->scan->options.shallow
			? NULL
			: sv_client_api_peek(search->job->client, search->summary, &ignored);
	if (api != selection->api) {
		sv_releases_free(selection->releases);
		selection->releases = api ? sv_releases_new(api) : NULL;
		selection->api = api;
	}
	return selection->releases;
}

static void offer_stored(struct summary_search *search, struct sv_ref release)
{
	struct sv_releases *releases = releases_peek(search);
	sv_auto_error err = {0};
	const struct sv_release *stored =
		releases ? sv_releases_get_peek(releases, release.namespace, release.name, &err)
			 : NULL;
	json_auto_t *objects = stored ? sv_manifest_objects("manifest", stored->manifest,
							    strlen(stored->manifest), &err)
				      : NULL;
	search->incomplete |= !objects && err.code != SV_NOT_FOUND;
	sv_json_each(object, objects) {
		struct sv_ref ref = sv_ref_of(object);
		ref.namespace = sv_or(ref.namespace, release.namespace);
		offer(search, ref);
	}
}

static void offer_releases(struct summary_search *search)
{
	const struct sv_job *job = search->job;
	/* Under --shallow a release counts for its own namespace only. */
	bool stored = !job->cluster->pull &&
		      (!job->scan->options.shallow || job->scan->selection->objects.count);
	sv_json_each(entry, sv_release_entries_peek(search->object)) {
		struct sv_ref release = sv_release_entry_ref(entry);
		offer(search, release);
		if (stored && (!search->found || job->scan->selection->objects.count))
			offer_stored(search, release);
	}
}

/* What is not deployed yet, or fails to be, is in no record. */
static void offer_wanted(struct summary_search *search, enum sv_feature feature)
{
	const struct sv_job *job = search->job;
	/* Only rendering its charts tells what a pull-mode cluster has. */
	bool by_chart = job->cluster->pull && !job->scan->options.shallow;
	const struct sv_target target = {.helm = by_chart ? SV_HELM_STORED : SV_HELM_STORED_ONLY};
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(job->scan->renderer, search->summary, feature, &target);
	for (size_t i = 0; i < desired->objects.count; i++)
		offer(search, sv_ref_of(desired->objects.all[i].object));
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		offer(search, sv_release_ref(release->namespace, release->name));
		search->incomplete |= sv_template_has_actions(release->namespace);
	}
	search->incomplete |= !desired->complete && (feature != SV_FEATURE_HELM || by_chart);
}

/* An edit may be about to bring it. That a source cannot be rendered is no sign of that. */
static void offer_undeployed(struct summary_search *search, enum sv_feature feature)
{
	bool incomplete = search->incomplete;
	offer_wanted(search, feature);
	search->incomplete = incomplete;
}

static void offer_feature(struct summary_search *search, enum sv_feature feature)
{
	const struct sv_summary *summary = search->summary;
	enum sv_feature_state state = sv_feature_state(summary, search->object, feature);
	if (state < SV_FEATURE_PROVISIONED)
		return;
	if (feature == SV_FEATURE_HELM)
		offer_releases(search);
	else
		offer_recorded(search, feature);
	bool unlisted = feature == SV_FEATURE_HELM &&
			(summary->cluster->pull ||
			 !json_array_size(sv_release_entries_peek(search->object)));
	if (state != SV_FEATURE_PROVISIONED || unlisted)
		offer_wanted(search, feature);
	else if (search->job->scan->options.wait && !search->found)
		offer_undeployed(search, feature);
}

static bool is_named(struct sv_selection *selection, const struct sv_summary *summary)
{
	struct sv_ref ref = sv_summary_ref(summary);
	bool by_name = sv_selects_object(selection, ref);
	ref.kind = summary->profile->kind;
	ref.name = summary->profile->name;
	bool by_profile = sv_selects_object(selection, ref);
	return by_name || by_profile;
}

static bool names_a_binding(const struct sv_pattern *pattern)
{
	static const char *const kinds[] = {"ClusterSummary",  "ClusterProfile",
					    "Profile",         "ClusterHealthCheck",
					    "ResourceBinding", "ClusterResourceBinding"};
	for (size_t i = 0; pattern->kind && i < SV_COUNT(kinds); i++)
		if (sv_kind_is_named(pattern->kind, "", kinds[i]))
			return true;
	return false;
}

static bool names_only_bindings(const struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!names_a_binding(&patterns->all[i]))
			return false;
	return patterns->count;
}

static bool names_where_clusters_are(const struct sv_scan *scan)
{
	for (size_t i = 0; !scan->selection->objects.count && i < scan->fleet->cluster_count; i++)
		if (sv_equal(scan->fleet->clusters[i]->namespace, scan->selection->namespace))
			return true;
	return false;
}

bool sv_health_selects(struct sv_health_selection *selection, const struct sv_summary *summary)
{
	const struct sv_scan *scan = selection->job->scan;
	if (is_named(scan->selection, summary))
		return true;
	if (names_only_bindings(&scan->selection->objects))
		return false;
	json_auto_t *object = sv_summary_object(summary);
	struct summary_search search = {selection->job, selection, summary, object};
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		offer_feature(&search, feature);
	/* If -n names a namespace of clusters, it means those, and others are not to raise gaps. */
	return search.found || (search.incomplete && !names_where_clusters_are(scan));
}

void sv_health_selection_clear(struct sv_health_selection *selection)
{
	sv_releases_free(selection->releases);
}
