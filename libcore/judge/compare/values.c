/* Takes each wanted value in turn. */
#include "base/encoding.h"
#include "doc/json_text.h"
#include "doc/masking/secret_data.h"
#include "doc/object.h"
#include "doc/quantity.h"
#include "judge/compare/walk.h"
#include "patch/list_keys.h"

/* Whether all of `wanted` is in `live`, spelt the same and in the same order. */
static bool covers(const json_t *wanted, const json_t *live)
{
	if (json_is_object(wanted)) {
		sv_json_each_member(key, member, wanted)
			if (!json_is_null(member) && !covers(member, json_object_get(live, key)))
				return false;
		return json_is_object(live);
	}
	if (!json_is_array(wanted))
		return sv_json_equal(wanted, live);
	if (!json_is_array(live) || json_array_size(wanted) != json_array_size(live))
		return false;
	for (size_t i = 0; i < json_array_size(wanted); i++)
		if (!covers(json_array_get(wanted, i), json_array_get(live, i)))
			return false;
	return true;
}

static bool holds_secret_bytes(const struct sv_spot *spot)
{
	return spot->walk->secret &&
	       (sv_spot_is(spot, "data", NULL) || sv_spot_is(spot->parent, "data", NULL));
}

/*
 * Whoever changes or removes a value takes it out of the deployer's fields. So if it is still
 * there, the server or a webhook made the difference while admitting the deploy.
 */
static bool is_as_admitted(const struct sv_spot *spot)
{
	const json_t *node = sv_spot_deployer_peek(spot);
	return node && !sv_fields_has_parts(node) && !holds_secret_bytes(spot) &&
	       !spot->walk->rules->source_changed;
}

static bool same_bytes(const json_t *left, const json_t *right)
{
	sv_auto_buffer first = {0};
	sv_auto_buffer second = {0};
	sv_auto_error err = {0};
	return sv_base64_decode(&first, sv_json_text_peek(left), json_string_length(left), &err) &&
	       sv_base64_decode(&second, sv_json_text_peek(right), json_string_length(right),
				&err) &&
	       first.length == second.length &&
	       memcmp(sv_buffer_peek(&first), sv_buffer_peek(&second), first.length) == 0;
}

static bool is_same_value(const struct sv_spot *spot)
{
	if (sv_json_equal(spot->wanted, spot->live))
		return true;
	if (holds_secret_bytes(spot) || sv_spot_is(spot->parent, "binaryData", NULL))
		return same_bytes(spot->wanted, spot->live);
	return sv_spot_holds_quantity(spot) && sv_quantity_equal(spot->wanted, spot->live);
}

/* Whether the wanted value leaves the choice to someone else. */
static bool is_left_open(const struct sv_spot *spot, const struct sv_author *author)
{
	if (!sv_json_is_zero(spot->wanted))
		return false;
	if (json_is_string(spot->wanted) || json_is_array(spot->wanted))
		return true;
	/* The server fills in a port of 0, but a controller that flips a false made a change. */
	return json_is_number(spot->wanted) && author->role != SV_AUTHOR_OTHER &&
	       !spot->walk->custom && !sv_spot_keeps_zero(spot, spot->wanted);
}

static bool is_filled_by_default(const struct sv_spot *spot, const struct sv_author *author)
{
	if (spot->atomic)
		return sv_spot_is_default(spot);
	return author->role != SV_AUTHOR_OTHER && author->role != SV_AUTHOR_HAND &&
	       !json_is_array(spot->wanted) && !sv_spot_keeps_zero(spot, spot->wanted);
}

static void compare_whole(const struct sv_spot *spot)
{
	if (is_same_value(spot) || is_as_admitted(spot))
		return;
	const struct sv_author *author = sv_spot_author_peek(spot);
	bool open = is_left_open(spot, author);
	if (open && is_filled_by_default(spot, author))
		return;
	bool filled = open && sv_spot_is_controllers(spot, author);
	sv_spot_record(spot, SV_CHANGED, filled ? SV_STANDING_NOTE : SV_STANDING_DRIFT, author);
}

static void compare_member(const struct sv_spot *spot, const char *key)
{
	if (!sv_walk_afford(spot->walk, spot->owner_count))
		return;
	sv_auto_spot member = sv_spot_member(spot, key);
	if (sv_spot_is_compared(&member))
		sv_spot_compare(&member);
}

static void compare_members(const struct sv_spot *spot)
{
	sv_json_each_member(key, wanted, spot->wanted)
		compare_member(spot, key);
	if (!spot->atomic && !sv_spot_has_others(spot) && !spot->walk->rules->source_changed)
		return;
	sv_json_each_member(key, live, spot->live)
		if (!json_object_get(spot->wanted, key))
			compare_member(spot, key);
}

void sv_spot_compare_parts(const struct sv_spot *spot)
{
	if (json_is_object(spot->wanted) || json_is_object(spot->live)) {
		compare_members(spot);
		return;
	}
	json_auto_t *key_names = sv_spot_key_names(spot);
	if (key_names || spot->wanted)
		sv_spot_compare_items(spot, key_names);
}

static void compare_atomic(const struct sv_spot *spot)
{
	if (is_as_admitted(spot))
		return;
	struct sv_spot whole = *spot;
	whole.atomic =
		sv_spot_deployer_peek(spot) ? &sv_author_deployer : sv_spot_author_peek(spot);
	whole.owner_count = 0;
	size_t first = spot->walk->result->count;
	sv_spot_compare_parts(&whole);
	if (!spot->atomic)
		sv_spot_settle_doubts(&whole, first);
}

