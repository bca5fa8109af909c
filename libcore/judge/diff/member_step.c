#include "judge/diff/member_step.h"

#include "base/text.h"
#include "doc/pointer.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/manifest.h"
#include "patch/immutable.h"
#include "report/findings.h"

/* One template in one member, by one pair of forecasts. */
struct view {
	const struct sv_forecast_pair *pair;
	bool only_proposed;
	const char *key;
	const struct sv_cluster *member;
	const struct sv_template_plan *before;
	const struct sv_template_plan *after;
};

void sv_member_step_clear(struct sv_member_step *step)
{
	sv_delivery_clear(&step->before);
	sv_delivery_clear(&step->after);
	free(step->policy);
	free(step->message);
	sv_error_clear(&step->doubt);
	json_decref(step->notes);
}

static SV_PRINTF(2) void note(struct sv_member_step *step, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	sv_json_add_unique(step->notes, text);
}

static void hold_for(struct sv_member_step *step, const char *why)
{
	step->held = true;
	note(step, "%s", why);
}

static bool is_rewritten(const struct view *view)
{
	return view->after->overridden_anew || view->before->template != view->after->template;
}

/* A failure that is there without the proposal keeps the proposal from arriving. */
static void judge_failure(struct sv_member_step *step, const struct view *view)
{
	const struct sv_error *failure = &step->after.failure;
	const char *member = view->member->name;
	bool old = sv_equal(step->before.failure.text, failure->text);
	if (old && !is_rewritten(view) &&
	    sv_json_equal(sv_at(view->before->targets, member),
			  sv_at(view->after->targets, member)))
		return;
	if (failure->code == SV_NOT_IN_SNAPSHOT) {
		sv_error_copy(&step->doubt, failure);
	} else if (old) {
		sv_error_set(&step->doubt, SV_RENDER_FAILED,
			     "an override fails without the proposal too: %s", failure->text);
	} else {
		step->action = SV_WOULD_FAIL;
		step->message = sv_format("%s; the member %s", failure->text,
					  step->work ? "stays as it is" : "gets nothing");
	}
}

/* The Work's own setting counts, and a setting that the same edit takes away may be gone first. */
static void judge_loss(struct sv_member_step *step, const struct view *view)
{
	if (!step->work || step->before.presence == SV_NOT_DELIVERED)
		return;
	const json_t *policy = sv_template_plan_policy_peek(view->after);
	if (!policy)
		policy = sv_policies_peek(&view->pair->after.premises.inputs->policies,
					  sv_ref_of(sv_template_plan_policy_peek(view->before)));
	bool preserves = sv_true_at(policy, "spec", "preserveResourcesOnDeletion");
	if (sv_true_at(step->work, "obstructed"))
		step->stays = "as Karmada never took over what is there";
	else if (sv_true_at(step->work, "preserved") && (!policy || preserves))
		step->stays = "no longer managed, by preserveResourcesOnDeletion";
	step->action = step->stays ? SV_NO_ACTION : SV_WOULD_DELETE;
	if (!step->stays && preserves)
		note(step, "apply preserveResourcesOnDeletion on its own first, if it is to stay");
}

static void judge_unknown(struct sv_member_step *step, const struct view *view)
{
	bool moves = step->before.presence != step->after.presence;
	bool in_question = moves || !view->only_proposed || is_rewritten(view);
	const json_t *unread = sv_at(view->after->template, SV_UNREAD);
	if (unread && moves && view->after->works && step->after.presence == SV_DELIVERED)
		step->action = SV_WOULD_CREATE; /* its other Works show that it exists */
	else if (unread && in_question)
		step->unread = unread;
	else if (!unread)
		sv_error_set(&step->doubt, SV_UNSUPPORTED, "%s", view->after->doubt);
}

