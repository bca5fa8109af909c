#include "patch/strategic.h"

#include "base/text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "patch/list_keys.h"

#define DIRECTIVE "$patch"

struct merge {
	const json_t *object;
	bool knows_lists;
	struct sv_buffer pointer;
	struct sv_error *err;
};

/* Results are new values. JSON null stands for one that is deleted, NULL for an error. */
static json_t *merge_value(struct merge *merge, json_t *old, const json_t *patch);

static json_t *refuse(const struct merge *merge, const char *problem)
{
	sv_error_set(merge->err, SV_INVALID, "%s: %s", sv_or(merge->pointer.data, "/"), problem);
	return NULL;
}

static json_t *merge_at(struct merge *merge, const char *step, json_t *old, const json_t *patch)
{
	size_t length = merge->pointer.length;
	sv_pointer_add(&merge->pointer, step);
	json_t *merged = merge_value(merge, old, patch);
	sv_buffer_set_length(&merge->pointer, length);
	return merged;
}

static json_t *merge_map(struct merge *merge, json_t *old, const json_t *patch)
{
	json_auto_t *result = old ? json_copy(old) : json_object();
	sv_json_each_member(key, value, patch) {
		if (sv_equal(key, DIRECTIVE))
			continue;
		json_t *merged = merge_at(merge, key, json_object_get(old, key), value);
		if (!merged)
			return NULL;
		if (json_is_null(merged))
			json_object_del(result, key);
		else
			json_object_set_new(result, key, merged);
	}
	return json_incref(result);
}

/* Only the first `fields` of the keys count, and the second has no default. */
static char *key_of(const struct sv_list_keys *keys, const json_t *item, int fields)
{
	struct sv_list_keys literal = {keys->first, fields > 1 ? keys->second : NULL, ""};
	return sv_list_item_key(&literal, item);
}

static bool states_second_key(const struct sv_list_keys *keys, const json_t *item)
{
	return keys->second && *sv_text_at(item, keys->second);
}

static bool is_list_directive(const json_t *item)
{
	return json_object_size(item) == 1 && sv_at(item, DIRECTIVE);
}

/* A list while it is being merged; `items` and `patched` map keys to items, in order. */
struct keyed_list {
	const struct sv_list_keys *keys;
	json_t *items;
	json_t *patched;
	json_t *states_second; /* by first key, of the old items */
	bool uses_second;
};

static void clear_list(struct keyed_list *list)
{
	json_decref(list->items);
	json_decref(list->patched);
	json_decref(list->states_second);
}

static void index_items(struct keyed_list *list, const json_t *old)
{
	for (size_t i = 0; i < json_array_size(old); i++) {
		json_t *item = json_array_get(old, i);
		sv_auto_free char *first = key_of(list->keys, item, 1);
		sv_auto_free char *key = first ? key_of(list->keys, item, 2) : sv_format("#%zu", i);
		bool has_second = states_second_key(list->keys, item);
		list->uses_second |= has_second;
		json_object_set(list->items, key, item);
		if (first)
			json_object_set_new(list->states_second, first, json_boolean(has_second));
	}
}

static bool merge_item(struct merge *merge, struct keyed_list *list, const json_t *item)
{
	sv_auto_free char *first = key_of(list->keys, item, 1);
	sv_auto_free char *key = key_of(list->keys, item, 2);
	if (!key) {
		sv_auto_free char *problem = sv_format("an item of the patch lacks its %s",
						       sv_or(list->keys->first, "value"));
		return refuse(merge, problem) != NULL;
	}
	json_t *old = json_object_get(list->items, key);
	const json_t *namesake = json_object_get(list->states_second, first);
	bool has_second = states_second_key(list->keys, item);
	list->uses_second |= has_second;
	/* Kustomize drops the item if only one of it and the old one states a protocol. */
	if (!old && namesake && json_is_true(namesake) != has_second)
		return true;
	/* Nor does it honour "$patch: replace" on an item. */
	bool keeps = old && sv_equal(sv_text_at(item, DIRECTIVE), "replace");
	json_t *merged = keeps ? json_incref(old) : merge_at(merge, "0", old, item);
	return json_object_set_new(list->patched, key, merged) == 0;
}

/* The patch's items come first, except that those of a list with two keys keep their places. */
static json_t *collect_items(const struct keyed_list *list)
{
	json_t *result = json_array();
	sv_json_each_member(key, item, list->patched)
		if (!json_is_null(item) &&
		    !(list->uses_second && json_object_get(list->items, key)))
			json_array_append(result, item);
	sv_json_each_member(key, item, list->items) {
		json_t *patched = json_object_get(list->patched, key);
		if (!patched || (list->uses_second && !json_is_null(patched)))
			json_array_append(result, patched ? patched : item);
	}
	return result;
}

static json_t *merge_list(struct merge *merge, const json_t *old, const json_t *patch,
			  bool replaces)
{
	const struct sv_list_keys *keys =
		merge->knows_lists
			? sv_list_keys_peek(merge->object, sv_buffer_peek(&merge->pointer))
			: NULL;
	if (replaces || !keys || !keys->merges) {
		json_t *result = json_array();
		sv_json_each(item, patch)
			if (!is_list_directive(item))
				json_array_append_new(result, json_deep_copy(item));
		return result;
	}
	sv_auto(clear_list) struct keyed_list list = {keys, json_object(), json_object(),
						      json_object()};
	index_items(&list, old);
	sv_json_each(item, patch)
		if (!is_list_directive(item) && !merge_item(merge, &list, item))
			return NULL;
	return collect_items(&list);
}

static const char *directive_of(const json_t *patch)
{
	sv_json_each(item, patch)
		if (is_list_directive(item))
			return sv_text_at(item, DIRECTIVE);
	return sv_or(sv_text_at(patch, DIRECTIVE), "merge");
}

static json_t *merge_value(struct merge *merge, json_t *old, const json_t *patch)
{
	const char *directive = directive_of(patch);
	if (json_is_null(patch) || sv_equal(directive, "delete"))
		return json_null();
	if (!sv_one_of(directive, "merge", "replace"))
		return refuse(merge, DIRECTIVE " must be merge, replace or delete");
	if (json_is_null(old))
		old = NULL;
	if (old && (json_is_object(old) != json_is_object(patch) ||
		    json_is_array(old) != json_is_array(patch)))
		return refuse(merge,
			      "the patch and the object differ in type: a map, a list or a scalar");
	bool replaces = sv_equal(directive, "replace");
	if (json_is_object(patch))
		return merge_map(merge, replaces ? NULL : old, patch);
	if (json_is_array(patch))
		return merge_list(merge, old, patch, replaces);
	return json_deep_copy(patch);
}

json_t *sv_strategic_merge(const json_t *object, const json_t *patch, struct sv_error *err)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	struct merge merge = {object, sv_group_is_built_in(group), .err = err};
	/* The result shares the parts that the patch leaves alone, so they must be ours. */
	json_auto_t *own = json_deep_copy(object);
	json_t *result = merge_value(&merge, own, patch);
	sv_buffer_clear(&merge.pointer);
	if (json_is_object(result)) {
		json_t *metadata = sv_json_ensure_object_peek(result, "metadata");
		sv_json_mirror_member(result, object, "apiVersion");
		sv_json_mirror_member(result, object, "kind");
		sv_json_mirror_member(metadata, sv_at(object, "metadata"), "name");
		sv_json_mirror_member(metadata, sv_at(object, "metadata"), "namespace");
	}
	return result;
}
