/* No hash covers extraLabels or extraAnnotations, so an edit of them can wait for ever. */
#include "doc/pointer.h"
#include "judge/drift/drift.h"

static void find_undeployed(json_t *undeployed, const struct sv_part *part, const char *extras,
			    const char *map)
{
	sv_json_each_member(key, value, sv_at(part->summary->spec, extras)) {
		size_t lacking = 0;
		bool found = false;
		for (size_t i = 0; !found && i < part->pair_count; i++) {
			const json_t *live = part->pairs[i].found.live;
			found = sv_at(live, "metadata", map, key) != NULL;
			lacking += live != NULL;
		}
		if (found || lacking < 2)
			continue;
		sv_auto_buffer pointer = {0};
		sv_buffer_format(&pointer, "/metadata/%s", map);
		sv_pointer_add(&pointer, key);
		json_object_set_new(undeployed, pointer.data, json_true());
	}
}

json_t *sv_drift_undeployed_extras(const struct sv_part *part)
{
	json_t *undeployed = json_object();
	find_undeployed(undeployed, part, "extraLabels", "labels");
	find_undeployed(undeployed, part, "extraAnnotations", "annotations");
	return undeployed;
}
