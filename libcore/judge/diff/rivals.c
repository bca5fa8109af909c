#include "judge/diff/rivals.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "judge/diff/moves.h"
#include "live/claim.h"

static const char *profile_of(const struct sv_intent *intent)
{
	return intent->summary->profile->id;
}

static json_int_t tier_of(const struct sv_intent *intent)
{
	return sv_spec_tier(intent->summary->spec);
}

const struct sv_intent *sv_rivals_manager_peek(const struct sv_plan *plan, struct sv_ref release)
{
	for (size_t i = 0; i < plan->intents.count; i++)
		if (sv_summary_manages(plan->intents.all[i].record, release))
			return &plan->intents.all[i];
	return NULL;
}

bool sv_rivals_holds(const struct sv_step *step)
{
	if (step->whole_release)
		return sv_summary_manages(step->intent->record, sv_step_ref(step));
	struct sv_stamps stamps = sv_stamps_read(step->live);
	return stamps.feature == step->feature &&
	       sv_stamps_name_profile(&stamps, step->intent->summary->profile);
}

/* Sveltos does not set the objects of a release against those of references. */
static bool competes(const struct sv_step *step)
{
	return !step->removes && (step->whole_release || !step->release);
}

/* Between two newcomers of one tier, Sveltos lets the quicker win; here the first one does. */
static const struct sv_step *winner_peek(const struct sv_plan *plan, const struct sv_step *step)
{
	const struct sv_step *best = NULL;
	const struct sv_step *rival = sv_plan_namesakes_peek(plan, sv_step_ref(step), step->local);
	for (; rival; rival = rival->next_namesake) {
		if (!competes(rival) || (rival != step && sv_intent_is_dry_run(rival->intent)))
			continue;
		if (!best || tier_of(rival->intent) < tier_of(best->intent) ||
		    (tier_of(rival->intent) == tier_of(best->intent) && sv_rivals_holds(rival)))
			best = rival;
	}
	return best ? best : step;
}

static bool refuse(struct sv_step *step, const struct sv_intent *holder, bool has_it)
{
	if (holder == step->intent)
		sv_step_conclude(
			step, SV_WOULD_CONFLICT,
			"both policyRefs and kustomizationRefs of %s define it; remove one",
			profile_of(holder));
	else
		sv_step_conclude(step, SV_WOULD_CONFLICT,
				 "%s %s it at tier %" JSON_INTEGER_FORMAT
				 ", and tier %" JSON_INTEGER_FORMAT " is not lower",
				 profile_of(holder), has_it ? "holds" : "would hold",
				 tier_of(holder), tier_of(step->intent));
	return false;
}

static bool wants(const struct sv_plan *plan, const struct sv_intent *holder,
		  enum sv_feature feature, const struct sv_step *step)
{
	const struct sv_step *own =
		sv_plan_step_peek(plan, holder, feature, sv_step_ref(step), step->local);
	return own && !own->removes;
}

static bool lets_go(const struct sv_plan *plan, const struct sv_intent *holder,
		    enum sv_feature feature, const struct sv_step *step)
{
	bool known = step->whole_release ? sv_intent_knows_releases(holder)
					 : sv_intent_is_complete(holder, feature);
	return known && !sv_intent_is_dry_run(holder) && !wants(plan, holder, feature, step);
}

static bool outranks(const struct sv_plan *plan, struct sv_step *step,
		     const struct sv_intent *holder, enum sv_feature feature)
{
	if (!wants(plan, holder, feature, step) || tier_of(step->intent) >= tier_of(holder))
		return false;
	sv_step_note(step, "taken over from %s, whose tier is higher", profile_of(holder));
	return true;
}

static bool gets_release(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_intent *holder = sv_rivals_manager_peek(plan, sv_step_ref(step));
	if (!holder || holder == step->intent || outranks(plan, step, holder, SV_FEATURE_HELM))
		return true;
	if (!lets_go(plan, holder, SV_FEATURE_HELM, step))
		return tier_of(step->intent) < tier_of(holder) || refuse(step, holder, true);
	if (!sv_intent_is_dry_run(step->intent) && sv_move_uninstalls(step, holder))
		sv_move_by_deletion(step, holder);
	else
		sv_step_note(step, "moves here from %s", profile_of(holder));
	return true;
}

