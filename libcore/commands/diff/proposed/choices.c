#include "commands/diff/proposed/choices.h"

#include "judge/diff/sets.h"

static bool select_anew(struct sv_scan *scan, struct sv_findings *findings, struct sv_ref ref,
			struct sv_error *err)
{
	sv_auto_error ignored = {0}; /* the matcher reports a set that cannot be read */
	json_auto_t *set = json_deep_copy(sv_cache_get_peek(scan->access.cache, ref, &ignored));
	if (!set)
		return true;
	bool arbitrary = false;
	json_t *selected = sv_set_select(set, scan->fleet, &arbitrary, err);
	if (!selected)
		return sv_fail_within(err, "%s %s", ref.kind, ref.name);
	if (arbitrary)
		sv_findings_note(findings, SV_NO_PLACE,
				 "%s %s has more clusters to choose from than places; Sveltos may "
				 "choose others than those shown",
				 ref.kind, ref.name);
	json_object_set_new(sv_json_ensure_object_peek(set, "status"), "selectedClusterRefs",
			    selected);
	sv_cache_overlay(scan->access.cache, ref, set);
	return true;
}

struct sv_ref sv_set_ref(const struct sv_profile *profile, const json_t *name)
{
	return (struct sv_ref){SV_LIB_API, *profile->namespace ? "Set" : "ClusterSet",
			       profile->namespace, sv_json_text_peek(name)};
}

bool sv_choices_lay(const struct sv_changes *changes, struct sv_scan *scan,
		    struct sv_findings *findings, struct sv_error *err)
{
	bool selects = false;
	for (size_t i = 0; i < changes->all.count; i++)
		selects |= ((const struct sv_proposed *)changes->all.values[i])->selects;
	for (size_t i = 0; i < scan->fleet->profile_count; i++) {
		const struct sv_profile *profile = scan->fleet->profiles[i];
		sv_json_each(name, selects ? sv_at(profile->spec, "setRefs") : NULL)
			if (!select_anew(scan, findings, sv_set_ref(profile, name), err))
				return false;
	}
	return true;
}
