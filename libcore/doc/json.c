#include "doc/json.h"

#include <math.h>

#include "base/buffer.h"
#include "base/text.h"
#include "doc/utf8.h"

json_t *sv_json_walk_peek(const json_t *root, const char *const *keys)
{
	for (; root && *keys; keys++)
		root = json_object_get(root, *keys);
	return (json_t *)root;
}

const char *sv_json_text_peek(const json_t *value)
{
	const char *text = json_string_value(value);
	return text ? text : "";
}

static bool is_whole(double value)
{
	return value == trunc(value) && value >= -0x1p63 && value < 0x1p63;
}

json_int_t sv_json_integer(const json_t *value)
{
	if (json_is_real(value) && is_whole(json_real_value(value)))
		return (json_int_t)json_real_value(value);
	return json_integer_value(value);
}

json_t *sv_json_string(const char *text)
{
	return sv_json_bytes(text, text ? strlen(text) : 0);
}

json_t *sv_json_bytes(const char *bytes, size_t length)
{
	json_t *valid = json_stringn(length ? bytes : "", length);
	if (valid)
		return valid;
	sv_auto_buffer repaired = {0};
	for (size_t at = 0; at < length;) {
		uint32_t rune = 0;
		at += sv_utf8_decode(bytes + at, length - at, &rune);
		sv_utf8_add(&repaired, rune);
	}
	return json_stringn_nocheck(repaired.data, repaired.length);
}

json_t *sv_json_format(const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	return sv_json_string(text);
}

void sv_json_set_text(json_t *object, const char *key, const char *text)
{
	if (!sv_empty(text))
		json_object_set_new(object, key, sv_json_string(text));
}

json_t *sv_json_ensure_object_peek(json_t *object, const char *key)
{
	if (!json_is_object(json_object_get(object, key)))
		json_object_set_new(object, key, json_object());
	return json_object_get(object, key);
}

json_t *sv_json_ensure_array_peek(json_t *object, const char *key)
{
	if (!json_is_array(json_object_get(object, key)))
		json_object_set_new(object, key, json_array());
	return json_object_get(object, key);
}

bool sv_json_is_zero(const json_t *value)
{
	return !json_is_true(value) && !json_number_value(value) && !json_string_length(value) &&
	       !json_array_size(value) && !json_object_size(value);
}

bool sv_json_has(const json_t *array, const json_t *wanted)
{
	sv_json_each(item, array)
		if (sv_json_equal(item, wanted))
			return true;
	return false;
}

bool sv_json_has_text(const json_t *array, const char *text)
{
	sv_json_each(item, array)
		if (sv_equal(json_string_value(item), text))
			return true;
	return false;
}

void sv_json_add_unique(json_t *array, const char *text)
{
	if (!sv_json_has_text(array, text))
		json_array_append_new(array, sv_json_string(text));
}

json_t *sv_json_find_peek(const json_t *array, const char *key, const char *text)
{
	sv_json_each(item, array)
		if (sv_equal(json_string_value(json_object_get(item, key)), text))
			return item;
	return NULL;
}

json_t *sv_json_split(const char *text, char separator)
{
	json_t *parts = json_array();
	while (!sv_empty(text)) {
		size_t length = strcspn(text, (const char[]){separator, '\0'});
		sv_auto_free char *part = sv_copy_bytes(text, length);
		sv_auto_free char *trimmed = sv_trim(part);
		if (*trimmed)
			json_array_append_new(parts, sv_json_string(trimmed));
		text += length + (text[length] != '\0');
	}
	return parts;
}

char *sv_json_join(const json_t *texts, const char *separator)
{
	struct sv_buffer out = {0};
	for (size_t i = 0; i < json_array_size(texts); i++) {
		if (i)
			sv_buffer_add(&out, separator);
		sv_buffer_add(&out, sv_json_text_peek(json_array_get(texts, i)));
	}
	return sv_buffer_take(&out);
}

struct sv_member *sv_json_members(const json_t *object)
{
	json_t *readable = (json_t *)object;
	struct sv_member *members = sv_alloc(json_object_size(object), sizeof(*members));
	struct sv_member *next = members;
	for (void *at = json_object_iter(readable); at; at = json_object_iter_next(readable, at))
		*next++ = (struct sv_member){json_object_iter_key(at), json_object_iter_key_len(at),
					     json_object_iter_value(at)};
	return members;
}

