#include "desired/proposal/content.h"

#include "base/text.h"
#include "desired/proposal/proposal.h"
#include "fleet/identity.h"
#include "fleet/names.h"

static void drop_empty_members(json_t *object)
{
	json_auto_t *keys = sv_json_sorted_keys(object);
	sv_json_each(key, keys) {
		const json_t *value = sv_at(object, sv_json_text_peek(key));
		if (json_is_null(value) || (json_is_object(value) && !json_object_size(value)) ||
		    (json_is_array(value) && !json_array_size(value)))
			json_object_del(object, sv_json_text_peek(key));
	}
}

json_t *sv_spec_defaulted(const json_t *spec)
{
	json_auto_t *profile = json_pack("{ss ss s{ss} so*}", "apiVersion", SV_CONFIG_API, "kind",
					 "ClusterProfile", "metadata", "name", "any", "spec",
					 json_deep_copy(spec));
	json_auto_t *entry = sv_proposal_entry(profile, "", 0);
	json_t *defaulted = json_deep_copy(sv_at(entry, "object", "spec"));
	if (!json_is_object(defaulted)) {
		json_decref(defaulted);
		return json_deep_copy(spec);
	}
	/* A field that we do not know still tells two specs apart. */
	json_object_update_missing_new(defaulted, json_deep_copy(spec));
	drop_empty_members(defaulted);
	return defaulted;
}

json_t *sv_object_content(const json_t *object)
{
	json_t *content = json_object();
	sv_json_each_member(key, value, object)
		if (!sv_one_of(key, "apiVersion", "metadata", "status"))
			json_object_set_new(content, key, json_deep_copy(value));
	if (sv_object_is_profile(object))
		json_object_set_new(content, "spec", sv_spec_defaulted(sv_at(object, "spec")));
	json_t *metadata = sv_json_ensure_object_peek(content, "metadata");
	sv_json_copy_member(metadata, sv_at(object, "metadata"), "labels");
	sv_json_copy_member(metadata, sv_at(object, "metadata"), "annotations");
	json_object_del(sv_at(metadata, "annotations"), SV_LAST_APPLIED);
	json_object_del(sv_at(metadata, "annotations"), SV_KEY("hash"));
	drop_empty_members(metadata);
	drop_empty_members(content);
	return content;
}
