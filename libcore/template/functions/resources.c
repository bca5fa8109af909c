/* Sveltos' functions on templateResourceRefs. All but getField change the shared object. */
#include "template/functions/functions.h"

static const struct sv_value *find_resource(const struct sv_go_call *call)
{
	struct sv_entries fields = call->self.structure->fields;
	const struct sv_value *found = NULL;
	for (size_t i = 0; i < fields.count; i++)
		if (sv_slice_is(fields.all[i].key, "MgmtResources"))
			found = sv_go_map_find(call->go, fields.all[i].value, call->args[0].text);
	return found && found->kind == SV_GO_MAP ? found : NULL;
}

/* The map that holds the last step of `path`, which is left in it; NULL if there is none. */
static const struct sv_value *find_parent(struct sv_go *go, const struct sv_value *object,
					  struct sv_slice *path, bool create)
{
	struct sv_slice step;
	while (object && sv_slice_cut(path, ".", &step)) {
		if (create && !sv_go_map_find(go, *object, step))
			sv_go_map_set(go, *object, step, sv_go_map_new(go, SV_GO_NIL));
		object = sv_go_map_find(go, *object, step);
		if (object && (object->kind != SV_GO_MAP || object->element != SV_GO_NIL))
			object = NULL;
	}
	if (object)
		*path = step;
	return object;
}

static void remove_field(struct sv_go *go, const struct sv_value *object, struct sv_slice path)
{
	const struct sv_value *parent = find_parent(go, object, &path, false);
	if (parent)
		sv_go_map_remove(go, *parent, path);
}

/* Kubernetes copies only what decoding JSON can give, and panics at the rest. */
static void require_json_types(struct sv_go *go, struct sv_value value)
{
	bool container = value.kind == SV_GO_LIST || value.kind == SV_GO_MAP;
	bool scalar = value.kind == SV_GO_NIL || value.kind == SV_GO_BOOL ||
		      (value.kind == SV_GO_INT64 && !value.named) || value.kind == SV_GO_FLOAT ||
		      value.kind == SV_GO_STRING;
	if (container ? value.element != SV_GO_NIL : !scalar)
		sv_go_fail(go, "cannot deep copy %s%s", sv_value_type_peek(value),
			   value.kind == SV_GO_INT ? "; convert it with int64" : "");
	sv_go_enter(go);
	for (size_t i = 0; value.kind == SV_GO_LIST && i < value.count; i++)
		require_json_types(go, value.items[i]);
	for (size_t i = 0; value.kind == SV_GO_MAP && i < sv_go_map_count(go, value); i++)
		require_json_types(go, sv_go_map_entries(go, value).all[i].value);
	sv_go_leave(go);
}

static struct sv_value copy_json(struct sv_go *go, struct sv_value value)
{
	require_json_types(go, value);
	return sv_value_deep_copy(go, value);
}

/* Sets the field if the call has a value, and removes it otherwise. */
static bool edit(const struct sv_go_call *call, const struct sv_value *object)
{
	struct sv_slice path = call->args[1].text;
	if (call->count < 3) {
		remove_field(call->go, object, path);
		return true;
	}
	struct sv_value value = copy_json(call->go, call->args[2]);
	const struct sv_value *parent = find_parent(call->go, object, &path, true);
	if (parent)
		sv_go_map_set(call->go, *parent, path, value);
	return parent != NULL;
}

static struct sv_value cleaned(struct sv_go *go, const struct sv_value *object)
{
	remove_field(go, object, sv_slice_of("metadata.managedFields"));
	remove_field(go, object, sv_slice_of("metadata.resourceVersion"));
	remove_field(go, object, sv_slice_of("metadata.uid"));
	return *object;
}

static struct sv_value get_resource(const struct sv_go_call *call)
{
	const struct sv_value *object = find_resource(call);
	return object ? cleaned(call->go, object) : sv_go_map_nil(call->go, SV_GO_NIL);
}

static struct sv_value get_field(const struct sv_go_call *call)
{
	struct sv_slice path = call->args[1].text;
	const struct sv_value *parent = find_parent(call->go, find_resource(call), &path, false);
	const struct sv_value *field = parent ? sv_go_map_find(call->go, *parent, path) : NULL;
	return field ? copy_json(call->go, *field) : sv_literal("");
}

static struct sv_value edit_to_yaml(const struct sv_go_call *call)
{
	const struct sv_value *object = find_resource(call);
	if (!object || (call->count > 1 && !edit(call, object)))
		return sv_literal("");
	return sv_cast_yaml(call->go, cleaned(call->go, object));
}

static struct sv_value edit_in_chain(const struct sv_go_call *call)
{
	return edit(call, &call->args[0]) ? call->args[0] : sv_go_map_nil(call->go, SV_GO_NIL);
}

const struct sv_function sv_resource_functions[] = {
	{"getResource", "s", get_resource, SV_SELECTS},
	{"getField", "ss", get_field, SV_SELECTS},
	{"copy", "s", edit_to_yaml},
	{"setField", "ssa", edit_to_yaml},
	{"removeField", "ss", edit_to_yaml},
	{"chainSetField", "msa", edit_in_chain, SV_SELECTS},
	{"chainRemoveField", "ms", edit_in_chain, SV_SELECTS},
	{0},
};
