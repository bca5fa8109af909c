/* Which profiles, on which clusters, read a ConfigMap, Secret or other management object. */
#include "desired/source/usage.h"
#include "commands/inventory/views.h"
#include "controller/spec_copy.h"
#include "doc/selector.h"
#include "fleet/kind_names.h"
#include "kube/lists.h"

struct usage {
	struct sv_scan *scan;
	struct sv_findings *findings;
	json_t *seen;
	const char *note; /* for each item added, or NULL */
};

static void add_source(const struct usage *usage, const struct sv_summary *summary,
		       enum sv_feature feature, struct sv_ref ref)
{
	sv_auto_free char *identity = sv_ref_key(ref);
	sv_auto_free char *key = sv_format("%s %d %s", summary->profile->id, feature, identity);
	if (sv_at(usage->seen, key) ||
	    !sv_selects_kind(usage->scan->selection, ref.api_version, ref.kind) ||
	    !sv_selects_object(usage->scan->selection, ref))
		return;
	json_object_set_new(usage->seen, key, json_true());
	struct sv_finding finding = {sv_place_object(summary, feature, ref),
				     .details = json_object()};
	finding.place.in_management = true;
	if (!*summary->cluster->name)
		finding.place.cluster = finding.place.cluster_type = NULL;
	if (usage->note)
		sv_details_note(finding.details, "%s", usage->note);
	sv_findings_add(usage->findings, finding);
}

static void add_sources(const struct usage *usage, const struct sv_summary *summary)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		json_auto_t *sources = sv_summary_sources(usage->scan->renderer, summary, feature);
		sv_json_each(source, sources)
			add_source(usage, summary, feature, sv_ref_from_json(source));
	}
}

static void add_proposed(const struct usage *usage, const struct sv_profile *profile,
			 const struct sv_cluster *cluster)
{
	if (!profile->selected || !profile->spec)
		return;
	sv_auto(sv_summary_freep) struct sv_summary *summary = sv_summary_propose(profile, cluster);
	add_sources(usage, summary);
}

static void examine(struct sv_job *job)
{

	const struct sv_cluster *cluster = job->cluster;
	json_auto_t *seen = json_object();
	struct usage usage = {job->scan, job->findings, seen};
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (cluster->summaries[i]->selected)
			add_sources(&usage, cluster->summaries[i]);
	usage.note = "the profile names it, but that spec has not reached the cluster yet";
	for (size_t i = 0; i < cluster->matched_count; i++) {
		const struct sv_summary *summary =
			sv_cluster_summary_peek(cluster, cluster->matched_by[i]);
		if (!summary || sv_summary_is_outdated(summary))
			add_proposed(&usage, cluster->matched_by[i], cluster);
	}
	sv_job_examined(job);
}

static json_t *profiles_in_use(const struct sv_fleet *fleet)
{
	json_t *ids = json_object();
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		for (size_t j = 0; j < cluster->summary_count; j++)
			json_object_set_new(ids, cluster->summaries[j]->profile->id, json_true());
		for (size_t j = 0; j < cluster->matched_count; j++)
			json_object_set_new(ids, cluster->matched_by[j]->id, json_true());
	}
	return ids;
}

/* Deleting what such a profile names breaks the first cluster that it comes to match. */
static void add_idle_profiles(struct sv_scan *scan, struct sv_findings *findings)
{
	json_auto_t *in_use = profiles_in_use(scan->fleet);
	json_auto_t *seen = json_object();
	struct usage usage = {scan, findings, seen, "the profile matches no cluster"};
	/* A reference without a namespace takes its cluster's, which could be the one asked for. */
	char empty[] = "";
	struct sv_cluster anywhere = {
		"Sveltos", scan->selection->namespace ? scan->selection->namespace : empty, empty,
		empty};
	for (size_t i = 0; i < scan->fleet->profile_count; i++) {
		const struct sv_profile *profile = scan->fleet->profiles[i];
		if (!sv_at(in_use, profile->id) && sv_selects_shard(scan->selection, profile->id))
			add_proposed(&usage, profile, &anywhere);
	}
}

static void note_unused(void *context, json_t *object)
{
	const struct usage *usage = context;
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(object));
	if (sv_selects_object(usage->scan->selection, sv_ref_of(object)))
		sv_findings_note(usage->findings, SV_NO_PLACE, "no selected profile uses %s", name);
}

/* Tells a ConfigMap or Secret that nothing uses from a mistyped name, which stays an error. */
static void find_unused(struct sv_scan *scan, struct sv_findings *findings)
{
	struct usage usage = {scan, findings};
	static const char *const kinds[] = {"ConfigMap", "Secret"};
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < scan->selection->objects.count; i++) {
		const struct sv_pattern *pattern = &scan->selection->objects.all[i];
		sv_auto_free char *selector = sv_name_selector(pattern->name);
		for (size_t j = 0; !pattern->matched && j < SV_COUNT(kinds); j++)
			if (!pattern->kind || sv_kind_is_named(pattern->kind, "v1", kinds[j]))
				sv_lists_add(&lists, (struct sv_list){"v1", kinds[j],
								      scan->selection->namespace,
								      .field_selector = selector,
								      .metadata_only = true,
								      .each = note_unused,
								      .context = &usage});
	}
	if (lists.count)
		sv_cache_list(scan->access.cache, lists.all, lists.count);
}

void sv_usage_report(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_scan_examine(scan, SV_INVOLVED_CLUSTERS, (struct sv_work){examine, NULL, findings});
	if (!scan->selection->clusters.count && !scan->selection->labels)
		add_idle_profiles(scan, findings);
	if (scan->selection->shard_count <= 1)
		find_unused(scan, findings);
}
