/* Gives each step of a plan its action. */
#include "base/text.h"
#include "controller/stamps.h"
#include "doc/pointer.h"
#include "judge/diff/predict.h"
#include "judge/diff/rivals.h"

static const struct sv_step *release_step_peek(const struct sv_plan *plan,
					       const struct sv_step *step)
{
	return sv_plan_step_peek(plan, step->intent, SV_FEATURE_HELM,
				 sv_release_ref(step->release->namespace, step->release->name),
				 false);
}

/* An upgrade removes each excluded path with a patch, which fails where there is none. */
static const char *absent_exclusion_peek(const struct sv_wanted *wanted)
{
	const struct sv_wanted_release *release = wanted->release;
	if (!release || release->pulled || wanted->crd_rule ||
	    (release->action != SV_RELEASE_UPGRADE && release->action != SV_RELEASE_UPDATE))
		return NULL;
	sv_json_each(path, wanted->excluded)
		if (!sv_pointer_peek(wanted->object, sv_json_text_peek(path)))
			return sv_json_text_peek(path);
	return NULL;
}

static const char *absent_hook_exclusion_peek(const struct sv_wanted_release *release)
{
	const char *absent = NULL;
	for (size_t i = 0; i < release->hooks.count && !absent; i++)
		absent = absent_exclusion_peek(&release->hooks.all[i]);
	return release->hook_patching == SV_HOOKS_UNPATCHED ? NULL : absent;
}

static void judge_release(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	if (!sv_rivals_allow(plan, step))
		return;
	const char *absent = absent_hook_exclusion_peek(release);
	if (absent)
		sv_step_conclude(step, SV_WOULD_FAIL,
				 "driftExclusions names %s, which a hook lacks, and that fails the "
				 "upgrade; narrow the exclusion's target, or set "
				 "options.postRenderStrategy to nohooks",
				 absent);
	else if (release->action == SV_RELEASE_INSTALL)
		sv_step_conclude(step, SV_WOULD_CREATE, "install %s %s",
				 sv_release_shown_peek(release, "chartName", release->chart),
				 sv_release_shown_peek(release, "chartVersion", release->version));
	else if (release->action == SV_RELEASE_UPGRADE || release->action == SV_RELEASE_UPDATE)
		sv_step_conclude(step, SV_WOULD_UPDATE, "upgrade: %s", release->reason);
	else if (release->values_replaced)
		sv_step_conclude(step, SV_WOULD_UPDATE,
				 "upgrade: the release has other values than the profile gives");
	else if (release->action == SV_RELEASE_UNKNOWN)
		step->action = SV_NO_VERDICT;
	if (release->pulled && step->action == SV_WOULD_UPDATE)
		sv_step_note(step, "pull mode stores no manifest, so what the upgrade deletes is "
				   "not known");
}

static void judge_uninstall(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_step *heir = sv_rivals_heir_peek(plan, step);
	const struct sv_intent *manager = sv_rivals_manager_peek(plan, sv_step_ref(step));
	if (step->release->action == SV_RELEASE_UNKNOWN)
		step->action = SV_NO_VERDICT;
	else if (manager && manager != step->intent &&
		 sv_spec_tier(manager->summary->spec) <= sv_spec_tier(step->intent->summary->spec))
		sv_step_conclude(step, SV_WOULD_CONFLICT, "%s manages it",
				 manager->summary->profile->id);
	else if (heir)
		sv_step_conclude(step, SV_NO_ACTION, "handed over to %s",
				 heir->intent->summary->profile->id);
	else if (step->release->action == SV_RELEASE_UNINSTALL)
		sv_step_conclude(step, SV_WOULD_DELETE, "uninstall");
	if (step->release->pulled && step->action == SV_WOULD_DELETE)
		sv_step_note(step, "pull mode stores no manifest, so its objects are not listed");
}

static bool is_let_go(const struct sv_plan *plan, const struct sv_step *step)
{
	const struct sv_step *other = sv_plan_namesakes_peek(plan, sv_step_ref(step), step->local);
	while (other && !other->removes)
		other = other->next_namesake;
	return other != NULL;
}

/* Helm adopts only what carries the release's marks, unless it is told to take ownership. */
static bool helm_refuses(const struct sv_plan *plan, const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	if (!release || !step->live || step->stored || release->pulled || step->wanted->crd_rule ||
	    release->action == SV_RELEASE_UNKNOWN)
		return false;
	struct sv_stamps stamps = sv_stamps_read(step->live);
	const char *options =
		release->action == SV_RELEASE_INSTALL ? "installOptions" : "upgradeOptions";
	return !(sv_equal(stamps.release_name, release->name) &&
		 sv_equal(stamps.release_namespace, release->namespace)) &&
	       !sv_true_at(release->entry, "options", options, "takeOwnership") &&
	       !is_let_go(plan, step);
}

