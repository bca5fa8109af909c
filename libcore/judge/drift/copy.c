#include "judge/drift/copy.h"

#include "base/text.h"
#include "doc/pointer.h"
#include "karmada/member/stamps.h"

char *sv_copy_hold(const struct sv_copy_case *facts)
{
	if (facts->wanted->suspended)
		return sv_copy("dispatch to this member is suspended");
	if (facts->member->down)
		return sv_copy(
			facts->member->pull
				? "the member is not Ready, so its agent may be down"
				: "the member is not Ready, and Karmada writes nothing to it");
	if (facts->wanted->refusal)
		return sv_format("Karmada's write fails: %s", facts->wanted->refusal);
	return NULL;
}

static void decide_pending(struct sv_drift_verdict *verdict, const struct sv_copy_case *facts,
			   const char *state)
{
	sv_auto_free char *hold = sv_copy_hold(facts);
	verdict->verdict = SV_PENDING;
	verdict->message = sv_format("%s%s%s", state, hold ? ": " : "", sv_or(hold, ""));
}

static bool schema_has(const json_t *schema, const json_t *steps)
{
	sv_json_each(step, steps) {
		const json_t *inner = sv_at(schema, "properties", sv_json_text_peek(step));
		if (!inner)
			inner = sv_at(schema,
				      sv_at(schema, "items") ? "items" : "additionalProperties");
		if (!json_is_object(inner))
			return json_is_true(inner) ||
			       sv_true_at(schema, "x-kubernetes-preserve-unknown-fields");
		schema = inner;
	}
	return true;
}

/* A member whose Kubernetes or CRD is older drops the fields that it does not know. */
static bool is_unknown_to_member(const void *context, const struct sv_difference *difference)
{
	const struct sv_copy_case *facts = context;
	if (difference->change != SV_REMOVED || sv_pointer_within(difference->path, "/metadata"))
		return false;
	json_auto_t *steps = sv_pointer_split(difference->path);
	bool never_updated = sv_integer_at(facts->live, "metadata", "generation") == 1 &&
			     sv_copy_written_at(facts->live);
	return never_updated || (facts->schema && !schema_has(facts->schema, steps));
}

static struct sv_comparison compare(const struct sv_copy_case *facts, const json_t *wanted,
				    bool behind)
{
	struct sv_comparison comparison = sv_compare(
		wanted, facts->live,
		&(struct sv_compare_rules){.karmada = true,
					   .ignored_managers = facts->options->ignore_manager,
					   .strict = facts->options->strict,
					   .source_changed = behind});
	if (behind)
		sv_comparison_set_aside(&comparison, sv_copy_is_no_news, facts);
	/* Karmada replaces the whole object, and keeps only what others added to its metadata. */
	for (size_t i = 0; i < comparison.count; i++)
		comparison.all[i].survives &=
			sv_pointer_within(comparison.all[i].path, "/metadata");
	return comparison;
}

static bool differs_at(const struct sv_comparison *comparison, const char *path)
{
	for (size_t i = 0; i < comparison->count; i++)
		if (sv_pointer_within(comparison->all[i].path, path) ||
		    sv_pointer_within(path, comparison->all[i].path))
			return true;
	return false;
}

/* Compares anew, with what Karmada would send. Says whether that has cleared a difference. */
static bool allow_for_retention(struct sv_copy_verdict *verdict, const struct sv_copy_case *facts,
				bool behind)
{
	struct sv_drift_verdict *drift = &verdict->drift;
	json_t *sent = sv_retention_apply(facts->retention, facts->manifest, facts->live,
					  &verdict->retention_unknown);
	if (!sent)
		return false;
	json_t *manifest = drift->wanted;
	sv_auto_comparison plain = drift->comparison;
	drift->wanted = sent;
	drift->comparison = compare(facts, sent, behind);
	size_t noted = json_array_size(drift->notes);
	for (size_t i = 0; i < plain.count; i++)
		if (plain.all[i].standing == SV_STANDING_DRIFT &&
		    (*plain.all[i].manager || plain.all[i].change == SV_REMOVED) &&
		    !differs_at(&drift->comparison, plain.all[i].path))
			json_array_append_new(drift->notes,
					      sv_json_format("Karmada retains the member's own %s",
							     plain.all[i].label));
	json_decref(manifest);
	return json_array_size(drift->notes) > noted;
}

static size_t count_drift(const struct sv_drift_verdict *drift)
{
	return sv_comparison_count(&drift->comparison, SV_STANDING_DRIFT);
}

static void judge_fields(struct sv_copy_verdict *verdict, const struct sv_copy_case *facts)
{
	struct sv_drift_verdict *drift = &verdict->drift;
	bool behind = sv_copy_may_be_behind(facts);
	drift->notes = json_array();
	drift->wanted = json_deep_copy(facts->manifest);
	drift->comparison = compare(facts, drift->wanted, behind);
	bool retained = count_drift(drift) && allow_for_retention(verdict, facts, behind);
	sv_drift_check_evidence(drift, facts->live);
	bool pending =
		behind && sv_comparison_set_aside(&drift->comparison, sv_copy_awaits_change, facts);
	if (sv_comparison_set_aside(&drift->comparison, is_unknown_to_member, facts))
		json_array_append_new(
			drift->notes,
			json_string(
				"the member drops some of its fields, as it does not know them"));
	if (count_drift(drift)) {
		drift->verdict = SV_MODIFIED;
		drift->also_pending = pending || sv_copy_has_old_stamps(facts);
	} else if (pending || sv_copy_has_old_stamps(facts)) {
		decide_pending(
			drift, facts,
			"it differs from its Work, which has not been applied since it changed");
	} else if (retained || sv_comparison_count(&drift->comparison, SV_STANDING_IGNORED)) {
		sv_drift_decide(drift, SV_EXCLUDED,
				retained ? "only retained fields differ"
					 : "only ignored managers' fields differ");
	} else {
		drift->verdict = SV_IN_SYNC;
	}
	if (drift->also_pending)
		json_array_append_new(
			drift->notes,
			json_string("its Work has also changed, and is not applied yet"));
}

struct sv_copy_verdict sv_copy_judge(const struct sv_copy_case *facts)
{
	struct sv_copy_verdict verdict = {0};
	struct sv_drift_verdict *drift = &verdict.drift;
	bool applied = facts->wanted->was_applied;
	if (!facts->live && applied)
		sv_drift_decide(drift, SV_MISSING, "applied earlier, and now gone");
	else if (!facts->live)
		decide_pending(drift, facts, "not applied yet");
	else if (!applied && !sv_object_has_annotation(facts->live, SV_WORK_NAME_STAMP))
		decide_pending(drift, facts,
			       "not applied yet, and the member has its own of this name");
	else
		judge_fields(&verdict, facts);
	return verdict;
}

void sv_copy_verdict_clear(struct sv_copy_verdict *verdict)
{
	sv_drift_verdict_clear(&verdict->drift);
	sv_error_clear(&verdict->retention_unknown);
}

bool sv_copy_lacks_fields(const struct sv_copy_verdict *verdict)
{
	const struct sv_comparison *comparison = &verdict->drift.comparison;
	for (size_t i = 0; i < comparison->count; i++)
		if (comparison->all[i].change == SV_REMOVED)
			return true;
	return false;
}
