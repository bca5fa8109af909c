#include "patch/json_patch.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/pointer.h"
#include "doc/weight.h"

struct patch_path {
	json_t *steps;
	json_t *parent;
	const char *key;
};

static void clear_place(struct patch_path *place)
{
	json_decref(place->steps);
}

static bool locate(struct patch_path *place, json_t *object, const char *pointer,
		   struct sv_error *err)
{
	place->steps = sv_pointer_split(pointer);
	if (!json_array_size(place->steps))
		return sv_fail(err, SV_INVALID, "a path must start with /");
	place->parent = sv_pointer_parent_peek(object, place->steps, &place->key);
	return json_is_object(place->parent) || json_is_array(place->parent) ||
	       sv_fail(err, SV_INVALID, "the parent of %s does not exist; add it first", pointer);
}

/* `count` is the number of positions: one more than the elements when inserting. */
static bool find_index(const struct patch_path *place, size_t count, size_t *index)
{
	bool from_end = *place->key == '-';
	if (!sv_pointer_index(place->key + from_end, index))
		return false;
	if (from_end && *index)
		*index = count - *index;
	return *index < count;
}

static json_t *value_peek(const struct patch_path *place)
{
	size_t index = 0;
	if (find_index(place, json_array_size(place->parent), &index))
		return json_array_get(place->parent, index);
	return json_object_get(place->parent, place->key);
}

static bool remove_value(const struct patch_path *place, struct sv_error *err)
{
	size_t index = 0;
	if (find_index(place, json_array_size(place->parent), &index))
		return json_array_remove(place->parent, index) == 0;
	return json_object_del(place->parent, place->key) == 0 ||
	       sv_fail(err, SV_INVALID, "there is nothing to remove");
}

/* Copies can double an object with each operation, and moves can nest it ever deeper. */
bool sv_patch_afford(const json_t *value, size_t depth, size_t *budget, struct sv_error *err)
{
	return sv_weight_afford(value, depth, budget) ||
	       sv_fail(err, SV_LIMIT, "the patches add more than %zu MiB or %d levels",
		       SV_PATCH_BUDGET >> 20, SV_JSON_MAX_DEPTH);
}

static bool put_value(const struct patch_path *place, const json_t *value, bool inserts,
		      size_t *budget, struct sv_error *err)
{
	if (!sv_patch_afford(value, json_array_size(place->steps), budget, err))
		return false;
	if (json_is_object(place->parent))
		return json_object_set_new(place->parent, place->key, json_deep_copy(value)) == 0;
	size_t size = json_array_size(place->parent);
	size_t index = size;
	if (!(inserts && sv_equal(place->key, "-")) && !find_index(place, size + inserts, &index))
		return sv_fail(err, SV_INVALID, "a list of %zu items has no index %s", size,
			       place->key);
	return (inserts ? json_array_insert_new : json_array_set_new)(place->parent, index,
								      json_deep_copy(value)) == 0;
}

static json_t *take_source(json_t *object, const char *from, bool moves, struct sv_error *err)
{
	sv_auto(clear_place) struct patch_path source = {0};
	json_t *value =
		locate(&source, object, from, err) ? json_incref(value_peek(&source)) : NULL;
	if (!value)
		sv_error_set(err, SV_INVALID, "there is nothing at \"%s\"", from);
	else if (moves)
		remove_value(&source, err);
	return value;
}

static bool apply(json_t *object, const json_t *operation, size_t *budget, struct sv_error *err)
{
	const char *name = sv_text_at(operation, "op");
	if (!sv_one_of(name, "add", "remove", "replace", "move", "copy", "test"))
		return sv_fail(err, SV_INVALID,
			       "op must be add, remove, replace, move, copy or test");
	json_auto_t *taken = NULL;
	const json_t *value = sv_at(operation, "value");
	if (sv_one_of(name, "move", "copy")) {
		value = taken = take_source(object, sv_text_at(operation, "from"),
					    sv_equal(name, "move"), err);
		if (!taken)
			return false;
	}
	if (!value)
		value = json_null();

	sv_auto(clear_place) struct patch_path place = {0};
	if (!locate(&place, object, sv_text_at(operation, "path"), err))
		return false;
	if (sv_equal(name, "remove"))
		return remove_value(&place, err);
	if (!sv_equal(name, "test"))
		return put_value(&place, value, !sv_equal(name, "replace"), budget, err);
	const json_t *actual = value_peek(&place);
	return sv_json_equal(actual ? actual : json_null(), value) ||
	       sv_fail(err, SV_INVALID, "the value differs");
}

bool sv_json_patch_apply(json_t *object, const json_t *operation, size_t *budget,
			 struct sv_error *err)
{
	return apply(object, operation, budget, err) ||
	       sv_fail_within(err, "%s %s", sv_or(sv_text_at(operation, "op"), "operation on"),
			      sv_text_at(operation, "path"));
}
