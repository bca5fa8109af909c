#include "commands/health/workloads.h"

#include "base/text.h"
#include "commands/health/probes.h"
#include "controller/helm_release.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "doc/manifest.h"
#include "fleet/identity.h"

/* What is read through one way into the cluster: the admin's, or a tenant's. */
struct batch {
	struct sv_api *api;
	struct sv_releases *releases;
	struct sv_probes remote;
	struct sv_probes *local;
	const json_t *record;
};

static bool is_provisioned(const struct sv_subject *subject, enum sv_feature feature)
{
	return sv_feature_state(subject->summary, subject->object, feature) ==
	       SV_FEATURE_PROVISIONED;
}

/* A provisioned feature with no record is a gap, not a feature that deployed nothing. */
static const json_t *recorded_peek(const struct batch *batch, struct sv_subject *subject,
				   enum sv_feature feature)
{
	const json_t *recorded = sv_record_feature_peek(batch->record, subject->summary, feature);
	if (recorded || !batch->record || !is_provisioned(subject, feature))
		return recorded;
	sv_auto_error err = {0};
	sv_error_set(&err, SV_NO_REPORT,
		     "the ClusterConfiguration has no record of what %s deployed; the next deploy "
		     "writes one, and --shallow does without",
		     sv_feature_name_peek(feature));
	sv_subject_unread(subject, "its workloads", &err);
	return NULL;
}

static void add_recorded(struct batch *batch, struct sv_subject *subject, enum sv_feature feature)
{
	const json_t *recorded = recorded_peek(batch, subject, feature);
	sv_json_each_member(key, object, sv_at(recorded, "objects"))
		sv_probes_add(sv_true_at(object, "local") ? batch->local : &batch->remote, subject,
			      feature, sv_ref_from_json(object));
}

static void add_manifest(struct batch *batch, struct sv_subject *subject,
			 const struct sv_release *release)
{
	sv_auto_error err = {0};
	sv_auto_free char *name = sv_format("release %s/%s", release->namespace, release->name);
	json_auto_t *objects =
		sv_manifest_objects(name, release->manifest, strlen(release->manifest), &err);
	if (!objects)
		sv_subject_unread(subject, name, &err);
	sv_json_each(object, objects) {
		struct sv_ref ref = sv_ref_of(object);
		ref.namespace = sv_or(ref.namespace, release->namespace);
		sv_probes_add(&batch->remote, subject, SV_FEATURE_HELM, ref);
	}
}

static json_t *judge_stored(struct sv_subject *subject, const struct sv_release *release)
{
	const struct sv_survey *survey = subject->job->context;
	struct sv_health *health = &subject->health;
	if (sv_equal(release->status, "deployed")) {
		if (sv_feature_state(subject->summary, subject->object, SV_FEATURE_HELM) >=
		    SV_FEATURE_RETRYING)
			sv_health_note(health, "release %s/%s itself is deployed, at version %s",
				       release->namespace, release->name, release->version);
		return NULL;
	}
	if (!sv_equal(release->status, "failed"))
		return sv_health_cause_peek(health, SV_PROGRESSING, "ReleasePending",
					    "release %s/%s is %s", release->namespace,
					    release->name, release->status);
	sv_auto_free char *why =
		sv_summary_quote(&survey->judge, subject->summary, release->description);
	json_t *cause =
		sv_health_cause_peek(health, SV_FAILED, "ReleaseFailed", "release %s/%s failed: %s",
				     release->namespace, release->name, why);
	sv_cause_suggest_reconcile(cause, subject->summary);
	return cause;
}

/* A templated name cannot be told from the spec alone. */
static bool may_be_uninstalled(const struct sv_summary *summary, const char *name)
{
	sv_json_each(chart, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM)) {
		const char *own = sv_text_at(chart, "releaseName");
		if (sv_equal(sv_text_at(chart, "helmChartAction"), "Uninstall") &&
		    (sv_equal(own, name) || sv_contains(own, "{{")))
			return true;
	}
	return false;
}

