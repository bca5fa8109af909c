/* Undoes differences in a copy of the live object. */
#include "doc/pointer.h"
#include "judge/compare/walk.h"

struct edit {
	const struct sv_difference *difference;
	json_t *container;
	json_t *steps;
};

bool sv_difference_is_undone(const struct sv_difference *difference)
{
	return !difference->survives && difference->standing != SV_STANDING_EXCLUDED &&
	       difference->standing != SV_STANDING_DOUBTFUL;
}

static const char *last_step_peek(const struct edit *edit)
{
	return sv_json_text_peek(json_array_get(edit->steps, json_array_size(edit->steps) - 1));
}

/* Labels and annotations are reported key by key, even when their whole map is gone. */
static json_t *container_of(json_t *root, const json_t *steps)
{
	json_t *container = root;
	for (size_t i = 0; i + 1 < json_array_size(steps); i++) {
		const char *step = sv_json_text_peek(json_array_get(steps, i));
		json_t *next = sv_pointer_step_peek(container, step);
		if (!next && json_is_object(container))
			next = sv_json_ensure_object_peek(container, step);
		container = next;
	}
	return container;
}

static void undo(const struct edit *edit)
{
	const char *step = last_step_peek(edit);
	enum sv_change change = edit->difference->change;
	json_t *wanted = json_deep_copy(edit->difference->wanted);
	size_t index = 0;
	size_t size = json_array_size(edit->container);
	if (!json_is_array(edit->container) || !sv_pointer_index(step, &index)) {
		if (change == SV_ADDED)
			json_object_del(edit->container, step);
		else
			json_object_set_new(edit->container, step, wanted);
	} else if (change == SV_ADDED) {
		json_array_remove(edit->container, index);
	} else if (change == SV_CHANGED) {
		json_array_set_new(edit->container, index, wanted);
	} else {
		json_array_insert_new(edit->container, index < size ? index : size, wanted);
	}
}

json_t *sv_comparison_predict(const struct sv_comparison *comparison, const json_t *live)
{
	json_t *predicted = json_deep_copy(live);
	sv_auto_free struct edit *edits = NULL;
	size_t count = 0;
	/* Indexes shift once lists change, so every container is found first. */
	for (size_t i = 0; i < comparison->count; i++) {
		if (!sv_difference_is_undone(&comparison->all[i]))
			continue;
		json_t *steps = sv_pointer_split(comparison->all[i].path);
		*SV_APPEND(edits, count) =
			(struct edit){&comparison->all[i], container_of(predicted, steps), steps};
	}
	for (size_t i = count; i-- > 0;)
		if (edits[i].difference->change == SV_CHANGED)
			undo(&edits[i]);
	for (size_t i = count; i-- > 0;)
		if (edits[i].difference->change == SV_ADDED)
			undo(&edits[i]);
	for (size_t i = 0; i < count; i++) {
		if (edits[i].difference->change == SV_REMOVED)
			undo(&edits[i]);
		json_decref(edits[i].steps);
	}
	return predicted;
}
