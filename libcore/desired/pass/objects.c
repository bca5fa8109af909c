#include "desired/pass/objects.h"

#include "base/encoding.h"
#include "doc/json_text.h"
#include "doc/weight.h"

char *sv_object_hash(const json_t *object)
{
	sv_auto_buffer text = {0};
	sv_json_write(&text, object, SV_JSON_GO);
	sv_auto_free char *digest = sv_sha256_hex(text.data, text.length);
	return sv_format("sha256:%s", digest);
}

const char *sv_metadata_oddity_peek(const json_t *object, const char *map)
{
	sv_json_each_member(key, value, sv_at(object, "metadata", map))
		if (!json_is_string(value))
			return key;
	return NULL;
}

void sv_metadata_coerce(json_t *object, const char *map, json_t *warnings)
{
	json_t *metadata = sv_at(object, "metadata");
	json_t *members = sv_at(metadata, map);
	sv_json_each_member(key, value, members)
		if (json_is_null(value))
			json_object_set_new(members, key, json_string(""));
	const char *odd = sv_metadata_oddity_peek(object, map);
	if (odd) {
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
		json_array_append_new(warnings,
				      sv_json_format("%s: Sveltos drops all of its %s, because the "
						     "value of %s is not a string; quote it",
						     what, map, odd));
	}
	if (odd || !json_is_object(members))
		json_object_del(metadata, map);
}

static void objects_free(void *value)
{
	struct sv_objects *objects = value;
	json_decref(objects->all);
	json_decref(objects->hashes);
	json_decref(objects->own_hashes);
	json_decref(objects->warnings);
	free(objects);
}

static bool check_identity(const json_t *object, bool helm, struct sv_error *err)
{
	struct sv_ref ref = sv_ref_of(object);
	if (!*ref.kind)
		return sv_fail(err, SV_INVALID, "an object has no kind");
	if (sv_equal(ref.kind, "List"))
		return sv_fail(err, SV_INVALID,
			       "Sveltos does not expand a List; part its items with --- instead");
	if (!*ref.api_version)
		return sv_fail(err, SV_INVALID, "%s %s has no apiVersion", ref.kind, ref.name);
	if (!*ref.name && !(helm && sv_object_has_annotation(object, SV_HELM_HOOK)))
		return sv_fail(err, SV_INVALID, "a %s has no metadata.name that is a string",
			       ref.kind);
	return true;
}

bool sv_made_objects(struct sv_made *made, json_t *objects, struct sv_intake intake,
		     struct sv_error *err)
{
	if (!objects)
		return false;
	struct sv_objects *result = sv_alloc(1, sizeof(*result));
	*result = (struct sv_objects){objects, intake.helm ? NULL : json_array(), json_array(),
				      json_array()};
	*made = (struct sv_made){result, objects_free, (intake.text_length + 1) * SV_PARSED_COST,
				 intake.trial};
	size_t budget = SV_MAX_WEIGHT;
	if (!sv_weight_spend(objects, &budget, err))
		return false;
	result->weight = SV_MAX_WEIGHT - budget;
	if (made->cost < result->weight)
		made->cost = result->weight;
	sv_json_each(object, objects) {
		if (!check_identity(object, intake.helm, err))
			return false;
		if (intake.helm)
			continue;
		sv_metadata_coerce(object, "annotations", result->warnings);
		json_t *own = sv_at(object, "metadata", "annotations", SV_KEY("hash"));
		json_array_append(result->own_hashes, own ? own : json_null());
		json_object_del(sv_at(object, "metadata", "annotations"), SV_KEY("hash"));
		sv_auto_free char *hash = sv_object_hash(object);
		json_array_append_new(result->hashes, json_string(hash));
	}
	return true;
}
