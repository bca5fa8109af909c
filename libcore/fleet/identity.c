#include "fleet/identity.h"

#include <strings.h>

#include "base/text.h"
#include "fleet/names.h"

char *sv_profile_id(const char *kind, const char *namespace, const char *name)
{
	if (sv_equal(kind, "Profile"))
		return sv_format("Profile/%s/%s", namespace, name);
	return sv_format("ClusterProfile/%s", name);
}

bool sv_selects_profile_id(struct sv_selection *selection, const char *id)
{
	json_auto_t *parts = sv_json_split(id, '/');
	size_t count = json_array_size(parts);
	if (count < 2)
		return !selection->profiles.count;
	return sv_selects_profile(selection, sv_json_text_peek(json_array_get(parts, 0)),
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

bool sv_object_is_sveltos(const json_t *object)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	return sv_one_of(group, SV_CONFIG_GROUP, SV_LIB_GROUP);
}

bool sv_object_resembles_sveltos(const json_t *object)
{
	return sv_contains(sv_text_at(object, "apiVersion"), "sveltos");
}

bool sv_object_is_profile(const json_t *object)
{
	return sv_object_is(object, SV_CONFIG_GROUP, "ClusterProfile") ||
	       sv_object_is(object, SV_CONFIG_GROUP, "Profile");
}

bool sv_object_is_set(const json_t *object)
{
	return sv_object_is(object, SV_LIB_GROUP, "ClusterSet") ||
	       sv_object_is(object, SV_LIB_GROUP, "Set");
}

bool sv_object_is_cluster(const json_t *object)
{
	return sv_object_is(object, SV_LIB_GROUP, "SveltosCluster") ||
	       sv_object_is(object, SV_CAPI_GROUP, "Cluster");
}

const char *sv_cluster_type_peek(const char *type)
{
	return strcasecmp(type, "capi") == 0 ? "Capi" : "Sveltos";
}

const char *sv_cluster_type_of_api_peek(const char *api_version)
{
	return sv_starts(api_version, SV_LIB_GROUP "/") ? "Sveltos" : "Capi";
}

char *sv_cluster_key(const char *type, const char *namespace, const char *name)
{
	return sv_format("%s/%s/%s", sv_cluster_type_peek(type), namespace, name);
}

char *sv_cluster_key_of_ref(const json_t *reference)
{
	struct sv_ref ref = sv_ref_from_json(reference);
	return sv_cluster_key(sv_cluster_type_of_api_peek(ref.api_version), ref.namespace,
			      ref.name);
}

bool sv_owner_is_sveltos(const json_t *owner)
{
	return sv_contains(sv_text_at(owner, "apiVersion"), "projectsveltos.io");
}
