#include "desired/proposal/merging.h"

#include "base/buffer.h"
#include "base/text.h"
#include "controller/owner.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "doc/object.h"
#include "doc/quantity.h"
#include "patch/defaults.h"
#include "patch/three_way.h"

json_t *sv_last_applied(const json_t *live)
{
	const char *text = sv_object_annotation(live, SV_LAST_APPLIED);
	sv_auto_error ignored = {0};
	return *text ? sv_json_parse(text, strlen(text), &ignored) : NULL;
}

bool sv_path_holds_quantity(const char *path)
{
	static const char *const marks[] = {
		".limits.", ".requests.",    ".hard.",        ".overhead.",       ".capacity.",
		".max.",    ".min.",         ".default.",     ".defaultRequest.", ".sizeLimit",
		".divisor", ".averageValue", ".target.value",
	};
	for (size_t i = 0; i < SV_COUNT(marks); i++)
		if (sv_contains(path, marks[i]))
			return true;
	return false;
}

/* The part of `value` that a node of managedFields owns. */
static json_t *owned_part(const json_t *value, const json_t *node)
{
	if (!node || !sv_fields_has_parts(node))
		return node ? json_deep_copy(value) : NULL;
	json_t *part = json_is_array(value) ? json_array() : json_object();
	sv_json_each_member(key, member, value)
		json_object_set_new(part, key,
				    owned_part(member, sv_fields_member_peek(node, key)));
	json_auto_t *names = json_is_array(value) ? sv_fields_key_names(node) : NULL;
	json_auto_t *index = names ? sv_fields_index_items(node, names) : NULL;
	sv_json_each(item, names ? value : NULL) {
		sv_auto_free char *key = sv_fields_item_key(names, item);
		json_array_append_new(part, owned_part(item, sv_at(node, sv_text_at(index, key))));
	}
	return part;
}

/* What earlier files set, and a file's silence therefore withdraws. */
static json_t *applied_earlier(const json_t *live, const json_t *base)
{
	json_t *earlier = sv_last_applied(live);
	if (!earlier && base)
		earlier = json_deep_copy(base);
	if (!earlier) {
		earlier = json_object();
		sv_json_each(entry, sv_at(live, "metadata", "managedFields")) {
			struct sv_writer writer = sv_writer_of(entry);
			json_auto_t *part = writer.applies && !*writer.subresource
						    ? owned_part(live, writer.fields)
						    : NULL;
			json_object_update_recursive(earlier, part);
		}
	}
	json_object_del(earlier, "status");
	/* A GitOps tool applies its own marks with each file. */
	for (const char *const *map = SV_WORDS("labels", "annotations"); *map; map++)
		sv_json_each_member(key, value, sv_at(live, "metadata", *map))
			if (sv_key_is_appliers(key, false))
				json_object_del(sv_at(earlier, "metadata", *map), key);
	return earlier;
}

/* One value in each version. */
struct versions {
	json_t *next;
	const json_t *live;
	const json_t *earlier;
};

/* Whether `live` is what the server made of `written`: it has all but the zeros, and defaults. */
static bool is_stored_as(const json_t *live, const json_t *written)
{
	if (json_array_size(live) != json_array_size(written))
		return false;
	for (size_t i = 0; i < json_array_size(written); i++)
		if (!is_stored_as(json_array_get(live, i), json_array_get(written, i)))
			return false;
	sv_json_each_member(key, member, written)
		if (!is_stored_as(sv_at(live, key), member))
			return false;
	if (json_is_object(written) || json_is_array(written))
		return true;
	return live ? sv_json_equal(live, written) || sv_quantity_equal(live, written)
		    : sv_json_is_zero(written);
}

static void keep_stored(struct versions value, struct sv_buffer *path);

static void keep_stored_member(struct versions holder, const char *key, struct sv_buffer *path)
{
	struct versions value = {sv_at(holder.next, key), sv_at(holder.live, key),
				 sv_at(holder.earlier, key)};
	size_t length = path->length;
	sv_buffer_format(path, ".%s", key);
	bool as_before = !json_is_object(value.next) && sv_json_equal(value.next, value.earlier) &&
			 is_stored_as(value.live, value.next);
	if (as_before ||
	    (sv_path_holds_quantity(path->data) && sv_quantity_equal(value.live, value.next)))
		sv_json_mirror_member(holder.next, holder.live, key);
	else
		keep_stored(value, path);
	sv_buffer_set_length(path, length);
}

static const json_t *namesake_peek(const json_t *list, const json_t *item, size_t index)
{
	const char *name = sv_text_at(item, "name");
	return *name ? sv_json_find_peek(list, "name", name) : json_array_get(list, index);
}

static void keep_stored(struct versions value, struct sv_buffer *path)
{
	for (size_t i = 0; i < json_array_size(value.next); i++) {
		json_t *item = json_array_get(value.next, i);
		keep_stored((struct versions){item, namesake_peek(value.live, item, i),
					      namesake_peek(value.earlier, item, i)},
			    path);
	}
	json_auto_t *keys = sv_json_sorted_keys(value.next);
	sv_json_each(key, keys)
		keep_stored_member(value, json_string_value(key), path);
}

json_t *sv_merge_applied(const json_t *live, const json_t *object, const json_t *base)
{
	json_auto_t *earlier = applied_earlier(live, base);
	json_auto_t *file = json_deep_copy(object);
	json_object_del(file, "status");
	json_t *metadata = sv_at(file, "metadata");
	json_object_del(metadata, "uid");
	json_object_del(metadata, "creationTimestamp");
	json_object_del(sv_at(earlier, "metadata"), "uid");
	/* A map that the file no longer has keeps what others have put there. */
	for (const char *const *map = SV_WORDS("labels", "annotations"); *map; map++)
		if (sv_at(live, "metadata", *map))
			sv_json_ensure_object_peek(metadata, *map);
	json_t *next = sv_three_way_merge(live, earlier, file);
	sv_auto_buffer path = {0};
	keep_stored((struct versions){next, live, earlier}, &path);
	sv_defaults_fill(next, live);
	sv_default_new_ports(next, live);
	return next;
}