/* A member would refuse it for good, and Karmada does not delete and create. */
static void judge_update(struct sv_member_step *step)
{
	json_auto_t *recorded = sv_work_record_manifest(step->work);
	/* A manifest has no status, and a claim that is bound may grow. */
	json_object_set_new(recorded, "status", json_pack("{ss}", "phase", "Bound"));
	sv_auto(sv_immutable_clear) struct sv_immutable change =
		sv_immutable_find(recorded, step->after.manifest);
	const json_t *value =
		change.pointer ? sv_pointer_peek(step->after.manifest, change.pointer) : NULL;
	bool refused = change.message && sv_true_at(step->work, "dispatched") &&
		       !sv_true_at(step->work, "obstructed") &&
		       !sv_equal(sv_json_text_peek(value), SV_UNKNOWN_SHARE);
	step->action = refused ? SV_WOULD_FAIL : SV_WOULD_UPDATE;
	step->message = refused ? sv_copy(change.message) : NULL;
}

static bool is_renamed(const struct sv_member_step *step)
{
	const json_t *before = step->before.manifest, *after = step->after.manifest;
	return !sv_equal(sv_object_name(before), sv_object_name(after)) ||
	       !sv_equal(sv_object_namespace(before), sv_object_namespace(after));
}

/* Karmada names a Work after its manifest, and deletes none in a member that is still a target. */
static void judge_renaming(struct sv_member_step *step)
{
	sv_auto_free char *old = sv_ref_describe(sv_ref_of(step->before.manifest));
	sv_auto_free char *new = sv_ref_describe(sv_ref_of(step->after.manifest));
	step->action = SV_WOULD_CREATE;
	note(step, "it arrives as %s; %s stays beside it, and gets no more edits", new, old);
}

static void judge_manifests(struct sv_member_step *step)
{
	bool differs = !sv_json_equal(step->before.manifest, step->after.manifest);
	if (!step->work) {
		if (step->after.presence == SV_DELIVERED)
			step->action = differs ? SV_WOULD_CREATE : SV_NO_ACTION;
	} else if (is_renamed(step)) {
		judge_renaming(step);
	} else if (differs) {
		judge_update(step);
	} else if (!step->undecided) {
		step->action = SV_NO_ACTION;
	}
}

/* The control plane keeps no record of what a member got before its dispatch was suspended. */
static void judge_resumption(struct sv_member_step *step, const struct view *view)
{
	if (!step->work || !step->before.suspended || step->after.suspended ||
	    (step->action != SV_NO_ACTION && step->action != SV_WOULD_UPDATE))
		return;
	step->action = sv_true_at(step->work, "dispatched") ? SV_WOULD_UPDATE : SV_WOULD_CREATE;
	sv_auto_free char *word = sv_place_cluster_word(view->member);
	if (step->action == SV_WOULD_UPDATE)
		note(step,
		     "dispatch resumes, so all that waited arrives, if anything did; kubectl "
		     "sveltos drift -c %s --all shows it",
		     word);
}

/* The member has an object of that name which is not Karmada's, and whose content is not known. */
static void judge_obstruction(struct sv_member_step *step)
{
	if (!sv_true_at(step->work, "obstructed") ||
	    (step->action != SV_NO_ACTION && step->action != SV_WOULD_UPDATE))
		return;
	if (step->after.overwrites && !step->before.overwrites) {
		step->action = SV_WOULD_UPDATE;
		note(step, "Karmada takes over the member's own object, and replaces its content");
	} else if (!step->after.overwrites && step->action == SV_WOULD_UPDATE) {
		hold_for(step, "the member has its own object of that name, so only the Work "
			       "changes; conflictResolution: Overwrite would replace it");
	}
}

static struct sv_delivery starting_point(const struct view *view, const json_t *work)
{
	if (!view->only_proposed)
		return sv_delivery_recorded(work);
	return sv_delivery_forecast(&view->pair->before, view->key, view->member->name);
}

/* Where the forecast without the proposal has no manifest, the Work's is the next best. */
static void fall_back_on_work(struct sv_member_step *step, const struct view *view)
{
	const json_t *unread = sv_at(view->before->template, SV_UNREAD);
	/* A snapshot masks the Work where it withholds the template. */
	if (step->work && !view->after->frozen &&
	    sv_code_from_reason(sv_text_at(unread, "reason")) == SV_NOT_IN_SNAPSHOT)
		step->unread = unread;
	else if (!step->before.manifest)
		step->before.manifest = sv_work_record_manifest(step->work);
}