static void judge_claim(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_step *release = step->release ? release_step_peek(plan, step) : NULL;
	if (release && release->action == SV_WOULD_CONFLICT) {
		step->action = SV_NO_VERDICT;
		return;
	}
	step->body = sv_predict_body(step);
	const char *absent = absent_exclusion_peek(step->wanted);
	if (absent)
		sv_step_conclude(step, SV_WOULD_FAIL,
				 "driftExclusions names %s, which it lacks, and that fails the "
				 "upgrade; narrow the exclusion's target",
				 absent);
	else if (helm_refuses(plan, step))
		sv_step_conclude(
			step, SV_WOULD_FAIL,
			"it exists and is not of release %s/%s, so Helm will not adopt it; "
			"remove it, or set takeOwnership",
			step->release->namespace, step->release->name);
	else if (sv_rivals_allow(plan, step))
		sv_predict(step);
}

static void judge_removal(const struct sv_plan *plan, struct sv_step *step)
{
	const struct sv_step *release = step->release ? release_step_peek(plan, step) : NULL;
	const struct sv_step *heir = sv_rivals_heir_peek(plan, step);
	if (release && (release->removes ? release->action != SV_WOULD_DELETE
					 : release->action == SV_WOULD_CONFLICT))
		step->action = SV_NO_VERDICT;
	else if (heir)
		sv_step_conclude(step, SV_NO_ACTION, "moves to %s",
				 heir->intent->summary->profile->id);
	else if (release &&
		 sv_equal(sv_object_annotation(release->removes ? step->stored : step->live,
					       "helm.sh/resource-policy"),
			  "keep"))
		sv_step_conclude(step, SV_NO_ACTION, "helm.sh/resource-policy keeps it");
	else
		step->action = SV_WOULD_DELETE;
	if (step->action == SV_WOULD_DELETE && sv_object_is(step->live, "", "Namespace"))
		sv_step_note(step, "everything in the namespace goes with it");
	if (step->action == SV_WOULD_DELETE && sv_is_crd(sv_step_ref(step)))
		sv_step_note(step, "every object of this kind goes with it");
}

void sv_plan_judge(struct sv_plan *plan)
{
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			if (intent->parts[feature] && intent->parts[feature]->desired)
				sv_rivals_find_duplicates(plan, intent,
							  intent->parts[feature]->desired);
	}
	/* Releases before their objects, and claims before the removals that they cancel. */
	static const struct {
		bool whole_release;
		bool removes;
		void (*judge)(const struct sv_plan *plan, struct sv_step *step);
	} rounds[] = {
		{true, false, judge_release},
		{true, true, judge_uninstall},
		{false, false, judge_claim},
		{false, true, judge_removal},
	};
	for (size_t round = 0; round < SV_COUNT(rounds); round++) {
		for (size_t i = 0; i < plan->count; i++) {
			struct sv_step *step = plan->steps[i];
			if (step->action == SV_NO_ACTION &&
			    step->removes == rounds[round].removes &&
			    step->whole_release == rounds[round].whole_release)
				rounds[round].judge(plan, step);
		}
	}
}

bool sv_plan_is_contested(const struct sv_plan *plan)
{
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (!intent->summary->selected && (intent->touched || !intent->present))
			return true;
	}
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		if (step->action == SV_NO_VERDICT)
			continue;
		bool in_release = step->release && !step->whole_release;
		if (step->removes || (step->wanted && step->wanted->unserved) ||
		    (in_release ? !step->stored : !sv_rivals_holds(step)))
			return true;
	}
	return false;
}

/* Helm fails a release at a time, and its other releases are still uninstalled. */
static char *failure_key(const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	return sv_format("%s %d %s/%s", step->intent->summary->profile->id, step->feature,
			 release ? release->namespace : "", release ? release->name : "");
}

static void hold_back(struct sv_step *step, const struct sv_step *failed)
{
	sv_auto_free char *culprit = sv_ref_describe(sv_step_ref(failed));
	if (step->action == SV_WOULD_DELETE)
		sv_step_conclude(step, SV_NO_ACTION,
				 "no longer wanted, but Sveltos deletes nothing while %s fails",
				 culprit);
	else if (!sv_true_at(step->intent->summary->spec, failed->action == SV_WOULD_CONFLICT
								  ? "continueOnConflict"
								  : "continueOnError"))
		sv_step_note(step, "the deploy may not get this far: it stops at %s", culprit);
}

void sv_plan_settle(struct sv_plan *plan)
{
	struct sv_map failures = {0};
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (step->action == SV_NO_ACTION || step->action == SV_NO_VERDICT)
			continue;
		sv_auto_free char *key = failure_key(step);
		const struct sv_step *failed = sv_map_get_peek(&failures, key);
		if (failed && sv_step_changes(step))
			hold_back(step, failed);
		else if (!failed && !sv_step_changes(step))
			sv_map_put(&failures, key, step);
	}
	sv_map_clear(&failures, NULL);
}