/*
 * Whether managedFields own the map as one value. They also stop at a map that was applied empty,
 * or has since lost all that was in it.
 */
static bool is_atomic_map(const struct sv_spot *spot)
{
	if (!spot->parent || !spot->owner_count || holds_secret_bytes(spot))
		return false;
	for (size_t i = 0; i < spot->owner_count; i++)
		if (sv_fields_has_parts(spot->owners[i].node))
			return false;
	if (!sv_spot_deployer_peek(spot))
		return json_object_size(spot->live) > 0;
	sv_json_each_member(key, member, spot->wanted)
		if (json_object_get(spot->live, key))
			return true;
	return !spot->walk->custom && json_object_size(spot->wanted) &&
	       json_object_size(spot->live);
}

static void compare_lists(const struct sv_spot *spot)
{
	json_auto_t *key_names = sv_spot_key_names(spot);
	if (key_names)
		sv_spot_compare_items(spot, key_names);
	else if (json_is_object(json_array_get(spot->wanted, 0)))
		compare_atomic(spot);
	else
		compare_whole(spot);
}

/* Reports a missing subtree once, unless the server dropped it or all of it is excluded. */
static void compare_absent(const struct sv_spot *spot)
{
	if (is_as_admitted(spot))
		return;
	struct sv_comparison *result = spot->walk->result;
	size_t first = result->count;
	bool has_parts = json_object_size(spot->wanted) || json_array_size(spot->wanted);
	if (has_parts)
		sv_spot_compare_parts(spot);
	bool lost = !has_parts && !sv_json_is_zero(spot->wanted);
	for (size_t i = first; i < result->count; i++)
		lost = lost || result->all[i].standing == SV_STANDING_DRIFT;
	if (!lost && result->count == first)
		lost = sv_spot_keeps_zero(spot, spot->wanted) &&
		       (!sv_spot_deployer_peek(spot) || holds_secret_bytes(spot));
	/* Some labels and annotations are not compared, so they are reported key by key. */
	if (!lost || sv_spot_is(spot, "metadata", "annotations") ||
	    sv_spot_is(spot, "metadata", "labels"))
		return;
	sv_comparison_cut(result, first);
	sv_spot_record(spot, SV_REMOVED, SV_STANDING_DRIFT, sv_spot_author_peek(spot));
}

void sv_spot_compare(const struct sv_spot *spot)
{
	if (!spot->wanted || json_is_null(spot->wanted)) {
		if (spot->live && !json_is_null(spot->live))
			sv_spot_judge_addition(spot);
	} else if (!spot->live || json_is_null(spot->live)) {
		compare_absent(spot);
	} else if (!spot->atomic && !spot->walk->rules->source_changed &&
		   !sv_spot_has_others(spot) && covers(spot->wanted, spot->live)) {
		return;
	} else if (json_is_object(spot->wanted) && json_is_object(spot->live)) {
		if (is_atomic_map(spot))
			compare_atomic(spot);
		else
			compare_members(spot);
	} else if (json_is_array(spot->wanted) && json_is_array(spot->live)) {
		compare_lists(spot);
	} else {
		compare_whole(spot);
	}
}

static json_t *read_last_applied(const json_t *live)
{
	const char *text = sv_object_annotation(live, SV_LAST_APPLIED);
	sv_auto_error err = {0};
	json_t *applied = *text ? sv_json_parse(text, strlen(text), &err) : NULL;
	if (applied)
		sv_secret_fold_string_data(applied);
	return applied;
}

struct sv_comparison sv_compare(const json_t *wanted, const json_t *live,
				const struct sv_compare_rules *rules)
{
	struct sv_comparison result = {0};
	sv_auto_free char *group = sv_group_of(sv_text_at(wanted, "apiVersion"));
	struct sv_walk walk = {
		.object = wanted,
		.live = live,
		.rules = rules,
		.result = &result,
		.secret = sv_object_is(wanted, "", "Secret"),
		.custom = !sv_group_is_built_in(group),
		.replaced = !rules->helm && sv_is_crd(sv_ref_of(wanted)),
	};
	if (walk.secret) {
		result.folded = json_deep_copy(wanted);
		sv_secret_fold_string_data(result.folded);
		wanted = result.folded;
	}
	sv_walk_read_authors(&walk, live);
	json_auto_t *applied = read_last_applied(live);
	sv_auto_spot root = {.walk = &walk, .wanted = wanted, .live = live, .applied = applied};
	for (size_t i = 0; i < walk.author_count; i++)
		*SV_APPEND(root.owners, root.owner_count) =
			(struct sv_owner){&walk.authors[i], walk.authors[i].writer.fields};
	sv_spot_compare(&root);
	free(walk.authors);
	return result;
}

void sv_comparison_clear(struct sv_comparison *comparison)
{
	sv_comparison_cut(comparison, 0);
	free(comparison->all);
	json_decref(comparison->folded);
	*comparison = (struct sv_comparison){0};
}

size_t sv_comparison_count(const struct sv_comparison *comparison, enum sv_standing standing)
{
	size_t count = 0;
	for (size_t i = 0; i < comparison->count; i++)
		count += comparison->all[i].standing == standing;
	return count;
}
