/* Which templates the proposal passes from one policy to another, and which changes it needs. */
#include "base/text.h"
#include "commands/diff/karmada/plane_preview.h"
#include "doc/prose/phrases.h"

#define TEMPLATES_NAMED 6

static void mark_used(const struct sv_plane_preview *preview, const json_t *object)
{
	struct sv_proposed *proposed =
		object ? sv_proposed_peek(preview->review->changes, sv_ref_of(object)) : NULL;
	if (proposed)
		proposed->used = true;
}

static void mark_inputs_used(const struct sv_plane_preview *preview,
			     const struct sv_forecast *forecast, const char *key)
{
	const struct sv_template_plan *plan = sv_forecast_peek(forecast, key);
	if (!plan->binding)
		return;
	mark_used(preview, plan->template);
	mark_used(preview, plan->policy);
	sv_auto_free struct sv_policy_match *overrides = sv_policies_selecting(
		&forecast->premises.inputs->policies, SV_OVERRIDE_POLICY, plan->template);
	for (const struct sv_policy_match *match = overrides; match->policy; match++)
		mark_used(preview, match->policy);
}

/* `moves` holds lists of templates by the old policy, then by the new one; "" is none. */
static void add_move(json_t *moves, const struct sv_template_plan *before,
		     const struct sv_template_plan *after)
{
	sv_auto_free char *old = before->policy ? sv_policy_id(sv_ref_of(before->policy)) : NULL;
	sv_auto_free char *new = after->policy ? sv_policy_id(sv_ref_of(after->policy)) : NULL;
	if (!before->template || !after->template || sv_equal(sv_or(old, ""), sv_or(new, "")))
		return;
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(after->template));
	json_t *from = sv_json_ensure_object_peek(moves, sv_or(old, ""));
	json_array_append_new(sv_json_ensure_array_peek(from, sv_or(new, "")),
			      sv_json_string(what));
}

static void note_move(struct sv_findings *findings, const char *old, const char *new,
		      json_t *templates)
{
	sv_json_sort(templates, sv_json_compare_texts);
	sv_auto_free char *some = sv_phrase_some(templates, TEMPLATES_NAMED, ", ");
	struct sv_place place = {.profile = sv_or(new, old)};
	if (*new)
		sv_findings_topic_note(findings, place, SV_TOPIC_SETTING, "%s gains %s%s%s", new,
				       some, *old ? " from " : "", old);
	else
		sv_findings_topic_note(
			findings, place, SV_TOPIC_SETTING,
			"%s loses %s, which no other policy selects: the members keep "
			"their copies, but get no more edits",
			old, some);
}

void sv_plane_preview_note_claims(struct sv_plane_preview *preview)
{
	const struct sv_forecasts *forecasts = &preview->forecasts;
	json_auto_t *moves = json_object();
	sv_json_each_member(key, name, preview->names) {
		mark_inputs_used(preview, &forecasts->eventually.before, key);
		mark_inputs_used(preview, &forecasts->eventually.after, key);
		add_move(moves, sv_forecast_peek(&forecasts->at_once.before, key),
			 sv_forecast_peek(&forecasts->at_once.after, key));
	}
	sv_json_each_member(old, by_new, moves)
		sv_json_each_member(new, templates, by_new)
			note_move(preview->findings, old, new, templates);
}