static void judge(struct sv_member_step *step, const struct view *view)
{
	step->undecided = step->after.presence == SV_PERHAPS_DELIVERED;
	if (step->after.failure.code) {
		judge_failure(step, view);
	} else if (step->after.presence == SV_NOT_DELIVERED) {
		judge_loss(step, view);
	} else if (!step->after.manifest) {
		judge_unknown(step, view);
	} else {
		fall_back_on_work(step, view);
		if (!step->unread)
			judge_manifests(step);
		judge_resumption(step, view);
		judge_obstruction(step);
	}
}

bool sv_member_step_changes(const struct sv_member_step *step)
{
	return step->action != SV_NO_VERDICT && step->action != SV_NO_ACTION;
}

static void explain(struct sv_member_step *step, const struct view *view)
{
	bool loses = step->after.presence == SV_NOT_DELIVERED && !step->after.failure.code;
	const struct sv_template_plan *plan = view->after;
	if (loses && !sv_template_plan_policy_peek(plan))
		plan = view->before;
	const json_t *policy = sv_template_plan_policy_peek(plan);
	/* Of a template that is gone already, only the binding still tells. */
	struct sv_ref named =
		policy ? sv_ref_of(policy)
		       : sv_claim_recorded(
				 sv_at(view->pair->after.premises.records->bindings, view->key));
	step->policy = *named.name ? sv_policy_id(named) : NULL;
	if (!sv_member_step_changes(step))
		return;
	if (!plan->policy && plan->dependent) {
		sv_auto_free char *dependent =
			sv_ref_describe(sv_ref_of(plan->dependent->template));
		note(step, "a dependency of %s", dependent);
	}
	if (sv_equal(sv_text_at(step->after.manifest, "spec", "replicas"), SV_UNKNOWN_SHARE) ||
	    sv_equal(sv_text_at(step->after.manifest, "spec", "parallelism"), SV_UNKNOWN_SHARE))
		note(step, "its share is unknown, since %s",
		     sv_or(plan->open, "its dependents' is"));
	if (plan->needs_room)
		note(step, "no replica moves if the scheduler finds too little capacity");
	if (step->action == SV_WOULD_FAIL)
		return;
	if (step->after.suspended)
		hold_for(step, "dispatch is suspended, so only the Work changes");
	if (!view->member->ready)
		hold_for(step, "the member is not ready, so this waits for it");
}

static struct sv_member_step step_by(const struct sv_forecasts *forecasts,
				     const struct sv_forecast_pair *pair, const char *key,
				     const struct sv_cluster *member)
{
	const struct view view = {pair,
				  forecasts->only_proposed,
				  key,
				  member,
				  sv_forecast_peek(&pair->before, key),
				  sv_forecast_peek(&pair->after, key)};
	const json_t *work = sv_at(pair->after.premises.records->works, key, member->name);
	struct sv_member_step step = {SV_NO_VERDICT, work, starting_point(&view, work),
				      sv_delivery_forecast(&pair->after, key, member->name),
				      .notes = json_array()};
	step.secret = sv_object_is_secret(view.after->template);
	judge(&step, &view);
	explain(&step, &view);
	return step;
}

static const char *hold_peek(const struct sv_forecast *forecast, const char *key)
{
	const struct sv_template_plan *plan = sv_forecast_peek(forecast, key);
	return plan->hold || !plan->dependent ? plan->hold : plan->dependent->hold;
}

static bool says_something(const struct sv_member_step *step)
{
	return sv_member_step_changes(step) || step->undecided || step->stays || step->unread ||
	       step->doubt.code;
}

struct sv_member_step sv_member_step_judge(const struct sv_forecasts *forecasts, const char *key,
					   const struct sv_cluster *member)
{
	struct sv_member_step step = step_by(forecasts, &forecasts->at_once, key, member);
	const char *hold = sv_or(hold_peek(&forecasts->at_once.after, key),
				 hold_peek(&forecasts->eventually.after, key));
	if (!hold || (says_something(&step) && step.action != SV_WOULD_UPDATE))
		return step;
	struct sv_member_step later = step_by(forecasts, &forecasts->eventually, key, member);
	/* What comes at once is shown, unless that would hide a deletion. */
	if (says_something(&step) ? later.action != SV_WOULD_DELETE : !says_something(&later)) {
		sv_member_step_clear(&later);
		return step;
	}
	sv_member_step_clear(&step);
	hold_for(&later, hold);
	return later;
}
