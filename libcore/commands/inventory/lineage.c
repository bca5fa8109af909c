#include "commands/inventory/lineage.h"

#include "base/text.h"
#include "controller/owner.h"
#include "controller/stamps.h"
#include "desired/desired.h"
#include "desired/provenance.h"
#include "fleet/identity.h"
#include "report/note.h"

/* ownerReferences can form a loop. */
#define MAX_PARENTS 16

struct sv_lineage sv_lineage_begin(struct sv_job *job)
{
	struct sv_lineage lineage = {job, json_object(), json_object()};
	json_auto_t *items = sv_survey_recorded(job, false);
	sv_json_each(item, items) {
		sv_auto_free char *key = sv_located_key(sv_ref_from_json(sv_at(item, "object")),
							sv_at(item, "deploymentType"));
		json_object_set(lineage.recorded, key, item);
	}
	return lineage;
}

void sv_lineage_clear(struct sv_lineage *lineage)
{
	json_decref(lineage->recorded);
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

static json_t *get_parent(struct sv_api *api, const json_t *child, const json_t *reference,
			  struct sv_error *err)
{
	struct sv_ref ref = sv_ref_from_json(reference);
	const struct sv_kind *kind = sv_api_kind_peek(api, ref.api_version, ref.kind, err);
	if (!kind)
		return NULL;
	ref.namespace = kind->namespaced ? sv_object_namespace(child) : "";
	struct sv_call call = {SV_GET, ref, .metadata_only = true};
	json_t *parent = sv_api_call(api, &call, 1) ? json_incref(call.reply) : NULL;
	if (!parent)
		sv_error_copy(err, &call.error);
	sv_call_clear(&call);
	sv_json_set_text(parent, "apiVersion", ref.api_version);
	sv_json_set_text(parent, "kind", ref.kind);
	return parent;
}

static void explain_break(struct sv_job *job, json_t *item, const json_t *reference,
			  const struct sv_error *err)
{
	bool gone = err->code == SV_NOT_FOUND || err->code == SV_NOT_SERVED;
	json_object_set_new(item, "message",
			    sv_json_format("its owner, %s %s, %s", sv_text_at(reference, "kind"),
					   sv_text_at(reference, "name"),
					   gone ? "is gone" : "could not be read"));
	if (!gone)
		sv_report_gap(job->report, sv_place_cluster(job->cluster), err);
}

/* The first object on the way up that a deploy made, or the last. NULL when the way is broken. */
static json_t *climb(struct sv_job *job, struct sv_api *api, const json_t *live, json_t *item)
{
	json_auto_t *current = json_deep_copy(live);
	for (int depth = 0; depth < MAX_PARENTS && !is_deployed(current); depth++) {
		const json_t *reference = sv_parent_reference_peek(current);
		if (!reference)
			break;
		sv_auto_error err = {0};
		json_t *parent = get_parent(api, current, reference, &err);
		if (!parent) {
			explain_break(job, item, reference, &err);
			return NULL;
		}
		json_array_append_new(sv_json_ensure_array_peek(item, "parents"),
				      sv_ref_to_json(sv_ref_of(parent)));
		json_decref(current);
		current = parent;
	}
	return json_incref(current);
}

static json_t *render_sources(struct sv_job *job, const struct sv_summary *summary,
			      enum sv_feature feature)
{
	const struct sv_survey *survey = job->context;
	sv_auto_error ignored = {0}; /* without the cluster, scopes are inferred */
	struct sv_target target = {sv_client_api_peek(job->client, NULL, &ignored),
				   sv_client_management_peek(job->client)};
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(survey->renderer, summary, feature, &target);
	json_t *sources = json_object();
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		sv_auto_free char *key = sv_located_key(sv_ref_of(wanted->object), wanted->local);
		json_object_set_new(sources, key, sv_wanted_source(wanted));
	}
	for (size_t i = 0; summary->selected && i < desired->problem_count; i++)
		sv_report_gap(job->report, sv_place_feature(summary, feature),
			      &desired->problems[i].error);
	return json_pack("{sb so}", "complete", desired->complete, "sources", sources);
}

/* The stamps name the source; only a render finds the key or file within it. */
static void find_key(struct sv_lineage *lineage, const struct sv_summary *summary,
		     enum sv_feature feature, const json_t *deployed, json_t *item)
{
	sv_auto_free char *name = sv_format("%s %d", summary->profile->id, feature);
	if (!sv_at(lineage->renders, name))
		json_object_set_new(lineage->renders, name,
				    render_sources(lineage->job, summary, feature));
	sv_auto_free char *key = sv_located_key(sv_ref_of(deployed), sv_at(item, "deploymentType"));
	json_t *source = sv_at(lineage->renders, name, "sources", key);
	if (source)
		json_object_set(item, "source", source);
	else if (sv_true_at(lineage->renders, name, "complete"))
		sv_item_note(item, "the profile no longer gives it; see `kubectl sveltos stale`");
}

