#include "doc/managed_fields.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"

struct sv_writer sv_writer_of(const json_t *entry)
{
	return (struct sv_writer){
		.manager = sv_text_at(entry, "manager"),
		.time = sv_text_at(entry, "time"),
		.subresource = sv_text_at(entry, "subresource"),
		.applies = sv_equal(sv_text_at(entry, "operation"), "Apply"),
		.fields = sv_at(entry, "fieldsV1"),
	};
}

bool sv_object_written_by(const json_t *object, const char *manager, bool applies)
{
	sv_json_each(entry, sv_at(object, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (sv_equal(writer.manager, manager) && writer.applies == applies &&
		    !sv_equal(writer.subresource, "status"))
			return true;
	}
	return false;
}

bool sv_object_tracks_writers(const json_t *object)
{
	sv_json_each(entry, sv_at(object, "metadata", "managedFields"))
		if (json_object_size(sv_at(entry, "fieldsV1")))
			return true;
	return false;
}

const json_t *sv_fields_member_peek(const json_t *node, const char *key)
{
	if (!json_object_size(node))
		return NULL;
	sv_auto_buffer field = {0};
	sv_buffer_add(&field, "f:");
	sv_buffer_add(&field, key);
	return json_object_get(node, field.data);
}

bool sv_fields_has_parts(const json_t *node)
{
	return json_object_size(node) > (json_object_get(node, ".") ? 1 : 0);
}

bool sv_fields_owns_whole(const json_t *node)
{
	return node && (!json_object_size(node) || json_object_get(node, "."));
}

/* What follows "k:" or "v:"; NULL for any other key. */
static json_t *parse_item(const char *key)
{
	if (!sv_starts(key, "k:") && !sv_starts(key, "v:"))
		return NULL;
	sv_auto_error err = {0};
	return sv_json_parse(key + 2, strlen(key + 2), &err);
}

json_t *sv_fields_key_names(const json_t *node)
{
	json_t *names = NULL;
	sv_json_each_member(key, part, node) {
		json_auto_t *item = parse_item(key);
		if (!item)
			continue;
		if (*key == 'v') {
			json_decref(names);
			return json_array();
		}
		/* An item may lack a key that has no default. */
		if (!names || json_object_size(item) > json_array_size(names)) {
			json_decref(names);
			names = sv_json_sorted_keys(item);
		}
	}
	return names;
}

char *sv_fields_item_key(const json_t *names, const json_t *item)
{
	if (!json_array_size(names))
		return sv_json_dump(item, SV_JSON_GO);
	sv_auto_buffer key = {0};
	sv_json_each(name, names) {
		const json_t *value = json_object_get(item, sv_json_text_peek(name));
		if (value)
			sv_json_write(&key, value, SV_JSON_GO);
		sv_buffer_add_char(&key, ',');
	}
	return sv_buffer_take(&key);
}

json_t *sv_fields_index_items(const json_t *node, const json_t *names)
{
	json_t *index = json_object();
	sv_json_each_member(key, part, node) {
		json_auto_t *item = parse_item(key);
		if (!item)
			continue;
		sv_auto_free char *item_key = sv_fields_item_key(names, item);
		json_object_set_new(index, item_key, sv_json_string(key));
	}
	return index;
}

int64_t sv_object_written_at(const json_t *object)
{
	int64_t latest = 0;
	sv_json_each(entry, sv_at(object, "metadata", "managedFields")) {
		int64_t time = 0;
		if (sv_time_parse(sv_text_at(entry, "time"), &time) && time > latest)
			latest = time;
	}
	return latest;
}

struct sv_writes sv_object_writes(const json_t *object)
{
	const json_t *metadata = sv_at(object, "metadata");
	int64_t created = sv_time_of(sv_text_at(metadata, "creationTimestamp"));
	struct sv_writes writes = {.edit = created};
	if (sv_integer_at(metadata, "generation") <= 1)
		writes.spec = created;
	sv_json_each(entry, sv_at(metadata, "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		int64_t time = sv_time_of(writer.time);
		if (sv_equal(writer.subresource, "status") || sv_at(writer.fields, "f:status")) {
			writes.status_before =
				sv_later(writes.status_before, sv_earlier(writes.status, time));
			writes.status = sv_later(writes.status, time);
		}
		if (sv_equal(writer.subresource, "status"))
			continue;
		writes.edit = sv_later(writes.edit, time);
		if (sv_at(writer.fields, "f:spec"))
			writes.spec = sv_later(writes.spec, time);
	}
	return writes;
}
