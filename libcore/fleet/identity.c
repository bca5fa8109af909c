#include "fleet/identity.h"

#include "base/text.h"

char *sv_profile_id(const char *kind, const char *namespace, const char *name)
{
	if (sv_equal(kind, "Profile"))
		return sv_format("Profile/%s/%s", namespace, name);
	return sv_format("ClusterProfile/%s", name);
}

bool sv_profile_id_is_selected(struct sv_filter *filter, const char *id)
{
	json_auto_t *parts = sv_json_split(id, '/');
	size_t count = json_array_size(parts);
	if (count < 2)
		return !filter->profiles.count;
	return sv_filter_profile(filter, sv_json_text_peek(json_array_get(parts, 0)),
				 count > 2 ? sv_json_text_peek(json_array_get(parts, 1)) : "",
				 sv_json_text_peek(json_array_get(parts, count - 1)));
}

struct sv_ref sv_release_ref(const char *namespace, const char *name)
{
	return (struct sv_ref){"", "HelmRelease", namespace, name};
}

char *sv_located_key(struct sv_ref ref, bool local)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_format("%d%s", local, key);
}