static void add_release(struct batch *batch, struct sv_subject *subject, struct sv_ref ref)
{
	sv_auto_error err = {0};
	const struct sv_release *release =
		sv_releases_get_peek(batch->releases, ref.namespace, ref.name, &err);
	json_t *cause = NULL;
	if (release && !sv_equal(release->status, "uninstalled")) {
		cause = judge_stored(subject, release);
		add_manifest(batch, subject, release);
	} else if (!release && err.code != SV_NOT_FOUND) {
		sv_subject_unread(subject, "its Helm releases", &err);
	} else if (is_provisioned(subject, SV_FEATURE_HELM) &&
		   !may_be_uninstalled(subject->summary, ref.name)) {
		cause = sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "ReleaseMissing",
					     "release %s/%s was deployed, and is gone",
					     ref.namespace, ref.name);
		sv_cause_suggest_restoring(cause, subject->summary, ref);
	}
	if (cause) {
		sv_json_set_text(cause, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
		json_object_set_new(cause, "object", sv_ref_to_json(ref));
	}
}

static void name_release(json_t *releases, const json_t *entry, const char *namespace_key)
{
	struct sv_ref ref =
		sv_release_ref(sv_text_at(entry, namespace_key), sv_text_at(entry, "releaseName"));
	sv_auto_free char *key = sv_ref_key(ref);
	json_object_set_new(releases, key, sv_ref_to_json(ref));
}

static void add_releases(struct batch *batch, struct sv_subject *subject)
{
	const json_t *listed = sv_at(subject->object, "status", "helmReleaseSummaries");
	json_auto_t *releases = json_object();
	sv_json_each(entry, listed) {
		if (sv_equal(sv_text_at(entry, "status"), "Managing"))
			name_release(releases, entry, "releaseNamespace");
	}
	/* `sveltosctl redeploy` erases the status. */
	if (!json_array_size(listed)) {
		const json_t *recorded = recorded_peek(batch, subject, SV_FEATURE_HELM);
		sv_json_each(chart, sv_at(recorded, "charts"))
			name_release(releases, chart, "namespace");
	}
	sv_json_each_member(key, release, releases)
		add_release(batch, subject, sv_ref_from_json(release));
}

/* In pull mode a chart arrives as plain objects, which only rendering it can name. */
static void add_rendered(struct batch *batch, struct sv_subject *subject)
{
	const struct sv_survey *survey = subject->job->context;
	const struct sv_target target = {batch->api,
					 sv_client_management_peek(subject->job->client),
					 batch->releases, SV_HELM_STORED};
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(survey->renderer, subject->summary, SV_FEATURE_HELM, &target);
	for (size_t i = 0; i < desired->problem_count; i++)
		sv_subject_unread(subject, "the objects of its charts",
				  &desired->problems[i].error);
	for (size_t i = 0; i < desired->objects.count; i++)
		sv_probes_add(&batch->remote, subject, SV_FEATURE_HELM,
			      sv_ref_of(desired->objects.all[i].object));
}

static void add_subject(struct batch *batch, struct sv_subject *subject)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (!sv_spec_entries_peek(subject->summary->spec, feature))
			continue;
		if (feature != SV_FEATURE_HELM)
			add_recorded(batch, subject, feature);
		else if (subject->summary->cluster->pull)
			add_rendered(batch, subject);
		else
			add_releases(batch, subject);
	}
}

static void judge_batch(struct batch *batch, struct sv_subject *const *subjects, size_t count)
{
	batch->releases = sv_releases_new(batch->api);
	for (size_t i = 0; i < count; i++) {
		if (subjects[i]->api == batch->api)
			sv_releases_expect(batch->releases, subjects[i]->summary);
	}
	for (size_t i = 0; i < count; i++) {
		if (subjects[i]->api == batch->api)
			add_subject(batch, subjects[i]);
	}
	sv_releases_free(batch->releases);
	sv_probes_judge(&batch->remote, batch->api, NULL);
	sv_probes_clear(&batch->remote);
}

void sv_health_of_workloads(struct sv_job *job, struct sv_subject *const *subjects, size_t count)
{
	const struct sv_survey *survey = job->context;
	sv_auto_error err = {0};
	json_auto_t *record = sv_records_of_cluster(survey->records, job->cluster, &err);
	for (size_t i = 0; !record && i < count; i++)
		sv_subject_unread(subjects[i], "its workloads", &err);

	sv_auto_probes local = {0};
	for (size_t i = 0; i < count; i++) {
		struct batch batch = {subjects[i]->api, .local = &local, .record = record};
		if (sv_subject_leads_batch(subjects, i))
			judge_batch(&batch, subjects + i, count - i);
	}
	if (local.count)
		sv_probes_judge(&local, sv_client_management_peek(job->client), survey->locals);
}
