#include "desired/helm/keeping.h"

#include "base/encoding.h"
#include "base/text.h"
#include "desired/helm/likeness.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/pointer.h"

/* How far a regenerated line's earlier version is looked for. */
#define LINES_AHEAD 64

struct keeping_walk {
	struct sv_keeping keeping;
	struct sv_buffer pointer;
	bool secret;
};

static json_t *sorted_dumps(const json_t *list)
{
	json_t *dumps = json_array();
	sv_json_each(item, list) {
		sv_auto_free char *text = sv_json_dump(item, SV_JSON_GO);
		json_array_append_new(dumps, json_string(text));
	}
	sv_json_sort(dumps, sv_json_compare_texts);
	return dumps;
}

/* Go hands out the keys of a map in another order each time. */
static bool is_shuffle(const json_t *list, const json_t *other)
{
	json_auto_t *ours = sorted_dumps(list);
	json_auto_t *theirs = sorted_dumps(other);
	return json_equal(ours, theirs);
}

/* Each with its line break. A PEM block counts as one, since two keys share lines by chance. */
static json_t *lines_of(const char *text)
{
	json_t *lines = json_array();
	const char *block_end = text;
	while (*text) {
		size_t length = strcspn(text, "\n");
		sv_auto_free char *line = sv_copy_bytes(text, length);
		if (block_end && sv_contains(line, SV_PEM_START) &&
		    (block_end = strstr(text, "-----END ")))
			length = (size_t)(block_end - text) + strcspn(block_end, "\n");
		length += text[length] == '\n';
		json_array_append_new(lines, sv_json_bytes(text, length));
		text += length;
	}
	return lines;
}

/* The earlier lines that the two renders do not agree on, in order. */
static json_t *candidates_among(const json_t *earlier, const json_t *lines, const json_t *twins)
{
	json_auto_t *steady = json_object();
	for (size_t i = 0; i < json_array_size(lines); i++)
		if (json_equal(json_array_get(lines, i), json_array_get(twins, i)))
			json_object_set_new(steady, sv_json_text_peek(json_array_get(lines, i)),
					    json_true());
	json_t *candidates = json_array();
	sv_json_each(line, earlier)
		if (!sv_at(steady, sv_json_text_peek(line)))
			json_array_append(candidates, line);
	return candidates;
}

static void keep_lines(json_t *lines, const json_t *twins, const json_t *earlier)
{
	json_auto_t *candidates = candidates_among(earlier, lines, twins);
	size_t count = json_array_size(candidates), next = 0;
	for (size_t i = 0; i < json_array_size(lines) && next < count; i++) {
		const char *line = sv_json_text_peek(json_array_get(lines, i));
		const char *twin = sv_json_text_peek(json_array_get(twins, i));
		if (sv_equal(line, twin))
			continue;
		size_t end = count < next + LINES_AHEAD ? count : next + LINES_AHEAD, at = next;
		while (at < end &&
		       !sv_line_is_alike(line, twin,
					 sv_json_text_peek(json_array_get(candidates, at))))
			at++;
		if (at == end)
			continue;
		json_array_set(lines, i, json_array_get(candidates, at));
		next = at + 1;
	}
}

static char *keep_text(const char *text, const char *twin, const char *earlier, bool same_input)
{
	json_auto_t *lines = lines_of(text);
	json_auto_t *twins = lines_of(twin);
	json_auto_t *earlier_lines = lines_of(earlier);
	if (is_shuffle(lines, twins))
		return sv_copy(is_shuffle(lines, earlier_lines) ? earlier : text);
	if (json_array_size(lines) != json_array_size(twins))
		return sv_copy(same_input ? earlier : text);
	keep_lines(lines, twins, earlier_lines);
	return sv_json_join(lines, "");
}

/* NULL unless it is base64 of a text. */
static char *decode_text(const json_t *value)
{
	sv_auto_buffer bytes = {0};
	sv_auto_error ignored = {0};
	if (!sv_base64_decode(&bytes, sv_json_text_peek(value), json_string_length(value),
			      &ignored))
		return NULL;
	json_auto_t *text = json_stringn(sv_buffer_peek(&bytes), bytes.length);
	return text && strlen(json_string_value(text)) == bytes.length ? sv_buffer_take(&bytes)
								       : NULL;
}

