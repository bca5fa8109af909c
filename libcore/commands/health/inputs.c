/* When the inputs of an unfinished deploy were last written, which is when it came up. */
#include "base/clock.h"
#include "base/text.h"
#include "commands/health/subject.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"

static bool is_unfetched(const json_t *source)
{
	const json_t *fetched = sv_at(source, "status", "observedGeneration");
	/* Flux counts a spec as observed when it gives up on it, and keeps the artifact. */
	return sv_flux_kind_peek(sv_object_kind(source)) && fetched &&
	       (sv_json_integer(fetched) < sv_integer_at(source, "metadata", "generation") ||
		sv_condition_holds(sv_object_condition_peek(source, "Stalled")));
}

/* Leaves out who owns only labels, finalizers or owners. An apply may have given up the rest. */
static int64_t content_written_at(const json_t *source)
{
	int64_t latest = sv_time_of(sv_text_at(source, "metadata", "creationTimestamp"));
	sv_json_each(entry, sv_at(source, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		const json_t *metadata = sv_fields_member_peek(writer.fields, "metadata");
		if (writer.applies || !metadata || json_object_size(writer.fields) > 1 ||
		    sv_fields_member_peek(metadata, "annotations"))
			latest = sv_later(latest, sv_time_of(writer.time));
	}
	return latest;
}

/* Sveltos wakes for a new artifact, and not for what else Flux writes, as at each poll. */
static int64_t changed_at(const struct sv_summary *summary, const json_t *source)
{
	/* Only a templateResourceRef is read whole. */
	if (sv_one_of(sv_object_kind(source), "ConfigMap", "Secret") &&
	    !sv_at(summary->spec, "templateResourceRefs"))
		return content_written_at(source);
	int64_t fetched_at = sv_time_of(sv_text_at(source, "status", "artifact", "lastUpdateTime"));
	return fetched_at && !is_unfetched(source)
		       ? fetched_at
		       : sv_later(sv_object_writes(source).edit, sv_object_written_at(source));
}

static json_t *expect_sources(const struct sv_subject *subject, enum sv_feature feature)
{
	struct sv_scan *scan = subject->job->scan;
	json_t *sources = sv_summary_sources(scan->renderer, subject->summary, feature);
	sv_json_each(source, sources)
		sv_cache_expect(scan->access.cache, sv_ref_from_json(source));
	return sources;
}

void sv_subject_expect_edits(const struct sv_subject *subject)
{
	json_decref(expect_sources(subject, SV_FEATURE_COUNT));
}

static void read_sources(const struct sv_subject *subject, enum sv_feature feature,
			 struct sv_feature_inputs *inputs)
{
	struct sv_scan *scan = subject->job->scan;
	json_auto_t *sources = expect_sources(subject, feature);
	sv_json_each(source, sources) {
		sv_auto_error err = {0};
		const json_t *object =
			sv_cache_get_peek(scan->access.cache, sv_ref_from_json(source), &err);
		inputs->written_at =
			sv_later(inputs->written_at, changed_at(subject->summary, object));
		if (!object && !sv_error_is_absence(&err))
			inputs->sources_unseen = err.code;
		if (sv_renderer_has_checkout(scan->renderer, sv_ref_from_json(source)))
			inputs->sources_unseen = SV_UNSUPPORTED;
		inputs->templated |= sv_object_has_annotation(object, SV_KEY("template"));
		if (is_unfetched(object))
			inputs->unfetched = object;
	}
	sv_json_each(entry, sv_spec_entries_peek(subject->summary->spec, feature))
		if (sv_at(entry, "remoteURL"))
			inputs->sources_unseen = SV_NO_ACCESS;
}

void sv_subject_read_edit(const struct sv_subject *subject, enum sv_feature feature,
			  struct sv_feature_inputs *inputs)
{
	const struct sv_health_look *look = subject->job->context;
	read_sources(subject, feature, inputs);
	inputs->hash = sv_input_hash_match(subject->job->scan->renderer, subject->summary,
					   subject->object, feature);
	inputs->caught_up_at = sv_integer_at(look->caught_up, subject->summary->cluster->shard);
}

/* The record outlives `sveltosctl redeploy`, which erases the status. */
static bool is_erased(const struct sv_subject *subject, enum sv_feature feature)
{
	const struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	/* Until a first deploy would be stuck it makes no difference, and the record costs a read.
	 */
	return !sv_feature_applied_at(subject->object, feature) &&
	       sv_is_stuck(&facts, subject->summary->writes.edit) &&
	       sv_record_feature_peek(sv_job_record_peek(subject->job), subject->summary, feature);
}

static void read_drift_report(const struct sv_subject *subject, struct sv_feature_inputs *inputs)
{
	struct sv_job *job = subject->job;
	if (sv_spec_sync_mode(subject->summary->spec) != SV_SYNC_DRIFT_DETECTION)
		return;
	bool entered = !job->scan->options.shallow && !job->cluster->down;
	if (entered)
		sv_job_agent_reports_peek(job);
	const struct sv_resource_summary *report = sv_job_agent_report_peek(job, subject->summary);
	if (report)
		inputs->written_at = sv_later(inputs->written_at, report->written_at);
	else
		inputs->drift_unseen = !entered || job->agent_reports.error.code ||
				       sv_scan_agent_reports_peek(job->scan)->error.code;
}

static void read_own_inputs(const struct sv_subject *subject, struct sv_feature_inputs *inputs)
{
	const struct sv_summary *summary = subject->summary;
	if (summary->paused || summary->deleting ||
	    sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN)
		return;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		enum sv_feature_state state = sv_feature_state(summary, subject->object, feature);
		inputs[feature].status_erased =
			state == SV_FEATURE_PENDING && is_erased(subject, feature);
		/* A deploy that has not begun waits for no source. */
		if (state <= SV_FEATURE_PROVISIONED ||
		    !sv_feature_status_peek(subject->object, feature))
			continue;
		read_sources(subject, feature, &inputs[feature]);
		if (state == SV_FEATURE_PENDING)
			read_drift_report(subject, &inputs[feature]);
	}
}

void sv_subject_read_inputs(struct sv_subject *subject, struct sv_feature_inputs *inputs)
{
	const struct sv_fleet *fleet = subject->job->scan->fleet;
	if (!json_array_size(sv_at(subject->summary->spec, "dependsOn")) ||
	    !(sv_summary_holds(fleet, subject->summary, subject->object, SV_FEATURE_COUNT) &
	      SV_HOLD_DEPENDENCY)) {
		read_own_inputs(subject, inputs);
		return;
	}
	const struct sv_summary *root = sv_dependency_root_peek(fleet, subject->summary);
	json_auto_t *object = root ? sv_summary_object(root) : NULL;
	if (root)
		read_own_inputs(&(struct sv_subject){subject->job, root, object}, inputs);
}
