/* No hash covers extraLabels or extraAnnotations, so an edit of them can wait for ever. */
#include "controller/stamps.h"
#include "desired/applied.h"
#include "doc/managed_fields.h"
#include "doc/pointer.h"
#include "judge/drift/drift.h"

static void find_undeployed(json_t *undeployed, const struct sv_part *part, const char *extras,
			    const char *map, bool all)
{
	sv_json_each_member(key, value, sv_at(part->summary->spec, extras)) {
		size_t lacking = 0;
		bool found = false;
		for (size_t i = 0; !found && i < part->pair_count; i++) {
			const json_t *live = part->pairs[i].found.live;
			found = sv_at(live, "metadata", map, key) != NULL;
			lacking += live != NULL;
		}
		if (!all && (found || lacking < 2))
			continue;
		sv_auto_buffer pointer = {0};
		sv_buffer_format(&pointer, "/metadata/%s", map);
		sv_pointer_add(&pointer, key);
		json_object_set_new(undeployed, pointer.data, json_true());
	}
}

static json_t *undeployed_extras(const struct sv_part *part, bool all)
{
	json_t *undeployed = json_object();
	find_undeployed(undeployed, part, "extraLabels", "labels", all);
	find_undeployed(undeployed, part, "extraAnnotations", "annotations", all);
	return undeployed;
}

json_t *sv_drift_undeployed_extras(const struct sv_part *part)
{
	return undeployed_extras(part, false);
}

/* An object loses that entry when edits take all of its fields, so the whole release is asked. */
static bool has_had_extras(const struct sv_part *part, const struct sv_wanted_release *release)
{
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		if (pair->wanted->release == release && !pair->wanted->crd_rule &&
		    sv_object_written_by(pair->found.live, SV_MANAGER_APPLY, true))
			return true;
	}
	return false;
}

json_t *sv_drift_unapplied_extras(const struct sv_part *part, const struct sv_pair *pair)
{
	bool unapplied = sv_wanted_gets_chart_extras(part->desired, pair->wanted) &&
			 !has_had_extras(part, pair->wanted->release);
	return unapplied ? undeployed_extras(part, true) : NULL;
}
