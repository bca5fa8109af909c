#include "judge/gate/lifts.h"

#include "controller/holds.h"
#include "controller/status.h"
#include "desired/applied.h"
#include "judge/gate/blame.h"
#include "judge/gate/redeploy.h"

#define OWN_HOLDS (SV_HOLD_DRY_RUN | SV_HOLD_ONE_TIME | SV_HOLD_PROFILE_PAUSED)

static size_t index_of(const struct sv_plan *plan, const struct sv_intent *intent)
{
	return (size_t)(intent - plan->intents.all);
}

static bool fails_to_render(const struct sv_intent *intent)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		const struct sv_part *part = intent->parts[feature];
		for (size_t i = 0; part && part->desired && i < part->desired->problem_count; i++)
			if (sv_problem_is_fault(&part->desired->problems[i]))
				return true;
	}
	return false;
}

/* For each intent, whether the plan shows why it would fail. */
static bool *find_failures(const struct sv_plan *plan)
{
	bool *fails = sv_plan_failures(plan);
	for (size_t i = 0; i < plan->intents.count; i++)
		fails[i] |= fails_to_render(&plan->intents.all[i]);
	return fails;
}

static bool has_dependencies_met(const struct sv_plan *plan, const struct sv_intent *intent,
				 const bool *fails, const unsigned *holds)
{
	sv_json_each(name, sv_at(intent->summary->spec, "dependsOn")) {
		const struct sv_intent *needed =
			sv_intents_dependency_peek(&plan->intents, intent, sv_json_text_peek(name));
		if (!needed || needed->aim == SV_AIM_WITHDRAW || needed->aim == SV_AIM_LEAVE)
			return false;
		size_t index = index_of(plan, needed);
		if (!sv_intent_is_provisioned(needed) && (fails[index] || holds[index]))
			return false;
	}
	return true;
}

/* For each intent, its enum sv_hold. Those in a cycle of dependencies never get their turn. */
static unsigned *find_holds(const struct sv_plan *plan, const bool *fails)
{
	const struct sv_intents *intents = &plan->intents;
	unsigned *holds = sv_alloc(intents->count + 1, sizeof(*holds));
	for (size_t i = 0; i < intents->count; i++)
		holds[i] = intents->all[i].stops |
			   (intents->all[i].aim == SV_AIM_DEPLOY ? SV_HOLD_DEPENDENCY : 0);
	for (bool progress = true; progress;) {
		progress = false;
		for (size_t i = 0; i < intents->count; i++) {
			if (!(holds[i] & SV_HOLD_DEPENDENCY) ||
			    !has_dependencies_met(plan, &intents->all[i], fails, holds))
				continue;
			holds[i] &= ~SV_HOLD_DEPENDENCY;
			progress = true;
		}
	}
	return holds;
}

/* A profile that is set going is that change's doing, even if its cluster makes it wait a while. */
static bool is_lifted(unsigned before, unsigned after)
{
	return before & OWN_HOLDS ? !(after & OWN_HOLDS) : before && !after;
}

/*
 * For each intent of the plan, whether its hold is lifted. A recorded failure counts as mended if
 * only the baseline shows its cause; or, with `hopeful`, if the proposal touches that profile.
 */
static bool *find_lifts(const struct sv_plan *plan, const struct sv_plan *baseline, bool hopeful)
{
	sv_auto_free bool *fails = find_failures(plan);
	sv_auto_free bool *failed = find_failures(baseline);
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		const struct sv_intent *twin = sv_intents_twin_peek(&baseline->intents, intent);
		if (!twin || !sv_intent_is_failing(twin))
			continue;
		fails[i] |= hopeful ? !intent->touched : !failed[index_of(baseline, twin)];
		failed[index_of(baseline, twin)] = true;
	}
	sv_auto_free unsigned *after = find_holds(plan, fails);
	sv_auto_free unsigned *before = find_holds(baseline, failed);
	bool *lifts = sv_alloc(plan->intents.count + 1, sizeof(*lifts));
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *twin =
			sv_intents_twin_peek(&baseline->intents, &plan->intents.all[i]);
		lifts[i] = twin && is_lifted(before[index_of(baseline, twin)], after[i]);
	}
	return lifts;
}

void sv_lifts_expect(struct sv_plan *plan, const struct sv_plan *baseline)
{
	sv_auto_free bool *lifts = find_lifts(plan, baseline, true);
	for (size_t i = 0; i < plan->intents.count; i++) {
		struct sv_intent *intent = &plan->intents.all[i];
		intent->only_lifted = lifts[i] && !intent->touched;
		intent->touched |= lifts[i];
	}
}

static bool only_undoes_hand_edits(const struct sv_step *step)
{
	if (step->release)
		return !step->removes && sv_step_changes(step) &&
		       step->release->action == SV_RELEASE_NOTHING;
	return step->action == SV_WOULD_UPDATE &&
	       sv_wanted_has_hash(step->wanted, sv_object_annotation(step->live, SV_KEY("hash")));
}

static bool is_outstanding(const struct sv_step *step)
{
	return step->intent->lifted && step->action != SV_NO_ACTION &&
	       step->action != SV_NO_VERDICT;
}

/* Without drift detection, hand edits alone start no deploy. */
static bool starts_deploy(const struct sv_step *step)
{
	const struct sv_intent *intent = step->intent;
	return !only_undoes_hand_edits(step) || !intent->present ||
	       sv_spec_sync_mode(intent->summary->spec) == SV_SYNC_DRIFT_DETECTION ||
	       !sv_feature_is_deployed(intent->present, intent->record, step->feature) ||
	       sv_intent_rehashes(intent, intent->present->spec, step->feature);
}

static void let_loose(struct sv_plan *plan)
{
	sv_auto_free unsigned *deployed = sv_alloc(plan->intents.count + 1, sizeof(*deployed));
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		if (is_outstanding(step) && starts_deploy(step))
			deployed[index_of(plan, step->intent)] |= 1U << step->feature;
	}
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		step->let_loose = is_outstanding(step) &&
				  (deployed[index_of(plan, step->intent)] & (1U << step->feature));
	}
}

void sv_lifts_settle(struct sv_plan *plan, const struct sv_plan *baseline)
{
	sv_auto_free bool *lifts = find_lifts(plan, baseline, false);
	for (size_t i = 0; i < plan->intents.count; i++) {
		struct sv_intent *intent = &plan->intents.all[i];
		intent->lifted = lifts[i];
		intent->touched = lifts[i] || (intent->touched && !intent->only_lifted);
	}
	let_loose(plan);
}