static void trace_stamps(struct sv_lineage *lineage, const struct sv_stamps *stamps,
			 const json_t *deployed, json_t *item)
{
	const struct sv_job *job = lineage->job;
	if (*stamps->reference.name)
		json_object_set_new(item, "source", sv_source_to_json(stamps->reference));
	if (!sv_stamps_fit_cluster(stamps, job->cluster, sv_at(item, "deploymentType"))) {
		json_object_set_new(item, "message",
				    sv_json_format("%s %s deployed it for another registration, %s",
						   stamps->owner_kind, stamps->owner_name,
						   stamps->cluster));
		return;
	}
	bool bare = sv_equal(stamps->owner_kind, "Profile") && !strchr(stamps->owner_name, '/');
	json_object_set_new(item, "profile",
			    sv_json_format("%s/%s%s%s", stamps->owner_kind,
					   bare ? job->cluster->namespace : "", bare ? "/" : "",
					   stamps->owner_name));
	if (stamps->feature != SV_FEATURE_COUNT)
		sv_json_set_text(item, "feature", sv_feature_name_peek(stamps->feature));
	const struct sv_profile *profile = sv_survey_profile_peek(job, sv_text_at(item, "profile"));
	const struct sv_summary *summary =
		profile ? sv_cluster_summary_peek(job->cluster, profile) : NULL;
	if (!summary)
		sv_item_note(item, "that profile no longer manages this cluster; see `kubectl "
				   "sveltos stale`");
	else if (stamps->feature == SV_FEATURE_RESOURCES || stamps->feature == SV_FEATURE_KUSTOMIZE)
		find_key(lineage, summary, stamps->feature, deployed, item);
}

/* A release whose deploy failed is missing from the record, but not from its summary. */
static const struct sv_summary *manager_peek(const struct sv_cluster *cluster,
					     struct sv_ref release)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		json_auto_t *object = sv_summary_object(cluster->summaries[i]);
		sv_json_each(entry, sv_at(object, "status", "helmReleaseSummaries"))
			if (sv_equal(sv_text_at(entry, "releaseName"), release.name) &&
			    sv_equal(sv_text_at(entry, "releaseNamespace"), release.namespace) &&
			    sv_equal(sv_text_at(entry, "status"), "Managing"))
				return cluster->summaries[i];
	}
	return NULL;
}

static void trace_release(struct sv_lineage *lineage, const struct sv_stamps *stamps, json_t *item)
{
	struct sv_ref release = sv_release_ref(stamps->release_namespace, stamps->release_name);
	json_object_set_new(item, "source", sv_ref_to_json(release));
	sv_auto_free char *key = sv_located_key(release, false);
	const json_t *recorded = sv_at(lineage->recorded, key);
	if (recorded)
		json_object_set(item, "chart", sv_at(recorded, "chart"));
	const struct sv_summary *manager = manager_peek(lineage->job->cluster, release);
	sv_json_set_text(item, "profile",
			 manager ? manager->profile->id : sv_text_at(recorded, "profile"));
	if (manager || recorded)
		sv_json_set_text(item, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	else
		sv_json_set_text(item, "message", "no profile manages that release");
}

json_t *sv_lineage_of(struct sv_lineage *lineage, struct sv_api *api, const json_t *live,
		      bool local)
{
	json_t *item = sv_place_cluster(lineage->job->cluster);
	json_object_set_new(item, "object", sv_ref_to_json(sv_ref_of(live)));
	sv_json_set_text(item, "deploymentType", local ? "Local" : "");
	json_auto_t *top = climb(lineage->job, api, live, item);
	if (!top)
		return item;
	struct sv_stamps stamps = sv_stamps_read(top);
	if (stamps.mark == SV_MARK_HELM)
		trace_release(lineage, &stamps, item);
	else if (stamps.mark == SV_MARK_LEFT_BEHIND)
		sv_json_set_text(item, "message", "a profile with LeavePolicies left it behind");
	else if (stamps.mark == SV_MARK_COPIED)
		sv_json_set_text(item, "message",
				 "something else made it and copied Sveltos' marks");
	else if (*stamps.owner_name)
		trace_stamps(lineage, &stamps, top, item);
	else
		sv_json_set_text(item, "message", "nothing on it names a profile or a release");
	return item;
}
