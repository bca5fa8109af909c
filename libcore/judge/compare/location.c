/* Where a difference lies: as a JSON Pointer, and for people. */
#include "doc/json_text.h"
#include "doc/masking/secrets.h"
#include "doc/pointer.h"
#include "judge/compare/walk.h"

#define PLAIN_KEY_BYTES SV_ALPHANUMERIC "-_"

json_t *sv_spot_steps(const struct sv_spot *spot)
{
	if (!spot->parent)
		return json_array();
	json_t *steps = sv_spot_steps(spot->parent);
	json_t *step = spot->key ? sv_json_string(spot->key) : json_object();
	if (!spot->key && spot->live)
		json_object_set_new(step, "live", json_integer((json_int_t)spot->live_index));
	if (!spot->key && spot->wanted)
		json_object_set_new(step, "wanted", json_integer((json_int_t)spot->wanted_index));
	if (!spot->key && spot->key_names)
		json_object_set_new(step, "keys", json_deep_copy(spot->key_names));
	json_array_append_new(steps, step);
	return steps;
}

static const json_t *part_peek(const json_t *holder, const json_t *step, const char *side)
{
	if (json_is_string(step))
		return json_object_get(holder, json_string_value(step));
	return sv_at(step, side) ? json_array_get(holder, (size_t)sv_integer_at(step, side)) : NULL;
}

static void add_item_label(struct sv_buffer *label, const json_t *item, const json_t *key_names,
			   size_t index)
{
	sv_auto_buffer keys = {0};
	sv_json_each(name, key_names) {
		const json_t *value = json_object_get(item, sv_json_text_peek(name));
		if (!value)
			continue;
		sv_buffer_join(&keys, ",", sv_json_text_peek(name));
		sv_buffer_add_char(&keys, '=');
		if (json_is_string(value))
			sv_buffer_add(&keys, json_string_value(value));
		else
			sv_json_write(&keys, value, SV_JSON_PLAIN);
	}
	if (keys.length && !sv_contains(keys.data, SV_MASK))
		sv_buffer_format(label, "[%s]", keys.data);
	else
		sv_buffer_format(label, "[%zu]", index);
}

static void add_key(struct sv_buffer *path, struct sv_buffer *label, const char *key)
{
	sv_pointer_add(path, key);
	if ((*key && !key[strspn(key, PLAIN_KEY_BYTES)]) || sv_equal(key, SV_MASK))
		sv_buffer_join(label, ".", key);
	else
		sv_buffer_format(label, "[\"%s\"]", key);
}

struct sv_location sv_steps_locate(const json_t *steps, const json_t *wanted, const json_t *live)
{
	struct sv_buffer path = {0};
	struct sv_buffer label = {0};
	sv_json_each(step, steps) {
		wanted = part_peek(wanted, step, "wanted");
		live = part_peek(live, step, "live");
		if (!wanted && !live) {
			add_key(&path, &label, SV_MASK);
			break;
		}
		if (json_is_string(step)) {
			add_key(&path, &label, json_string_value(step));
			continue;
		}
		size_t index = (size_t)sv_integer_at(step, sv_at(step, "live") ? "live" : "wanted");
		sv_pointer_add_index(&path, index);
		add_item_label(&label, live ? live : wanted, sv_at(step, "keys"), index);
	}
	return (struct sv_location){sv_buffer_take(&path), sv_buffer_take(&label), wanted, live};
}

void sv_location_clear(struct sv_location *location)
{
	free(location->path);
	free(location->label);
}
