#include "judge/diff/plan.h"

#include "base/text.h"

void sv_plan_clear(struct sv_plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		json_decref(step->name);
		json_decref(step->live);
		json_decref(step->body);
		json_decref(step->patch);
		json_decref(step->after);
		json_decref(step->notes);
		free(step->message);
		sv_error_clear(&step->gap);
		free(step);
	}
	free(plan->steps);
	sv_map_clear(&plan->namesakes, NULL);
	sv_intents_clear(&plan->intents);
	*plan = (struct sv_plan){0};
}

struct sv_step *sv_plan_namesakes_peek(const struct sv_plan *plan, struct sv_ref ref, bool local)
{
	sv_auto_free char *key = sv_located_key(ref, local);
	return sv_map_get_peek(&plan->namesakes, key);
}

struct sv_step *sv_plan_step_peek(const struct sv_plan *plan, const struct sv_intent *intent,
				  enum sv_feature feature, struct sv_ref ref, bool local)
{
	const char *profile = intent->summary->profile->id;
	struct sv_step *step = sv_plan_namesakes_peek(plan, ref, local);
	while (step &&
	       (step->feature != feature || !sv_equal(step->intent->summary->profile->id, profile)))
		step = step->next_namesake;
	return step;
}

struct sv_step *sv_plan_add(struct sv_plan *plan, const struct sv_intent *intent,
			    enum sv_feature feature, struct sv_ref ref, bool local)
{
	struct sv_step *step = sv_alloc(1, sizeof(*step));
	*step = (struct sv_step){intent, feature, sv_ref_to_json(ref), local,
				 .action = SV_NO_ACTION};
	*SV_APPEND(plan->steps, plan->count) = step;
	sv_auto_free char *key = sv_located_key(ref, local);
	struct sv_step *last = sv_map_get_peek(&plan->namesakes, key);
	while (last && last->next_namesake)
		last = last->next_namesake;
	if (last)
		last->next_namesake = step;
	else
		sv_map_put(&plan->namesakes, key, step);
	return step;
}

struct sv_ref sv_step_ref(const struct sv_step *step)
{
	return sv_ref_from_json(step->name);
}

void sv_step_conclude(struct sv_step *step, enum sv_verdict action, const char *format, ...)
{
	free(step->message);
	step->message = SV_FORMATTED(format);
	step->action = action;
}

void sv_step_note(struct sv_step *step, const char *format, ...)
{
	sv_auto_free char *note = SV_FORMATTED(format);
	if (!step->notes)
		step->notes = json_array();
	sv_json_add_unique(step->notes, note);
}

void sv_step_take_live(struct sv_step *step, const struct sv_lookup *found)
{
	json_decref(step->live);
	step->live = json_incref(found->live);
	bool unread = !found->live && !sv_error_is_absence(&found->error);
	if (unread)
		sv_error_copy(&step->gap, &found->error);
	if (unread || (step->removes && !found->live))
		step->action = SV_NO_VERDICT;
}

bool sv_step_changes(const struct sv_step *step)
{
	return step->action == SV_WOULD_CREATE || step->action == SV_WOULD_UPDATE ||
	       step->action == SV_WOULD_DELETE;
}

static struct sv_step *add_release(struct sv_plan *plan, const struct sv_intent *intent,
				   const struct sv_wanted_release *release)
{
	struct sv_ref ref = sv_release_ref(release->namespace, release->name);
	if (sv_plan_step_peek(plan, intent, SV_FEATURE_HELM, ref, false))
		return NULL;
	struct sv_step *step = sv_plan_add(plan, intent, SV_FEATURE_HELM, ref, false);
	step->whole_release = true;
	step->release = release;
	return step;
}

/* Tells each rendered object what Helm stored for it, and removes those not rendered. */
static void add_stored(struct sv_plan *plan, const struct sv_intent *intent,
		       const struct sv_wanted_release *release)
{
	json_auto_t *rendered = json_object();
	for (size_t i = 0; i < release->rendered_objects.count; i++) {
		sv_auto_free char *key =
			sv_ref_key(sv_ref_of(release->rendered_objects.all[i].object));
		json_object_set_new(rendered, key, json_true());
	}
	for (size_t i = 0; i < release->stored_objects.count; i++) {
		const json_t *stored = release->stored_objects.all[i].object;
		struct sv_ref ref = sv_ref_of(stored);
		sv_auto_free char *key = sv_ref_key(ref);
		struct sv_step *step = sv_plan_step_peek(plan, intent, SV_FEATURE_HELM, ref, false);
		/* Another release of the profile may want it, and then it has two steps. */
		if ((!step || (!step->removes && step->release != release)) &&
		    !sv_at(rendered, key)) {
			step = sv_plan_add(plan, intent, SV_FEATURE_HELM, ref, false);
			step->removes = true;
			step->release = release;
		}
		if (step && step->release == release)
			step->stored = stored;
	}
}

void sv_plan_add_uninstall(struct sv_plan *plan, const struct sv_intent *intent,
			   const struct sv_wanted_release *release)
{
	struct sv_step *step = add_release(plan, intent, release);
	if (!step)
		return;
	step->removes = true;
	add_stored(plan, intent, release);
}

void sv_plan_add_part(struct sv_plan *plan, const struct sv_intent *intent,
		      const struct sv_part *part)
{
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		struct sv_step *step = sv_plan_add(plan, intent, part->feature, pair->found.ref,
						   pair->wanted->local);
		step->wanted = pair->wanted;
		step->release = pair->wanted->release;
		sv_step_take_live(step, &pair->found);
	}
	for (size_t i = 0; part->desired && i < part->desired->release_count; i++) {
		const struct sv_wanted_release *release = part->desired->releases[i];
		if (release->uninstall)
			sv_plan_add_uninstall(plan, intent, release);
		else if (add_release(plan, intent, release) && release->rendered)
			add_stored(plan, intent, release);
	}
}

bool *sv_plan_failures(const struct sv_plan *plan)
{
	bool *fails = sv_alloc(plan->intents.count + 1, sizeof(*fails));
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		fails[step->intent - plan->intents.all] |=
			step->action == SV_WOULD_FAIL || step->action == SV_WOULD_CONFLICT;
	}
	return fails;
}
