#include "commands/inventory/lineage.h"

#include "base/text.h"
#include "commands/inventory/object_search.h"
#include "commands/inventory/views.h"
#include "controller/owner.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/provenance.h"
#include "fleet/identity.h"
#include "report/gaps.h"

struct sv_lineage sv_lineage_begin(struct sv_job *job)
{
	struct sv_lineage lineage = {job, .renders = json_object()};
	sv_recorded_find(job, false, &lineage.look.findings);
	lineage.look.list = sv_findings_list(&lineage.look.findings);
	sv_each_finding(finding, lineage.look.list) {
		sv_auto_free char *key = sv_finding_key(finding);
		sv_map_put(&lineage.recorded, key, finding);
	}
	return lineage;
}

void sv_lineage_clear(struct sv_lineage *lineage)
{
	sv_map_clear(&lineage->recorded, NULL);
	sv_look_clear(&lineage->look);
	json_decref(lineage->renders);
}

static bool is_deployed(const json_t *object)
{
	enum sv_mark mark = sv_stamps_read(object).mark;
	/* A ReplicaSet has its Deployment's annotations, Helm's among them. */
	if (mark == SV_MARK_HELM)
		return !sv_true_at(sv_parent_reference_peek(object), "controller");
	return mark != SV_MARK_NONE && mark != SV_MARK_COPIED;
}

static json_t *render_sources(struct sv_job *job, const struct sv_summary *summary,
			      enum sv_feature feature)
{

	sv_auto_error ignored = {0}; /* without the cluster, scopes are inferred */
	struct sv_target target = {sv_client_api_peek(job->client, NULL, &ignored),
				   sv_client_management_peek(job->client)};
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(job->scan->renderer, summary, feature, &target);
	json_t *sources = json_object();
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		sv_auto_free char *key = sv_located_key(sv_ref_of(wanted->object), wanted->local);
		json_object_set_new(sources, key, sv_wanted_source(wanted));
	}
	if (summary->selected)
		sv_findings_render_gaps(job->findings, desired);
	return json_pack("{sb so}", "complete", desired->complete, "sources", sources);
}

/* The stamps name the source; only a render finds the key or file within it. */
static void find_key(struct sv_lineage *lineage, const struct sv_summary *summary,
		     enum sv_feature feature, const json_t *deployed,
		     const struct sv_finding *finding)
{
	sv_auto_free char *name = sv_format("%s %d", summary->profile->id, feature);
	if (!sv_at(lineage->renders, name))
		json_object_set_new(lineage->renders, name,
				    render_sources(lineage->job, summary, feature));
	sv_auto_free char *key = sv_located_key(sv_ref_of(deployed), finding->place.local);
	json_t *source = sv_at(lineage->renders, name, "sources", key);
	if (source)
		json_object_set(finding->details, "source", source);
	else if (sv_true_at(lineage->renders, name, "complete"))
		sv_details_note(finding->details,
				"the profile no longer gives it; see `kubectl sveltos stale`");
}

/* `owner` is the id of the profile that the stamps name. */
static void trace_stamps(struct sv_lineage *lineage, const json_t *deployed, const char *owner,
			 struct sv_finding *finding)
{
	const struct sv_job *job = lineage->job;
	struct sv_stamps stamps = sv_stamps_read(deployed);
	if (*stamps.reference.name)
		json_object_set_new(finding->details, "source",
				    sv_source_to_json(stamps.reference));
	if (!sv_stamps_fit_cluster(&stamps, job->cluster, finding->place.local)) {
		json_object_set_new(finding->details, "message",
				    sv_json_format("%s %s deployed it for another registration, %s",
						   stamps.owner_kind, stamps.owner_name,
						   stamps.cluster));
		return;
	}
	finding->place.profile = owner;
	if (stamps.feature != SV_FEATURE_COUNT)
		finding->place.feature = sv_feature_name_peek(stamps.feature);
	const struct sv_profile *profile = sv_fleet_profile_by_id_peek(job->scan->fleet, owner);
	const struct sv_summary *summary =
		profile ? sv_cluster_summary_peek(job->cluster, profile) : NULL;
	if (!summary)
		sv_details_note(
			finding->details,
			"that profile no longer manages this cluster; see `kubectl sveltos stale`");
	else if (stamps.feature == SV_FEATURE_RESOURCES || stamps.feature == SV_FEATURE_KUSTOMIZE)
		find_key(lineage, summary, stamps.feature, deployed, finding);
}

static void trace_release(const struct sv_lineage *lineage, const struct sv_stamps *stamps,
			  struct sv_finding *finding)
{
	struct sv_ref release = sv_release_ref(stamps->release_namespace, stamps->release_name);
	json_object_set_new(finding->details, "source", sv_ref_to_json(release));
	sv_auto_free char *key = sv_located_key(release, false);
	const struct sv_finding *recorded = sv_map_get_peek(&lineage->recorded, key);
	if (recorded)
		sv_json_copy_member(finding->details, recorded->details, "chart");
	/* A release whose deploy failed is missing from the record, but not from its summary. */
	const struct sv_summary *manager = sv_release_manager_peek(lineage->job->cluster, release);
	if (!manager && !recorded) {
		sv_json_set_text(finding->details, "message", "no profile manages that release");
		return;
	}
	finding->place.profile = manager ? manager->profile->id : recorded->place.profile;
	finding->place.feature = sv_feature_name_peek(SV_FEATURE_HELM);
}

void sv_lineage_report(const struct sv_lineage *lineage, const struct sv_finding *finding)
{
	const struct sv_scan *scan = lineage->job->scan;
	const struct sv_profile *profile =
		sv_fleet_profile_by_id_peek(scan->fleet, finding->place.profile);
	struct sv_ref ref = finding->place.object;
	if ((scan->selection->profiles.count && !(profile && profile->selected)) ||
	    !sv_selects_kind(scan->selection, ref.api_version, ref.kind))
		return;
	json_t *owner = profile ? sv_profile_owner(profile->object) : NULL;
	if (owner)
		json_object_set_new(finding->details, "owner", owner);
	sv_findings_add(lineage->job->findings, sv_finding_share(finding));
}

void sv_lineage_trace(struct sv_lineage *lineage, struct sv_api *api, const json_t *live,
		      bool local)
{
	const struct sv_cluster *cluster = lineage->job->cluster;
	sv_auto_finding finding = {{cluster->id, cluster->type, .object = sv_ref_of(live), local},
				   .details = json_object()};
	json_auto_t *top =
		sv_object_search_owners(lineage->job, api, live, is_deployed, finding.details);
	struct sv_stamps stamps = sv_stamps_read(top);
	sv_auto_free char *owner = sv_stamps_profile_id(&stamps, cluster);
	if (stamps.mark == SV_MARK_HELM)
		trace_release(lineage, &stamps, &finding);
	else if (stamps.mark == SV_MARK_LEFT_BEHIND)
		sv_json_set_text(finding.details, "message",
				 "a profile with LeavePolicies left it behind");
	else if (stamps.mark == SV_MARK_COPIED)
		sv_json_set_text(finding.details, "message",
				 "something else made it and copied Sveltos' marks");
	else if (owner)
		trace_stamps(lineage, top, owner, &finding);
	else if (top)
		sv_json_set_text(finding.details, "message",
				 "nothing on it names a profile or a release");
	sv_lineage_report(lineage, &finding);
}
