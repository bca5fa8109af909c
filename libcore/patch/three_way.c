#include "patch/three_way.h"

#include <stdint.h>

#include "base/text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "patch/list_keys.h"

struct merge {
	const json_t *object;
	struct sv_buffer pointer;
};

static json_t *merge_value(struct merge *merge, const json_t *live, const json_t *earlier,
			   const json_t *wanted);

bool sv_three_way_knows(const char *api_version)
{
	sv_auto_free char *group = sv_group_of(api_version);
	return sv_group_is_built_in(group) && !sv_equal(group, "apiregistration.k8s.io");
}

static json_t *merge_at(struct merge *merge, const char *step, const json_t *live,
			const json_t *earlier, const json_t *wanted)
{
	size_t length = merge->pointer.length;
	sv_pointer_add(&merge->pointer, step);
	json_t *merged = merge_value(merge, live, earlier, wanted);
	sv_buffer_set_length(&merge->pointer, length);
	return merged;
}

/* Where members exclude one another, a change clears all that are not wanted: "retainKeys". */
static bool is_union(const struct merge *merge)
{
	const char *pointer = sv_buffer_peek(&merge->pointer);
	return sv_three_way_knows(sv_text_at(merge->object, "apiVersion")) &&
	       (sv_ends(pointer, "/spec/volumes/0") ||
		(sv_equal(pointer, "/spec/strategy") &&
		 sv_equal(sv_object_kind(merge->object), "Deployment")));
}

static json_t *merge_map(struct merge *merge, const json_t *live, const json_t *earlier,
			 const json_t *wanted)
{
	json_t *result = json_object();
	sv_json_each_member(key, value, live)
		if (!sv_at(earlier, key) && !sv_at(wanted, key))
			sv_json_copy_member(result, live, key);
	sv_json_each_member(key, value, wanted)
		if (!json_is_null(value))
			json_object_set_new(
				result, key,
				merge_at(merge, key, sv_at(live, key), sv_at(earlier, key), value));
	if (!is_union(merge) || sv_json_equal(result, live))
		return result;
	sv_json_each_member(key, value, live)
		if (!sv_at(wanted, key))
			json_object_del(result, key);
	return result;
}

static size_t place_in(const json_t *index, const char *key)
{
	const json_t *place = key ? json_object_get(index, key) : NULL;
	return place ? (size_t)json_integer_value(place) : SIZE_MAX;
}

/* The wanted items keep their order. Those of others stay ahead of what they were ahead of. */
static json_t *merge_items(struct merge *merge, const struct sv_list_keys *keys, const json_t *live,
			   const json_t *earlier, const json_t *wanted)
{
	json_auto_t *live_index = sv_list_index(keys, live);
	json_auto_t *earlier_index = sv_list_index(keys, earlier);
	json_auto_t *wanted_index = sv_list_index(keys, wanted);
	json_t *result = json_array();
	size_t passed = 0;
	for (size_t i = 0; i <= json_array_size(wanted); i++) {
		const json_t *item = json_array_get(wanted, i);
		sv_auto_free char *key = item ? sv_list_item_key(keys, item) : NULL;
		size_t place = item ? place_in(live_index, key) : json_array_size(live);
		for (; place != SIZE_MAX && passed < place; passed++) {
			sv_auto_free char *other =
				sv_list_item_key(keys, json_array_get(live, passed));
			if (place_in(wanted_index, other) == SIZE_MAX &&
			    place_in(earlier_index, other) == SIZE_MAX)
				json_array_append_new(result,
						      json_deep_copy(json_array_get(live, passed)));
		}
		if (item)
			json_array_append_new(
				result,
				merge_at(merge, "0", json_array_get(live, place),
					 json_array_get(earlier, place_in(earlier_index, key)),
					 item));
	}
	return result;
}

static json_t *merge_value(struct merge *merge, const json_t *live, const json_t *earlier,
			   const json_t *wanted)
{
	if (json_is_object(wanted))
		return merge_map(merge, live, earlier, wanted);
	const struct sv_list_keys *keys =
		json_is_array(wanted)
			? sv_list_keys_peek(merge->object, sv_buffer_peek(&merge->pointer))
			: NULL;
	if (keys && (keys->merges || keys->first))
		return merge_items(merge, keys, live, earlier, wanted);
	return json_deep_copy(wanted);
}

json_t *sv_three_way_merge(const json_t *live, const json_t *earlier, const json_t *wanted)
{
	struct merge merge = {wanted};
	json_t *result = merge_value(&merge, live, earlier, wanted);
	sv_buffer_clear(&merge.pointer);
	return result;
}

json_t *sv_merge_patch_between(const json_t *before, const json_t *after)
{
	json_t *patch = json_object();
	sv_json_each_member(key, value, before)
		if (!sv_at(after, key))
			json_object_set_new(patch, key, json_null());
	sv_json_each_member(key, value, after) {
		const json_t *old = sv_at(before, key);
		if (!sv_json_equal(old, value))
			json_object_set_new(patch, key,
					    json_is_object(old) && json_is_object(value)
						    ? sv_merge_patch_between(old, value)
						    : json_deep_copy(value));
	}
	return patch;
}

static void apply_merge_patch(json_t *object, const json_t *patch)
{
	sv_json_each_member(key, value, patch) {
		if (json_is_null(value))
			json_object_del(object, key);
		else if (json_is_object(value))
			apply_merge_patch(sv_json_ensure_object_peek(object, key), value);
		else
			sv_json_copy_member(object, patch, key);
	}
}

json_t *sv_two_way_merge(const json_t *live, const json_t *earlier, const json_t *wanted)
{
	json_auto_t *patch = sv_merge_patch_between(earlier, wanted);
	json_t *result = json_deep_copy(live);
	apply_merge_patch(result, patch);
	return result;
}