static int compare_keys(const void *left_member, const void *right_member)
{
	const struct sv_member *left = left_member;
	const struct sv_member *right = right_member;
	/* The terminator takes part, so that a prefix comes first. */
	size_t common = (left->length < right->length ? left->length : right->length) + 1;
	int order = memcmp(left->key, right->key, common);
	return order ? order : (left->length > right->length) - (left->length < right->length);
}

struct sv_member *sv_json_sorted_members(const json_t *object)
{
	struct sv_member *members = sv_json_members(object);
	qsort(members, json_object_size(object), sizeof(*members), compare_keys);
	return members;
}

json_t *sv_json_sorted_keys(const json_t *object)
{
	sv_auto_free struct sv_member *members = sv_json_sorted_members(object);
	json_t *keys = json_array();
	for (size_t i = 0; i < json_object_size(object); i++)
		json_array_append_new(keys, sv_json_bytes(members[i].key, members[i].length));
	return keys;
}

int sv_json_compare_texts(const json_t *left, const json_t *right)
{
	return strcmp(sv_json_text_peek(left), sv_json_text_peek(right));
}

/* qsort() passes no context and is not stable, so each element carries both. */
struct sortable {
	json_t *value;
	size_t position;
	int (*compare)(const json_t *left, const json_t *right);
};

static int compare_sortables(const void *left_sortable, const void *right_sortable)
{
	const struct sortable *left = left_sortable;
	const struct sortable *right = right_sortable;
	int order = left->compare(left->value, right->value);
	return order ? order
		     : (left->position > right->position) - (left->position < right->position);
}

void sv_json_sort(json_t *array, int (*compare)(const json_t *left, const json_t *right))
{
	size_t count = json_array_size(array);
	sv_auto_free struct sortable *items = sv_alloc(count, sizeof(*items));
	for (size_t i = 0; i < count; i++)
		items[i] = (struct sortable){json_incref(json_array_get(array, i)), i, compare};
	qsort(items, count, sizeof(*items), compare_sortables);
	for (size_t i = 0; i < count; i++)
		json_array_set_new(array, i, items[i].value);
}

static bool arrays_equal(const json_t *left, const json_t *right)
{
	if (json_array_size(left) != json_array_size(right))
		return false;
	for (size_t i = 0; i < json_array_size(left); i++)
		if (!sv_json_equal(json_array_get(left, i), json_array_get(right, i)))
			return false;
	return true;
}

static bool objects_equal(const json_t *left, const json_t *right)
{
	if (json_object_size(left) != json_object_size(right))
		return false;
	sv_json_each_member(key, value, left) {
		size_t length = json_object_iter_key_len(json_object_key_to_iter(key));
		if (!sv_json_equal(value, json_object_getn(right, key, length)))
			return false;
	}
	return true;
}

bool sv_json_equal(const json_t *left, const json_t *right)
{
	if (left == right || !left || !right)
		return left == right;
	if (json_is_real(left) && json_is_integer(right))
		return sv_json_equal(right, left);
	if (json_is_integer(left) && json_is_real(right))
		return is_whole(json_real_value(right)) &&
		       json_integer_value(left) == sv_json_integer(right);
	if (json_is_array(left) && json_is_array(right))
		return arrays_equal(left, right);
	if (json_is_object(left) && json_is_object(right))
		return objects_equal(left, right);
	return json_equal(left, right);
}

void sv_json_visit_leaves(const json_t *tree, void (*visit)(void *context, const json_t *leaf),
			  void *context)
{
	if (tree && !json_is_object(tree) && !json_is_array(tree))
		visit(context, tree);
	sv_json_each(item, tree)
		sv_json_visit_leaves(item, visit, context);
	sv_json_each_member(key, member, tree)
		sv_json_visit_leaves(member, visit, context);
}

void sv_json_copy_member(json_t *to, const json_t *from, const char *key)
{
	if (sv_at(from, key))
		json_object_set_new(to, key, json_deep_copy(sv_at(from, key)));
}

void sv_json_mirror_member(json_t *to, const json_t *from, const char *key)
{
	sv_json_copy_member(to, from, key);
	if (!sv_at(from, key))
		json_object_del(to, key);
}
