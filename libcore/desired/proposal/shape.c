#include "desired/proposal/shape.h"

#include "base/text.h"

#define PRESERVES "x-kubernetes-preserve-unknown-fields"
#define REFERENCE "#/components/schemas/"
/* References may form a circle. Beyond these, anything passes. */
#define MAX_DEPTH 32
#define MAX_NODES 50000

struct shaping {
	const json_t *components;
	size_t nodes;
};

static const json_t *resolve_peek(const struct shaping *shaping, const json_t *schema)
{
	const char *target = sv_or(sv_text_at(schema, "$ref"),
				   sv_text_at(json_array_get(sv_at(schema, "allOf"), 0), "$ref"));
	if (!sv_starts(target, REFERENCE))
		return schema;
	/* Older servers call these strings, though they take numbers too. */
	if (sv_ends(target, ".Quantity") || sv_ends(target, ".IntOrString"))
		return NULL;
	return sv_at(shaping->components, target + strlen(REFERENCE));
}

/* Unlike pruning, an apply lets unknown fields pass all the way down from where they are kept. */
static json_t *shape(struct shaping *shaping, const json_t *written, bool open, int depth)
{
	bool spent = depth > MAX_DEPTH || shaping->nodes++ > MAX_NODES;
	const json_t *schema = spent ? NULL : resolve_peek(shaping, written);
	const json_t *fields = sv_at(schema, "properties");
	json_t *result = json_pack("{sb}", "nullable", true);
	open |= sv_true_at(schema, PRESERVES);
	json_object_set_new(result, PRESERVES, json_boolean(open || !json_object_size(fields)));
	sv_json_copy_member(result, schema, "type");
	sv_json_copy_member(result, schema, "x-kubernetes-embedded-resource");
	sv_json_each_member(key, field, fields)
		json_object_set_new(sv_json_ensure_object_peek(result, "properties"), key,
				    shape(shaping, field, open, depth + 1));
	for (const char *const *key = SV_WORDS("items", "additionalProperties"); *key; key++)
		if (sv_at(schema, *key))
			json_object_set_new(result, *key,
					    shape(shaping, sv_at(schema, *key), open, depth + 1));
	return result;
}

json_t *sv_shape_of_schema(const json_t *schema)
{
	return shape(&(struct shaping){0}, schema, false, 0);
}

json_t *sv_shape_of_kind(const json_t *components, struct sv_ref ref)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_json_each_member(name, schema, components)
		sv_json_each(kind, sv_at(schema, "x-kubernetes-group-version-kind"))
			if (sv_equal(sv_text_at(kind, "kind"), ref.kind) &&
			    sv_equal(sv_text_at(kind, "group"), group) &&
			    sv_equal(sv_text_at(kind, "version"),
				     sv_version_of_peek(ref.api_version)))
				return shape(&(struct shaping){components}, schema, false, 0);
	return NULL;
}

bool sv_shape_is_within(const json_t *value, const json_t *known)
{
	if (json_is_null(value) || (json_is_boolean(value) && json_is_boolean(known)))
		return known != NULL;
	if (!known || json_typeof(value) != json_typeof(known))
		return false;
	sv_json_each_member(key, member, value)
		if (!sv_shape_is_within(member, sv_at(known, key)))
			return false;
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!sv_shape_is_within(json_array_get(value, i),
					json_array_get(known, i < json_array_size(known) ? i : 0)))
			return false;
	return true;
}
