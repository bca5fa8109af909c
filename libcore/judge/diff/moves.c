#include "judge/diff/moves.h"

#include "base/text.h"
#include "controller/compat/charts.h"
#include "controller/status.h"

void sv_move_by_deletion(struct sv_step *step, const struct sv_intent *holder)
{
	step->awaits = holder;
	json_decref(step->live);
	step->live = NULL;
}

static struct sv_step *removal_peek(const struct sv_plan *plan, const struct sv_step *claim)
{
	struct sv_step *other = sv_plan_namesakes_peek(plan, sv_step_ref(claim), claim->local);
	while (other && (!other->removes || sv_intent_is_dry_run(other->intent)))
		other = other->next_namesake;
	return other;
}

static bool is_kept(const json_t *object)
{
	return sv_equal(sv_object_annotation(object, "helm.sh/resource-policy"), "keep");
}

static bool is_same_release(const struct sv_wanted_release *left,
			    const struct sv_wanted_release *right)
{
	return left && right && sv_equal(left->name, right->name) &&
	       sv_equal(left->namespace, right->namespace);
}

static const struct sv_step *whole_peek(const struct sv_plan *plan, const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	return release ? sv_plan_step_peek(plan, step->intent, SV_FEATURE_HELM,
					   sv_release_ref(release->namespace, release->name), false)
		       : NULL;
}

static bool takes_ownership(const struct sv_wanted_release *release)
{
	const char *options =
		release->action == SV_RELEASE_INSTALL ? "installOptions" : "upgradeOptions";
	return sv_true_at(release->entry, "options", options, "takeOwnership");
}

/* A profile's charts are deployed in order, and the first failure stops the rest. */
static bool comes_too_early(const struct sv_step *claim, const struct sv_step *removal)
{
	return claim->intent == removal->intent && removal->release &&
	       !removal->release->uninstall &&
	       claim->release->origin->position < removal->release->origin->position &&
	       !sv_true_at(claim->intent->summary->spec, "continueOnError");
}

bool sv_move_through_helm(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_step *whole = whole_peek(plan, step);
	if (step->live && whole && whole->awaits && step->stored && !is_kept(step->stored))
		sv_move_by_deletion(step, whole->awaits);
	const struct sv_step *removal = step->live ? removal_peek(plan, step) : NULL;
	if (!removal || (!removal->release && !step->release) ||
	    is_same_release(removal->release, step->release))
		return true;
	const struct sv_step *losing = whole_peek(plan, removal);
	if (losing && losing->removes && losing->action != SV_WOULD_DELETE)
		return true;
	bool kept = losing && is_kept(losing->removes ? removal->stored : removal->live);
	if (step->release && !step->release->pulled && !takes_ownership(step->release) &&
	    (kept || comes_too_early(step, removal))) {
		sv_step_conclude(step, SV_WOULD_FAIL,
				 "release %s/%s %s, so Helm will not adopt it; set takeOwnership",
				 removal->release->namespace, removal->release->name,
				 kept ? "keeps it by its resource-policy"
				      : "comes later in helmCharts and still has it");
		return false;
	}
	if (!kept)
		sv_move_by_deletion(step, removal->intent);
	return true;
}

bool sv_move_uninstalls(const struct sv_step *step, const struct sv_intent *holder)
{
	bool registered = sv_release_entry_peek(sv_release_entries_peek(step->intent->record),
						sv_step_ref(step));
	bool waits =
		holder->aim == SV_AIM_WITHDRAW && sv_compat_awaits_heirs(holder->summary->cluster);
	return step->release->stored && step->release->action != SV_RELEASE_INSTALL &&
	       holder->aim != SV_AIM_LEAVE && !registered && !waits;
}

static size_t feature_slot(const struct sv_plan *plan, const struct sv_step *step)
{
	return (size_t)(step->intent - plan->intents.all) * SV_FEATURE_COUNT + step->feature;
}

/* A feature prunes only after all of it is deployed. Helm and a withdrawal do not wait for that. */
static bool can_go_ahead(const struct sv_plan *plan, const size_t *waiting,
			 const struct sv_step *step)
{
	const struct sv_step *removal = removal_peek(plan, step);
	return !removal || (removal->action == SV_WOULD_DELETE &&
			    (removal->release || !waiting[feature_slot(plan, removal)]));
}

static void explain_release(struct sv_step *step, struct sv_step *removal)
{
	sv_step_conclude(step, SV_WOULD_CREATE, "install, after %s has uninstalled it",
			 step->awaits->summary->profile->id);
	if (removal)
		sv_step_note(removal,
			     "it is handed over only if %s has asked for it by then; to be sure, "
			     "deploy that first and wait for its conflict",
			     step->intent->summary->profile->id);
}

static void explain_object(struct sv_step *step, struct sv_step *removal)
{
	const char *heir = step->intent->summary->profile->id;
	sv_step_note(step, "moves here from %s, which deletes it first",
		     step->awaits->summary->profile->id);
	if (!removal || sv_intent_is_dry_run(step->intent))
		return;
	if (removal->release && !step->release)
		sv_step_note(removal,
			     "Helm deletes it even if %s has taken it by then, and only "
			     "another deploy brings it back",
			     heir);
	else if (step->release)
		sv_step_note(removal, "%s creates it again, without what it holds now", heir);
	else
		sv_step_note(removal,
			     "%s creates it again, without what it holds now; to keep it, "
			     "let a lower tier take it over first, which is a Conflict for %s "
			     "until that drops it",
			     heir, step->awaits->summary->profile->id);
}

/* A report has one item for an object of a feature: the deletion if that comes, else the claim. */
static void drop_second_steps(const struct sv_plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *removal = plan->steps[i];
		struct sv_step *claim =
			removal->removes && removal->release
				? sv_plan_step_peek(plan, removal->intent, removal->feature,
						    sv_step_ref(removal), false)
				: removal;
		if (claim != removal)
			(removal->action == SV_WOULD_DELETE ? claim : removal)->action =
				SV_NO_VERDICT;
	}
}

static bool is_move(const struct sv_step *step)
{
	return step->awaits && (step->action == SV_NO_ACTION || sv_step_changes(step));
}

bool sv_moves_settle(struct sv_plan *plan)
{
	sv_auto_free size_t *waiting =
		sv_alloc((plan->intents.count + 1) * SV_FEATURE_COUNT, sizeof(*waiting));
	sv_auto_free struct sv_step **open = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->count; i++) {
		if (!is_move(plan->steps[i]))
			continue;
		*SV_APPEND(open, count) = plan->steps[i];
		waiting[feature_slot(plan, plan->steps[i])]++;
	}
	for (size_t before = count + 1; count < before;) {
		before = count;
		for (size_t i = count; i-- > 0;) {
			struct sv_step *step = open[i];
			if (!can_go_ahead(plan, waiting, step))
				continue;
			(step->whole_release ? explain_release
					     : explain_object)(step, removal_peek(plan, step));
			waiting[feature_slot(plan, step)]--;
			open[i] = open[--count];
		}
	}
	for (size_t i = 0; i < count; i++) {
		json_decref(open[i]->after);
		open[i]->after = NULL;
		sv_step_conclude(open[i], SV_WOULD_CONFLICT,
				 "%s holds it, and lets go of it only once its own deploy works",
				 open[i]->awaits->summary->profile->id);
	}
	drop_second_steps(plan);
	return count > 0;
}
