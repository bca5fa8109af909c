#include "judge/diff/member_item.h"

#include "base/text.h"
#include "doc/masking/embedded.h"
#include "judge/diff/text.h"

/* Also as a part of another object, or as a manifest in its text. */
static bool holds_secret(const json_t *value)
{
	sv_json_each(item, value)
		if (holds_secret(item))
			return true;
	sv_json_each_member(key, member, value)
		if (holds_secret(member))
			return true;
	sv_auto_free char *masked = NULL;
	return sv_embedded_is_secret(value) ||
	       sv_embedded_mask(sv_json_text_peek(value), &masked) != SV_EMBEDS_NOTHING;
}

static void add_diff(json_t *details, const struct sv_member_step *step, const json_t *before,
		     const struct sv_options *options)
{
	const json_t *after = step->after.manifest;
	sv_auto_mask mask = {0};
	if (!options->show_secrets && (step->secret || holds_secret(before) || holds_secret(after)))
		sv_mask_add_unrendered(&mask, before ? before : after, false, NULL);
	sv_auto_free char *diff = sv_diff_objects(options, &mask, before, after);
	sv_json_set_text(details, "diff", diff);
	if (mask.note)
		sv_details_note(details, "%s", mask.note);
}

json_t *sv_member_step_details(const struct sv_member_step *step, const struct sv_options *options)
{
	json_t *details = json_object();
	sv_json_set_text(details, "message", step->message);
	if (json_array_size(step->after.overrides))
		json_object_set(details, "overrides", step->after.overrides);
	if (json_array_size(step->notes))
		json_object_set_new(details, "notes", json_deep_copy(step->notes));
	if (step->held)
		json_object_set_new(details, "held", json_true());
	const json_t *before = step->action == SV_WOULD_CREATE ? NULL : step->before.manifest;
	const json_t *after = step->after.manifest;
	if (sv_member_step_changes(step) && !step->after.failure.code && (before || after) &&
	    ((before && after) || options->full))
		add_diff(details, step, before, options);
	return details;
}
