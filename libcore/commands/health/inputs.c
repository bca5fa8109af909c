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

void sv_subject_read_sources(const struct sv_subject *subject, enum sv_feature feature,
			     struct sv_feature_inputs *inputs)
{
	struct sv_scan *scan = subject->job->scan;
	json_auto_t *sources = sv_summary_sources(scan->renderer, subject->summary, feature);
	sv_json_each(source, sources)
		sv_cache_expect(scan->access.cache, sv_ref_from_json(source));
	sv_json_each(source, sources) {
		sv_auto_error err = {0};
		const json_t *object =
			sv_cache_get_peek(scan->access.cache, sv_ref_from_json(source), &err);
		int64_t written_at =
			sv_later(sv_object_writes(object).edit, sv_object_written_at(object));
		inputs->written_at = sv_later(inputs->written_at, written_at);
		inputs->sources_unseen |=
			(!object && !sv_error_is_absence(&err)) ||
			sv_renderer_has_checkout(scan->renderer, sv_ref_from_json(source));
		inputs->templated |= sv_object_has_annotation(object, SV_KEY("template"));
		if (is_unfetched(object))
			inputs->unfetched = object;
	}
	sv_json_each(entry, sv_spec_entries_peek(subject->summary->spec, feature))
		inputs->sources_unseen |= sv_at(entry, "remoteURL") != NULL;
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
		/* A deploy that has not begun waits for no source. */
		if (state <= SV_FEATURE_PROVISIONED ||
		    !sv_feature_status_peek(subject->object, feature))
			continue;
		sv_subject_read_sources(subject, feature, &inputs[feature]);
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
