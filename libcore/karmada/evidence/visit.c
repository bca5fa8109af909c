#include "karmada/evidence/visit.h"

#include "karmada/binding.h"
#include "karmada/evidence/asked.h"
#include "karmada/evidence/revision.h"
#include "karmada/evidence/wishes.h"

/* `index` is into SV_POLICY_KINDS. A kind that is not served has no policies. */
static const struct sv_error *policy_error_peek(const struct sv_plane *plane, size_t index)
{
	const struct sv_error *err = &plane->lists.all[plane->policy_lists.first + index].error;
	return err->code == SV_OK || err->code == SV_NOT_SERVED ? NULL : err;
}

static enum sv_asked why_asked(const struct sv_plane *plane,
			       const struct sv_binding_evidence *evidence)
{
	if (!sv_asks_for_policies(plane->selection))
		return SV_ASKED_DIRECTLY;
	enum sv_asked asked = sv_asked_by_policies(plane->selection, plane->claimed, evidence);
	return sv_plane_names(plane, evidence->binding) && asked < SV_ASKED_DIRECTLY
		       ? SV_ASKED_DIRECTLY
		       : asked;
}

static bool are_dependents_at_zero(const struct sv_plane *plane, const json_t *binding)
{
	const json_t *dependents = sv_at(binding, "spec", "requiredBy");
	sv_json_each(entry, dependents) {
		sv_auto_free char *key = sv_ref_key(sv_binding_dependent(entry));
		if (!sv_true_at(plane->listed, key))
			return false;
	}
	return json_array_size(dependents);
}

static const struct sv_error *template_error_peek(const struct sv_plane *plane,
						  struct sv_ref template)
{
	return sv_plane_error_peek(plane, sv_wish_lists(sv_wish_peek(plane->wishes, template)));
}

void sv_plane_each(const struct sv_plane *plane, sv_binding_visitor *visit, void *context)
{
	sv_json_each_member(key, packed, plane->bindings) {
		json_auto_t *binding = sv_digest_unpack(packed);
		json_auto_t *targets = sv_plane_targets(plane, binding);
		struct sv_ref template = sv_binding_template(binding);
		sv_auto_free char *template_key = sv_ref_key(template);
		const json_t *digest = sv_at(plane->templates, template_key);
		json_auto_t *outline = sv_template_outline(template, digest);
		json_auto_t *whole = sv_digest_unpack(sv_at(plane->whole, template_key));
		struct sv_binding_evidence evidence = {
			.binding = binding,
			.targets = targets,
			.members = plane->members,
			.template = outline ? digest : NULL,
			.outline = outline,
			.whole = whole,
			.works = json_object_get(plane->works, key),
			.policies = plane->policies,
			.dependents_at_zero = are_dependents_at_zero(plane, binding),
			.members_unread = sv_plane_error_peek(plane, plane->member_lists),
			.template_unread = outline ? NULL : template_error_peek(plane, template),
			.works_unread = sv_plane_error_peek(plane, plane->work_lists),
			.propagation_unread = {policy_error_peek(plane, 0),
					       policy_error_peek(plane, 1)},
			.overrides_unread = {policy_error_peek(plane, 2),
					     policy_error_peek(plane, 3)},
			.secrets = plane->secrets,
		};
		evidence.asked = why_asked(plane, &evidence);
		if (evidence.asked)
			visit(context, &evidence);
	}
}