/* Whether the step gets an object that its holder no longer wants. */
static bool inherits(struct sv_step *step, const struct sv_intent *holder, enum sv_claim claim)
{
	if (holder->aim == SV_AIM_LEAVE)
		sv_step_note(step, "moves here from %s", profile_of(holder));
	else if (sv_compat_pruning_lacks_peek(holder->summary->cluster, step->live, step->local))
		return false;
	else if (claim == SV_CLAIM_CONFLICT)
		sv_move_by_deletion(step, holder);
	else
		sv_step_note(step,
			     "moves here from %s by its lower tier, if this deploy comes first; "
			     "otherwise it is deleted and created again",
			     profile_of(holder));
	return true;
}

static const char *way_out_peek(const struct sv_step *step, bool own)
{
	if (!own)
		return ", and only a lower tier takes it over";
	return sv_compat_has_reference_tiers(step->intent->summary->cluster)
		       ? ": to move it between sources, give the new reference a lower tier"
		       : ": to move it between sources before Sveltos v1.2, lower the profile's "
			 "tier "
			 "in the same edit";
}

static bool gets_object(const struct sv_plan *plan, struct sv_step *step)
{
	struct sv_stamps stamps = sv_stamps_read(step->live);
	bool own = sv_rivals_holds(step);
	sv_auto_free char *described = NULL;
	enum sv_claim claim =
		sv_claim_object(step->intent->summary, step->wanted, step->live, &described);
	for (size_t i = 0; !own && stamps.mark == SV_MARK_OWNED && i < plan->intents.count; i++) {
		const struct sv_intent *holder = &plan->intents.all[i];
		if (sv_stamps_belong_to(&stamps, holder->summary, stamps.feature, step->local) &&
		    (outranks(plan, step, holder, stamps.feature) ||
		     (lets_go(plan, holder, stamps.feature, step) &&
		      inherits(step, holder, claim))))
			return true;
	}
	if (claim == SV_CLAIM_TAKEOVER)
		sv_step_note(step, "taken over from %s, whose tier is higher", described);
	if (claim != SV_CLAIM_CONFLICT)
		return sv_move_through_helm(plan, step);
	sv_step_conclude(step, SV_WOULD_CONFLICT, "%s holds it%s", described,
			 way_out_peek(step, own));
	return false;
}

bool sv_rivals_allow(const struct sv_plan *plan, struct sv_step *step)
{
	if (!competes(step))
		return sv_move_through_helm(plan, step);
	const struct sv_step *winner = winner_peek(plan, step);
	if (winner != step)
		return refuse(step, winner->intent, sv_rivals_holds(winner));
	return step->whole_release ? gets_release(plan, step) : gets_object(plan, step);
}

static bool clashes(const struct sv_origin *first, const struct sv_origin *second)
{
	return *first->stamp.kind && second->tier >= first->tier &&
	       !(sv_equal(first->stamp.kind, second->stamp.kind) &&
		 sv_equal(first->stamp.namespace, second->stamp.namespace) &&
		 sv_equal(first->stamp.name, second->stamp.name));
}

void sv_rivals_find_duplicates(const struct sv_plan *plan, const struct sv_intent *intent,
			       const struct sv_desired *desired)
{
	for (size_t i = 0; desired->feature != SV_FEATURE_HELM && i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		struct sv_step *step = sv_plan_step_peek(plan, intent, desired->feature,
							 sv_ref_of(wanted->object), wanted->local);
		if (!step || !step->wanted || step->action == SV_NO_VERDICT)
			continue;
		const struct sv_wanted *first = wanted < step->wanted ? wanted : step->wanted;
		const struct sv_wanted *second = wanted < step->wanted ? step->wanted : wanted;
		if (!clashes(first->origin, second->origin))
			continue;
		sv_auto_free char *holder = sv_ref_describe(first->origin->stamp);
		sv_step_conclude(step, SV_WOULD_CONFLICT,
				 "%s holds it, and a later reference of %s defines it again",
				 holder, profile_of(intent));
	}
}

const struct sv_step *sv_rivals_heir_peek(const struct sv_plan *plan, const struct sv_step *removal)
{
	const struct sv_step *heir =
		sv_plan_namesakes_peek(plan, sv_step_ref(removal), removal->local);
	while (heir && (heir->removes || heir->awaits || sv_intent_is_dry_run(heir->intent) ||
			heir->action == SV_WOULD_CONFLICT || heir->action == SV_NO_VERDICT))
		heir = heir->next_namesake;
	return heir;
}
