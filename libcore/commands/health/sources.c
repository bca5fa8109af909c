/* Whether the sources, as they are now, have been deployed. */
#include "commands/drift/facts.h"
#include "commands/health/subject.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/helm/releases.h"
#include "judge/health/undeployed.h"

/* One deployed feature, while it is held against its sources. */
struct reading {
	struct sv_subject *subject;
	const struct sv_drift_case *facts;
	json_t *leftovers;
	bool let_pass; /* something is unread, and --allow-gaps will let the gate open on that */
};

static void admit(struct reading *reading, const struct sv_error *err)
{
	const struct sv_options *options = &reading->subject->job->scan->options;
	sv_subject_doubt_sources(reading->subject, reading->facts->part->feature, err);
	reading->let_pass |= options->wait && sv_options_allow_gap(options, err->code);
}

static void admit_unread(struct reading *reading)
{
	const struct sv_part *part = reading->facts->part;
	for (size_t i = 0; i < part->desired->problem_count; i++)
		admit(reading, &part->desired->problems[i].error);
	for (size_t i = 0; i < part->pair_count; i++) {
		sv_auto_error err = {0};
		if (!sv_drift_can_tell_deploy(reading->facts, &part->pairs[i], &err))
			admit(reading, &err);
	}
}

static void add_dropped_objects(struct reading *reading, const json_t *dropped, bool local)
{
	const struct sv_subject *subject = reading->subject;
	const struct sv_part *part = reading->facts->part;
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
			json_array_append_new(reading->leftovers, sv_ref_to_json(all[i].ref));
		else if (!all[i].live && !sv_error_is_absence(&all[i].error))
			admit(reading, &all[i].error);
		sv_lookup_clear(&all[i]);
	}
}

static void add_dropped_releases(struct reading *reading)
{
	const struct sv_part *part = reading->facts->part;
	json_auto_t *dropped = sv_dropped_releases(reading->facts);
	sv_json_each(entry, dropped) {
		struct sv_ref ref = sv_release_entry_ref(entry);
		bool pulled = part->summary->cluster->pull;
		sv_auto_error err = {0};
		const struct sv_release *stored =
			pulled ? NULL
			       : sv_releases_get_peek(part->releases, ref.namespace, ref.name,
						      &err);
		if (pulled || (stored && stored->state != SV_RELEASE_UNINSTALLED))
			json_array_append_new(reading->leftovers, sv_ref_to_json(ref));
		else if (!stored && err.code != SV_NOT_FOUND)
			admit(reading, &err);
	}
}

/* A copied annotation looks like a new spec too, so where a deploy ships nothing it takes proof. */
static bool awaits_spec(const struct sv_edit_case *edit, const struct sv_undeployed *undeployed)
{
	enum sv_uptake uptake = sv_uptake_of(edit);
	return uptake == SV_UPTAKE_DUE ||
	       (uptake == SV_UPTAKE_LIKELY_DUE && undeployed->any_pass_upgrades);
}

static void judge_edit(const struct reading *reading)
{
	struct sv_subject *subject = reading->subject;
	enum sv_feature feature = reading->facts->part->feature;
	struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	const struct sv_edit_case edit = sv_subject_edit(subject, &facts, feature);
	sv_auto(sv_undeployed_clear) struct sv_undeployed undeployed =
		sv_undeployed_find(reading->facts, reading->leftovers);
	/* Not all of a spec shows in objects: a new check, for one, has yet to be run. */
	bool has_new_spec =
		edit.gated && subject->summary->writes.spec >
				      sv_summary_looked_at(subject->summary, subject->object);
	if (has_new_spec || reading->let_pass || sv_undeployed_needs_inputs(&undeployed))
		sv_subject_read_edit(subject, feature, &facts.inputs[feature]);
	enum sv_undeployed_outcome outcome =
		sv_undeployed_judge(&undeployed, &edit, &subject->health);
	if (outcome == SV_EDIT_AWAITED)
		return;
	bool stampless = outcome == SV_STAMPS_CANNOT_TELL;
	if (!stampless && !reading->let_pass && !(has_new_spec && awaits_spec(&edit, &undeployed)))
		return;
	sv_auto_error doubt = {0};
	sv_uptake_judge(&edit, &subject->health, &doubt);
	/* Otherwise the stamps are proof enough, or the unread source has had its gap. */
	if (doubt.code &&
	    (stampless || (reading->let_pass && !facts.inputs[feature].sources_unseen)))
		sv_subject_doubt_sources(subject, feature, &doubt);
}

static void judge_part(struct sv_subject *subject, const struct sv_part *part)
{
	struct sv_job *job = subject->job;
	sv_auto(sv_drift_case_clear) struct sv_drift_case facts = sv_drift_case_read(job, part);
	facts.record =
		sv_record_feature_peek(sv_job_record_peek(job), part->summary, part->feature);
	json_auto_t *leftovers = json_array();
	json_auto_t *dropped = sv_dropped_objects(&facts);
	struct reading reading = {subject, &facts, leftovers};
	admit_unread(&reading);
	add_dropped_objects(&reading, dropped, false);
	add_dropped_objects(&reading, dropped, true);
	add_dropped_releases(&reading);
	judge_edit(&reading);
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
		(*subjects)->desired[part->feature] = part->desired;
		/* Of any other, the status says that it is not done. */
		if (part->api &&
		    sv_feature_is_deployed(part->summary, (*subjects)->object, part->feature))
			judge_part(*subjects, part);
		sv_part_drop_pairs(part);
	}
	return pairing;
}