static json_t *keep_string(const struct keeping_walk *walk, const json_t *value, const json_t *twin,
			   const json_t *earlier)
{
	bool same_input = walk->keeping.same_input;
	if (!walk->secret || !sv_starts(walk->pointer.data, "/data/")) {
		sv_auto_free char *kept =
			keep_text(json_string_value(value), json_string_value(twin),
				  json_string_value(earlier), same_input);
		return sv_json_string(kept);
	}
	sv_auto_free char *text = decode_text(value);
	sv_auto_free char *twin_text = decode_text(twin);
	sv_auto_free char *earlier_text = decode_text(earlier);
	if (!text || !twin_text || !earlier_text)
		return json_deep_copy(earlier);
	sv_auto_free char *kept = keep_text(text, twin_text, earlier_text, same_input);
	sv_auto_free char *encoded = sv_base64_encode(kept, strlen(kept));
	return json_string(encoded);
}

static void note_place(const struct keeping_walk *walk)
{
	json_object_set_new(walk->keeping.places, sv_buffer_peek(&walk->pointer), json_true());
}

static json_t *keep(struct keeping_walk *walk, json_t *value, const json_t *twin,
		    const json_t *earlier);

/* As many members as have a regenerated key give way to the earlier ones. */
static void keep_keys(json_t *map, const json_t *twin, const json_t *earlier)
{
	json_auto_t *keys = sv_json_sorted_keys(map);
	size_t dropped = 0;
	sv_json_each(key, keys)
		if (!sv_at(twin, json_string_value(key)))
			dropped += json_object_del(map, json_string_value(key)) == 0;
	sv_json_each_member(key, member, earlier) {
		if (dropped && !sv_at(map, key)) {
			sv_json_copy_member(map, earlier, key);
			dropped--;
		}
	}
}

static void keep_members(struct keeping_walk *walk, json_t *map, const json_t *twin,
			 const json_t *earlier)
{
	size_t length = walk->pointer.length;
	bool other_keys = false;
	sv_json_each_member(key, member, map) {
		other_keys |= !sv_at(twin, key);
		sv_pointer_add(&walk->pointer, key);
		json_t *kept = sv_at(twin, key)
				       ? keep(walk, member, sv_at(twin, key), sv_at(earlier, key))
				       : NULL;
		sv_buffer_set_length(&walk->pointer, length);
		if (kept)
			json_object_set_new(map, key, kept);
	}
	if (other_keys)
		note_place(walk);
	if (other_keys && earlier)
		keep_keys(map, twin, earlier);
}

static void keep_items(struct keeping_walk *walk, json_t *list, const json_t *twins,
		       const json_t *earlier)
{
	size_t length = walk->pointer.length;
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *item = json_array_get(list, i);
		const json_t *twin = json_array_get(twins, i);
		if (sv_json_equal(item, twin))
			continue;
		const char *name = sv_text_at(item, "name");
		bool moved = *name && sv_equal(name, sv_text_at(twin, "name")) &&
			     !sv_equal(name, sv_text_at(json_array_get(earlier, i), "name"));
		sv_pointer_add_index(&walk->pointer, i);
		json_t *kept = keep(walk, item, twin,
				    moved ? sv_json_find_peek(earlier, "name", name)
					  : json_array_get(earlier, i));
		sv_buffer_set_length(&walk->pointer, length);
		if (kept)
			json_array_set_new(list, i, kept);
	}
}

/* Changes a container in place where it can. Otherwise gives what replaces `value`, or NULL. */
static json_t *keep(struct keeping_walk *walk, json_t *value, const json_t *twin,
		    const json_t *earlier)
{
	if (sv_json_equal(value, twin))
		return NULL;
	if (json_is_object(value) && json_is_object(twin)) {
		keep_members(walk, value, twin, earlier);
		return NULL;
	}
	bool lists = json_is_array(value) && json_is_array(twin) &&
		     json_array_size(value) == json_array_size(twin);
	if (lists && !is_shuffle(value, twin)) {
		keep_items(walk, value, twin, earlier);
		return NULL;
	}
	note_place(walk);
	if (lists && !is_shuffle(value, earlier))
		return NULL;
	if (json_is_string(value) && json_is_string(twin) && json_is_string(earlier))
		return keep_string(walk, value, twin, earlier);
	return json_deep_copy(earlier);
}

void sv_keep_earlier(json_t *object, struct sv_keeping keeping)
{
	struct keeping_walk walk = {keeping, .secret = sv_object_is_secret(object)};
	keep_members(&walk, object, keeping.twin, keeping.earlier);
	sv_buffer_clear(&walk.pointer);
}
