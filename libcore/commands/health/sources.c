/* Whether the sources, as they are now, have been deployed. */
#include "base/text.h"
#include "commands/drift/facts.h"
#include "commands/health/subject.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/helm/releases.h"
#include "judge/health/undeployed.h"

static void judge_by_times(struct sv_subject *subject, enum sv_feature feature)
{
	struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	sv_subject_read_sources(subject, feature, &facts.inputs[feature]);
	sv_fresh_edit_judge(&facts, subject->summary, subject->object, feature, &subject->health);
}

/* A verdict can do without, but a gate must not open on what it has not seen. */
static void admit(struct sv_subject *subject, enum sv_feature feature, const struct sv_error *err)
{
	sv_auto_free char *what =
		sv_format("whether the sources of %s are deployed", sv_feature_name_peek(feature));
	if (subject->job->scan->options.wait) {
		/* Where the gap will not keep it shut, the times of the writes have to. */
		if (sv_subject_unchecked(subject, what, err) && !subject->health.unapplied &&
		    sv_options_allow_gap(&subject->job->scan->options, err->code))
			judge_by_times(subject, feature);
		return;
	}
	sv_auto_free char *text = sv_format("%s (%s)", what, sv_code_reason_peek(err->code));
	if (!sv_json_has_text(subject->health.unchecked, text))
		sv_health_unchecked(&subject->health, "%s", text);
}

static void admit_unread(struct sv_subject *subject, const struct sv_drift_case *facts)
{
	const struct sv_part *part = facts->part;
	for (size_t i = 0; i < part->desired->problem_count; i++)
		admit(subject, part->feature, &part->desired->problems[i].error);
	for (size_t i = 0; i < part->pair_count; i++) {
		sv_auto_error err = {0};
		if (!sv_drift_can_tell_deploy(facts, &part->pairs[i], &err))
			admit(subject, part->feature, &err);
	}
}

static void add_dropped_objects(json_t *leftovers, struct sv_subject *subject,
				const struct sv_drift_case *facts, bool local)
{
	const struct sv_part *part = facts->part;
	json_auto_t *dropped = sv_dropped_objects(facts);
	sv_auto_free struct sv_lookup *all = NULL;
	size_t count = 0;
	sv_json_each(recorded, dropped)
		if (sv_true_at(recorded, "local") == local)
			*SV_APPEND(all, count) = (struct sv_lookup){
				sv_ref_from_json(recorded), part->feature, .metadata_only = true};
	sv_auto_free struct sv_lookup **lookups = sv_alloc(count + 1, sizeof(void *));
	for (size_t i = 0; i < count; i++)
		lookups[i] = &all[i];
	if (count && local)
		sv_locals_find(subject->job->scan->locals,
			       sv_client_management_peek(subject->job->client), lookups, count);
	else if (count)
		sv_live_find(part->api, lookups, count);
	for (size_t i = 0; i < count; i++) {
		struct sv_stamps stamps = sv_stamps_read(all[i].live);
		if (all[i].live && !sv_object_is_deleting(all[i].live) &&
		    sv_stamps_belong_to(&stamps, part->summary, part->feature, local))
			json_array_append_new(leftovers, sv_ref_to_json(all[i].ref));
		else if (!all[i].live && !sv_error_is_absence(&all[i].error))
			admit(subject, part->feature, &all[i].error);
		sv_lookup_clear(&all[i]);
	}
}

static void add_dropped_releases(json_t *leftovers, struct sv_subject *subject,
				 const struct sv_drift_case *facts)
{
	const struct sv_part *part = facts->part;
	json_auto_t *dropped = sv_dropped_releases(facts);
	sv_json_each(entry, dropped) {
		struct sv_ref ref = sv_release_entry_ref(entry);
		bool pulled = part->summary->cluster->pull;
		sv_auto_error err = {0};
		const struct sv_release *stored =
			pulled ? NULL
			       : sv_releases_get_peek(part->releases, ref.namespace, ref.name,
						      &err);
		if (pulled || (stored && stored->state != SV_RELEASE_UNINSTALLED))
			json_array_append_new(leftovers, sv_ref_to_json(ref));
		else if (!stored && err.code != SV_NOT_FOUND)
			admit(subject, part->feature, &err);
	}
}

static void judge_part(struct sv_subject *subject, const struct sv_part *part)
{
	struct sv_job *job = subject->job;
	sv_auto(sv_drift_case_clear) struct sv_drift_case facts = sv_drift_case_read(job, part);
	facts.record =
		sv_record_feature_peek(sv_job_record_peek(job), part->summary, part->feature);
	admit_unread(subject, &facts);
	json_auto_t *leftovers = json_array();
	add_dropped_objects(leftovers, subject, &facts, false);
	add_dropped_objects(leftovers, subject, &facts, true);
	add_dropped_releases(leftovers, subject, &facts);

	struct sv_undeployed undeployed = {&facts, leftovers};
	if (sv_undeployed_needs_inputs(&undeployed))
		sv_subject_read_sources(subject, part->feature, &undeployed.inputs);
	const struct sv_health_facts health_facts = sv_health_facts_of(job->scan);
	sv_undeployed_judge(&undeployed, &health_facts, &subject->health);
}

/* A release is held against its values and version, and not object by object. */
static bool has_hash(void *context, const struct sv_part *part, const struct sv_wanted *wanted)
{
	(void)context;
	(void)part;
	return !wanted->release;
}

struct sv_pairing sv_health_of_sources(struct sv_job *job, struct sv_subject *const *subjects,
				       size_t count)
{
	sv_auto_free const struct sv_summary **summaries = sv_alloc(count, sizeof(void *));
	for (size_t i = 0; i < count; i++)
		summaries[i] = subjects[i]->summary;
	struct sv_pairing pairing = sv_job_pair(
		job, summaries, count,
		(struct sv_pairing_options){SV_HELM_STORED_ONLY, has_hash, .stamps_only = true});
	for (size_t i = 0; i < pairing.part_count; i++) {
		struct sv_part *part = &pairing.parts[i];
		while ((*subjects)->summary != part->summary)
			subjects++;
		/* Of any other, the status says that it is not done. */
		if (part->api &&
		    sv_feature_is_deployed(part->summary, (*subjects)->object, part->feature))
			judge_part(*subjects, part);
		sv_part_drop_pairs(part);
	}
	return pairing;
}

void sv_health_of_fresh_edits(struct sv_subject *subject, const struct sv_health_facts *facts)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		enum sv_feature_state state =
			sv_feature_state(subject->summary, subject->object, feature);
		if (state >= SV_FEATURE_RETRYING)
			sv_edit_after_failure_judge(facts, subject->summary, subject->object,
						    feature, &subject->health);
		else if (state == SV_FEATURE_PROVISIONED && subject->job->scan->options.shallow)
			judge_by_times(subject, feature);
	}
}
