/* The live objects and Helm releases that summaries recorded as deployed. */
#include "base/text.h"
#include "commands/health/probes.h"
#include "controller/helm_release.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "doc/manifest.h"
#include "report/quote.h"

/* What is read through one way into the cluster: the admin's, or a tenant's. */
struct probe_batch {
	struct sv_api *api;
	struct sv_probes remote;
	struct sv_probes *local;
	const json_t *record;
};

/* A provisioned feature with no record is a gap, not a feature that deployed nothing. */
static const json_t *recorded_peek(const struct probe_batch *batch, struct sv_subject *subject,
				   enum sv_feature feature)
{
	const json_t *recorded = sv_record_feature_peek(batch->record, subject->summary, feature);
	if (recorded || !batch->record ||
	    !sv_feature_is_deployed(subject->summary, subject->object, feature))
		return recorded;
	sv_auto_error err = {0};
	sv_error_set(&err, SV_NO_REPORT,
		     "the ClusterConfiguration has no record of what %s deployed; the next deploy "
		     "writes one, and --shallow does without",
		     sv_feature_name_peek(feature));
	sv_subject_unread(subject, "its workloads", &err);
	return NULL;
}

static void add_recorded(struct probe_batch *batch, struct sv_subject *subject,
			 enum sv_feature feature)
{
	const json_t *recorded = recorded_peek(batch, subject, feature);
	sv_json_each_member(key, object, sv_at(recorded, "objects"))
		sv_probes_add(sv_true_at(object, "local") ? batch->local : &batch->remote, subject,
			      feature, sv_ref_from_json(object));
}

static void add_manifest(struct probe_batch *batch, struct sv_subject *subject,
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

/* The chart version that a provisioned summary has and its release lacks, or NULL. */
static const char *other_version_peek(const struct sv_subject *subject,
				      const struct sv_release *stored)
{
	const struct sv_desired *desired = subject->desired[SV_FEATURE_HELM];
	if (!desired || !stored || stored->state != SV_RELEASE_DEPLOYED ||
	    sv_feature_state(subject->summary, subject->object, SV_FEATURE_HELM) !=
		    SV_FEATURE_PROVISIONED)
		return NULL;
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		if (release->stored == stored && release->action == SV_RELEASE_UPGRADE &&
		    !sv_equal(release->version, stored->version))
			return sv_release_shown_peek(release, "chartVersion", release->version);
	}
	return NULL;
}

static void add_release(struct probe_batch *batch, struct sv_subject *subject, struct sv_ref ref)
{
	sv_auto_error err = {0};
	const struct sv_release *release =
		sv_releases_get_peek(subject->releases, ref.namespace, ref.name, &err);
	if (!release && err.code != SV_NOT_FOUND) {
		sv_subject_unread(subject, "its Helm releases", &err);
		return;
	}
	bool failed = release && release->state == SV_RELEASE_FAILED;
	sv_auto_free char *why = failed ? sv_summary_quote(subject->job->scan->renderer,
							   subject->summary, release->description)
					: NULL;
	const char *wanted = other_version_peek(subject, release);
	const struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	sv_release_judge(&facts,
			 &(struct sv_release_case){subject->summary, subject->object, ref, release,
						   why, wanted},
			 &subject->health);
	if (release && release->state != SV_RELEASE_UNINSTALLED)
		add_manifest(batch, subject, release);
}

static void add_releases(struct probe_batch *batch, struct sv_subject *subject)
{
	const json_t *entries = sv_release_entries_peek(subject->object);
	/* `sveltosctl redeploy` erases the status. */
	if (!json_array_size(entries))
		entries = sv_at(recorded_peek(batch, subject, SV_FEATURE_HELM), "charts");
	sv_json_each(entry, entries) {
		struct sv_ref release = sv_release_entry_ref(entry);
		if (sv_release_entry_is_managed(entry) &&
		    sv_release_entry_peek(entries, release) == entry)
			add_release(batch, subject, release);
	}
}

/* In pull mode a chart arrives as plain objects, which only rendering it can name. */
static void add_rendered(struct probe_batch *batch, struct sv_subject *subject)
{
	const struct sv_target target = {subject->api,
					 sv_client_management_peek(subject->job->client),
					 subject->releases, SV_HELM_STORED};
	sv_auto(sv_desired_freep) struct sv_desired *desired = sv_desired_new(
		subject->job->scan->renderer, subject->summary, SV_FEATURE_HELM, &target);
	for (size_t i = 0; i < desired->problem_count; i++)
		sv_subject_unread(subject, "the objects of its charts",
				  &desired->problems[i].error);
	for (size_t i = 0; i < desired->objects.count; i++)
		sv_probes_add(&batch->remote, subject, SV_FEATURE_HELM,
			      sv_ref_of(desired->objects.all[i].object));
}

static void add_subject(struct probe_batch *batch, struct sv_subject *subject)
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

static void examine(struct sv_probes *probes, struct sv_api *api, struct sv_locals *locals)
{
	sv_probes_judge(probes, api, locals);
	sv_probes_explain_by_pods(probes, api);
	sv_probes_explain_by_surroundings(probes, api);
	sv_probes_blame(probes, locals != NULL);
}

static void judge_batch(struct probe_batch *batch, struct sv_subject *const *subjects, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (subjects[i]->api == batch->api)
			add_subject(batch, subjects[i]);
	examine(&batch->remote, batch->api, NULL);
	sv_probes_clear(&batch->remote);
}

void sv_health_of_workloads(struct sv_job *job, struct sv_subject *const *subjects, size_t count)
{
	const json_t *record = sv_job_record_peek(job);
	for (size_t i = 0; !record && i < count; i++)
		sv_subject_unread(subjects[i], "its workloads", &job->record_error);

	sv_auto(sv_probes_clear) struct sv_probes local = {0};
	for (size_t i = 0; i < count; i++) {
		struct probe_batch batch = {subjects[i]->api, .local = &local, .record = record};
		if (sv_subject_leads_batch(subjects, i))
			judge_batch(&batch, subjects + i, count - i);
	}
	if (local.count)
		examine(&local, sv_client_management_peek(job->client), job->scan->locals);
}
