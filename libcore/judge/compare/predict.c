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

/* {name: the items of that name, last first} */
static json_t *items_by_name(const json_t *list)
{
	json_t *named = json_object();
	for (size_t i = json_array_size(list); i-- > 0;) {
		json_t *item = json_array_get(list, i);
		json_array_append(sv_json_ensure_array_peek(named, sv_text_at(item, "name")), item);
	}
	return named;
}

static void move_next(json_t *list, json_t *named, const json_t *wanted)
{
	json_t *left = sv_at(named, sv_text_at(wanted, "name"));
	size_t last = json_array_size(left) - 1;
	if (json_array_size(left) && json_array_append(list, json_array_get(left, last)) == 0)
		json_array_remove(left, last);
}

/*
 * As a server-side apply does. The wanted items come in their order, each as soon as those before
 * it have come, and the items of others stay where the walk finds them. The first `live_count` of
 * the list were live; a new one goes just before the next wanted item that was.
 */
static void arrange(json_t *list, size_t live_count, const json_t *sequence)
{
	json_auto_t *named = items_by_name(list);
	json_auto_t *ours = items_by_name(sequence);
	json_auto_t *before = json_copy(list);
	while (json_array_size(before) > live_count)
		json_array_remove(before, json_array_size(before) - 1);
	json_auto_t *live = items_by_name(before);
	json_array_clear(list);
	size_t next = 0;
	size_t awaited = 0;
	sv_json_each(item, before) {
		const char *name = sv_text_at(item, "name");
		while (awaited < json_array_size(sequence) &&
		       !sv_at(live, sv_text_at(json_array_get(sequence, awaited), "name")))
			awaited++;
		if (!sv_at(ours, name))
			move_next(list, named, item);
		else if (sv_equal(name, sv_text_at(json_array_get(sequence, awaited), "name")))
			for (awaited++; next < awaited; next++)
				move_next(list, named, json_array_get(sequence, next));
	}
	for (; next < json_array_size(sequence); next++)
		move_next(list, named, json_array_get(sequence, next));
	/* Further items of a wanted name, which only an Update can make. */
	sv_json_each(item, before)
		move_next(list, named, item);
}

/* Puts back the removed items of each list whose order has meaning, and then that order. */
static void undo_sequences(const struct edit *edits, size_t count)
{
	json_auto_t *live_counts = json_object();
	for (size_t i = 0; i < count; i++) {
		const struct sv_difference *difference = edits[i].difference;
		if (!difference->sequence)
			continue;
		sv_auto_free char *id = sv_format("%p", (void *)edits[i].container);
		if (!sv_at(live_counts, id))
			json_object_set_new(
				live_counts, id,
				json_integer((json_int_t)json_array_size(edits[i].container)));
		if (difference->change == SV_REMOVED)
			json_array_append_new(edits[i].container,
					      json_deep_copy(difference->wanted));
	}
	for (size_t i = 0; i < count; i++) {
		sv_auto_free char *id = sv_format("%p", (void *)edits[i].container);
		if (!edits[i].difference->sequence || !sv_at(live_counts, id))
			continue;
		arrange(edits[i].container, (size_t)sv_integer_at(live_counts, id),
			edits[i].difference->sequence);
		json_object_del(live_counts, id);
	}
}

static bool is_plain(const struct edit *edit, enum sv_change change)
{
	return edit->difference->change == change && !edit->difference->sequence;
}

json_t *sv_comparison_predict(const struct sv_comparison *comparison, const json_t *live)
{
	json_t *predicted = json_deep_copy(live);
	sv_auto_free struct edit *edits = NULL;
	size_t count = 0;
	/* Indexes shift once lists change, so every container is found first. */
	for (size_t i = 0; i < comparison->count; i++) {
		const struct sv_difference *difference = &comparison->all[i];
		if (!sv_difference_is_undone(difference))
			continue;
		json_t *steps = sv_pointer_split(difference->path);
		json_t *container = sv_difference_is_order(difference)
					    ? sv_pointer_peek(predicted, difference->path)
					    : container_of(predicted, steps);
		*SV_APPEND(edits, count) = (struct edit){difference, container, steps};
	}
	for (size_t i = count; i-- > 0;)
		if (is_plain(&edits[i], SV_CHANGED))
			undo(&edits[i]);
	for (size_t i = count; i-- > 0;)
		if (is_plain(&edits[i], SV_ADDED))
			undo(&edits[i]);
	undo_sequences(edits, count);
	for (size_t i = 0; i < count; i++) {
		if (is_plain(&edits[i], SV_REMOVED))
			undo(&edits[i]);
		json_decref(edits[i].steps);
	}
	return predicted;
}
