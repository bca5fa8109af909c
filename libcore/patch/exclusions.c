#include "patch/exclusions.h"

#include "base/text.h"
#include "patch/target.h"

struct exclusion {
	struct sv_patch_target *target;
	json_t *paths;
};

struct sv_exclusions {
	struct exclusion *items;
	size_t count;
};

struct sv_exclusions *sv_exclusions_parse(const json_t *drift_exclusions, struct sv_error *err)
{
	if (!sv_target_check_count(drift_exclusions, "driftExclusions", err))
		return NULL;
	struct sv_exclusions *exclusions = sv_alloc(1, sizeof(*exclusions));
	sv_json_each(source, drift_exclusions) {
		struct exclusion *item = SV_APPEND(exclusions->items, exclusions->count);
		item->paths = json_deep_copy(sv_at(source, "paths"));
		item->target = sv_target_parse(sv_at(source, "target"), err);
		if (!item->target) {
			sv_error_wrap(err, "driftExclusions[%zu]", exclusions->count - 1);
			sv_exclusions_free(exclusions);
			return NULL;
		}
	}
	return exclusions;
}

void sv_exclusions_free(struct sv_exclusions *exclusions)
{
	if (!exclusions)
		return;
	for (size_t i = 0; i < exclusions->count; i++) {
		sv_target_free(exclusions->items[i].target);
		json_decref(exclusions->items[i].paths);
	}
	free(exclusions->items);
	free(exclusions);
}

json_t *sv_exclusions_paths(const struct sv_exclusions *exclusions, const json_t *object,
			    struct sv_error *err)
{
	json_auto_t *paths = json_array();
	for (size_t i = 0; i < exclusions->count; i++) {
		const struct exclusion *item = &exclusions->items[i];
		bool matches = false;
		if (!sv_target_admits(item->target, object, &matches, err) ||
		    (matches && !sv_target_selects(item->target, object, object, &matches, err))) {
			sv_error_wrap(err, "driftExclusions[%zu]", i);
			return NULL;
		}
		sv_json_each(path, matches ? item->paths : NULL) {
			/* "" would hide the whole object, which Sveltos cannot remove. */
			sv_auto_free char *pointer = sv_trim(sv_json_text_peek(path));
			if (*pointer == '/')
				json_array_append_new(paths, sv_json_string(pointer));
		}
	}
	return json_incref(paths);
}
