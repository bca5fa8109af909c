#include "template/go/convert.h"

#include <math.h>

#define NODE_WORK (4 * SV_GO_STEP)

static struct sv_slice text_of(const json_t *string)
{
	return (struct sv_slice){json_string_value(string), json_string_length(string)};
}

static struct sv_slice key_of(void *member)
{
	return (struct sv_slice){json_object_iter_key(member), json_object_iter_key_len(member)};
}

static struct sv_value scalar_of(const json_t *json)
{
	if (json_is_string(json))
		return sv_string(text_of(json));
	if (json_is_integer(json))
		return sv_int64(json_integer_value(json));
	if (json_is_real(json))
		return sv_float(json_real_value(json));
	return json_is_boolean(json) ? sv_bool(json_is_true(json)) : SV_NIL;
}

static void load_members(struct sv_go *go, struct sv_value map, const json_t *object)
{
	json_t *members = (json_t *)object;
	for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
		sv_go_map_set(go, map, key_of(at), sv_value_view(go, json_object_iter_value(at)));
}

struct sv_value sv_value_view(struct sv_go *go, const json_t *json)
{
	if (json_is_object(json))
		return sv_go_map_lazy(go, json, load_members);
	if (!json_is_array(json))
		return scalar_of(json);
	struct sv_value list = sv_go_list_new(SV_GO_NIL);
	sv_go_enter(go);
	sv_json_each(item, json)
		sv_go_list_add(go, &list, sv_value_view(go, item));
	sv_go_leave(go);
	return list;
}

struct sv_value sv_value_unmarshal(struct sv_go *go, const json_t *json)
{
	struct sv_value value = scalar_of(json);
	sv_go_enter(go);
	if (json_is_number(json)) {
		value = sv_float(json_number_value(json));
	} else if (json_is_string(json)) {
		value.text = sv_go_copy(go, value.text);
	} else if (json_is_array(json)) {
		value = sv_go_list_new(SV_GO_NIL);
		sv_json_each(item, json)
			sv_go_list_add(go, &value, sv_value_unmarshal(go, item));
	} else if (json_is_object(json)) {
		value = sv_go_map_new(go, SV_GO_NIL);
		json_t *members = (json_t *)json;
		for (void *at = json_object_iter(members); at;
		     at = json_object_iter_next(members, at))
			sv_go_map_set(go, value, sv_go_copy(go, key_of(at)),
				      sv_value_unmarshal(go, json_object_iter_value(at)));
	}
	sv_go_leave(go);
	return value;
}

/* Written text is indented by its depth on every line, so deeper text costs more. */
static void charge_text(struct sv_go *go, struct sv_slice text, unsigned depth)
{
	sv_go_charge(go, NODE_WORK + (text.length + 2) * (1 + depth / 2));
}

/* A container comes back empty. */
static json_t *node_for(struct sv_go *go, struct sv_value value, unsigned depth)
{
	if (value.kind == SV_GO_OPAQUE) {
		struct sv_go_writer *out = sv_go_writer_new(go);
		value.opaque.type->write_json(out, value.opaque.state);
		value = sv_string(sv_go_writer_peek(out));
	}
	charge_text(go, value.kind == SV_GO_STRING ? value.text : sv_slice_of(""), depth);
	if (value.kind == SV_GO_NIL || value.is_nil)
		return json_null();
	switch (value.kind) {
	case SV_GO_BOOL:
		return json_boolean(value.truth);
	case SV_GO_FLOAT:
		return isfinite(value.real) ? json_real(value.real) : NULL;
	case SV_GO_STRING:
		return json_stringn_nocheck(value.text.data, value.text.length);
	case SV_GO_LIST:
		return json_array();
	case SV_GO_MAP:
	case SV_GO_STRUCT:
		return json_object();
	default:
		return sv_value_is_integer(value) ? json_integer(value.integer) : NULL;
	}
}

static bool fill(struct sv_go *go, json_t *node, struct sv_value value, unsigned depth);

/* Attaches a child before filling it, so that the root owns all whenever a limit strikes. */
static bool add_child(struct sv_go *go, json_t *parent, struct sv_entry entry, unsigned depth)
{
	charge_text(go, entry.key, depth);
	json_t *child = node_for(go, entry.value, depth);
	if (json_is_array(parent))
		json_array_append_new(parent, child);
	else
		json_object_setn_new_nocheck(parent, entry.key.data, entry.key.length, child);
	return fill(go, child, entry.value, depth + 1);
}

static bool fill(struct sv_go *go, json_t *node, struct sv_value value, unsigned depth)
{
	if (!node)
		return sv_fail(&go->cause, SV_INVALID, "JSON cannot hold this %s",
			       sv_value_type_peek(value));
	bool filled = true;
	sv_go_enter(go);
	if (json_is_array(node)) {
		sv_value_need_order(go, value);
		for (size_t i = 0; filled && i < value.count; i++)
			filled = add_child(go, node, (struct sv_entry){.value = value.items[i]},
					   depth);
	} else if (json_is_object(node)) {
		struct sv_entries entries = value.kind == SV_GO_MAP ? sv_go_map_entries(go, value)
								    : value.structure->fields;
		for (size_t i = 0; filled && i < entries.count; i++)
			filled = add_child(go, node, entries.all[i], depth);
	}
	sv_go_leave(go);
	return filled;
}

json_t *sv_value_marshal(struct sv_go *go, struct sv_value value)
{
	json_t *root = sv_go_defer_json(go, node_for(go, value, 0));
	return fill(go, root, value, 0) ? root : NULL;
}
