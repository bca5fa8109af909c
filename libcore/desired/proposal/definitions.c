#include "desired/proposal/definitions.h"

#include "base/text.h"
#include "fleet/schema.h"
#include "patch/list_keys.h"

struct sv_definitions sv_definitions_of(struct sv_management_cache *cache, const json_t *objects)
{
	struct sv_definitions definitions = {cache, json_object(), json_object()};
	sv_json_each(object, objects) {
		if (!sv_is_crd(sv_ref_of(object)))
			continue;
		sv_auto_free char *key = sv_format("%s/%s", sv_text_at(object, "spec", "group"),
						   sv_text_at(object, "spec", "names", "kind"));
		json_object_set(definitions.proposed, key, object);
	}
	return definitions;
}

void sv_definitions_clear(struct sv_definitions *definitions)
{
	json_decref(definitions->proposed);
	json_decref(definitions->schemas);
}

static const json_t *proposed_peek(const struct sv_definitions *definitions, struct sv_ref ref)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *key = sv_format("%s/%s", group, ref.kind);
	return sv_at(definitions->proposed, key);
}

bool sv_definitions_lack(const struct sv_definitions *definitions, struct sv_ref ref)
{
	bool served = true;
	sv_auto_error ignored = {0};
	return !proposed_peek(definitions, ref) &&
	       sv_cache_serves(definitions->cache, ref.api_version, ref.kind, &served, &ignored) &&
	       !served;
}

static char *resource_of(struct sv_management_cache *cache, struct sv_ref ref)
{
	sv_auto_lease lease = sv_cache_lease(cache);
	sv_auto_error ignored = {0};
	const struct sv_kind *kind =
		sv_api_kind_peek(lease.api, ref.api_version, ref.kind, &ignored);
	return kind && !sv_group_is_built_in(kind->group) ? sv_copy(kind->resource) : NULL;
}

static json_t *read_schema(const struct sv_definitions *definitions, struct sv_ref ref)
{
	const json_t *proposed = proposed_peek(definitions, ref);
	if (proposed)
		return json_deep_copy(sv_crd_schema_peek(proposed, ref.api_version));
	sv_auto_free char *resource = resource_of(definitions->cache, ref);
	return resource ? sv_schema_of_kind(definitions->cache, ref.api_version, ref.kind, resource)
			: NULL;
}

const json_t *sv_definitions_schema_peek(struct sv_definitions *definitions, struct sv_ref ref)
{
	sv_auto_free char *key = sv_format("%s %s", ref.api_version, ref.kind);
	if (!sv_at(definitions->schemas, key)) {
		json_t *schema = read_schema(definitions, ref);
		json_object_set_new(definitions->schemas, key, schema ? schema : json_null());
	}
	const json_t *schema = sv_at(definitions->schemas, key);
	return sv_at(schema, "properties", "spec", "properties") ? schema : NULL;
}
