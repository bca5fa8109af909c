#include "live/deployed.h"

#include <pthread.h>

#include "base/map.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "kube/lists.h"

struct kind_cache {
	json_t *by_owner;
	struct sv_error error;
};

struct sv_deployed {
	bool local;
	pthread_mutex_t lock;
	struct sv_map kinds; /* by "Kind.version.group" */
};

void sv_deployed_add_kind(json_t *kinds, struct sv_ref ref)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *name =
		sv_format("%s.%s.%s", ref.kind, sv_version_of_peek(ref.api_version), group);
	if (!sv_at(kinds, name))
		json_object_set_new(
			kinds, name,
			sv_ref_to_json((struct sv_ref){ref.api_version, ref.kind, "", ""}));
}

static void add_kinds(json_t *kinds, const json_t *entry)
{
	sv_json_each(name, sv_at(entry, "deployedGroupVersionKind")) {
		const char *text = sv_json_text_peek(name);
		const char *first = strchr(text, '.');
		const char *second = first ? strchr(first + 1, '.') : NULL;
		if (!second || second == first + 1)
			continue;
		sv_auto_free char *kind = sv_copy_bytes(text, (size_t)(first - text));
		sv_auto_free char *version = sv_copy_bytes(first + 1, (size_t)(second - first - 1));
		sv_auto_free char *api_version = sv_api_version(second + 1, version);
		sv_deployed_add_kind(kinds, (struct sv_ref){api_version, kind});
	}
}

void sv_deployed_add_kinds(json_t *kinds, const json_t *summary_object, enum sv_feature feature)
{
	add_kinds(kinds, sv_json_find_peek(sv_at(summary_object, "status", "deployedGVKs"),
					   "featureID", sv_feature_name_peek(feature)));
	add_kinds(kinds, sv_feature_status_peek(summary_object, feature));
}

struct sv_deployed *sv_deployed_new(bool local)
{
	struct sv_deployed *deployed = sv_alloc(1, sizeof(*deployed));
	deployed->local = local;
	pthread_mutex_init(&deployed->lock, NULL);
	return deployed;
}

static void kind_cache_free(void *value)
{
	struct kind_cache *kind_cache = value;
	json_decref(kind_cache->by_owner);
	sv_error_clear(&kind_cache->error);
	free(kind_cache);
}

void sv_deployed_free(struct sv_deployed *deployed)
{
	if (!deployed)
		return;
	sv_map_clear(&deployed->kinds, kind_cache_free);
	pthread_mutex_destroy(&deployed->lock);
	free(deployed);
}

static char *owner_key(const char *profile_name, const char *cluster_stamp)
{
	return sv_format("%s %s", profile_name, cluster_stamp);
}

static void cache_object(void *context, json_t *object)
{
	struct kind_cache *kind_cache = context;
	struct sv_stamps stamps = sv_stamps_read(object);
	sv_auto_free char *key = owner_key(stamps.owner_name, stamps.cluster);
	if (stamps.mark == SV_MARK_OWNED)
		json_array_append(sv_json_ensure_array_peek(kind_cache->by_owner, key), object);
}

static void plan_list(struct sv_lists *lists, struct sv_api *api, struct sv_ref ref,
		      struct kind_cache *kind_cache)
{
	sv_auto_error err = {0};
	const struct sv_kind *kind = sv_api_kind_peek(api, ref.api_version, ref.kind, &err);
	if (!kind && err.code != SV_NOT_SERVED)
		sv_error_copy(&kind_cache->error, &err);
	if (!kind || !kind->listable)
		return;
	struct sv_list list = {.api_version = ref.api_version,
			       .kind = ref.kind,
			       .label_selector = SV_STAMPED_SELECTOR,
			       .metadata_only = true,
			       .skip_managed_fields = true,
			       .each = cache_object,
			       .context = kind_cache};
	sv_lists_add_scoped(lists, list, kind->namespaced ? sv_api_namespaces_peek(api) : NULL);
}

void sv_deployed_read(struct sv_deployed *deployed, struct sv_api *api, const json_t *kinds)
{
	sv_auto_lists lists = {0};
	pthread_mutex_lock(&deployed->lock);
	sv_json_each_member(name, kind, kinds) {
		if (sv_map_get_peek(&deployed->kinds, name))
			continue;
		struct kind_cache *kind_cache = sv_alloc(1, sizeof(*kind_cache));
		kind_cache->by_owner = json_object();
		sv_map_put(&deployed->kinds, name, kind_cache);
		plan_list(&lists, api, sv_ref_from_json(kind), kind_cache);
	}
	sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++) {
		struct kind_cache *kind_cache = lists.all[i].context;
		if (lists.all[i].error.code && lists.all[i].error.code != SV_NOT_SERVED)
			sv_error_copy(&kind_cache->error, &lists.all[i].error);
	}
	pthread_mutex_unlock(&deployed->lock);
}

static void take_own(json_t *own, const json_t *objects, const struct sv_summary *summary,
		     enum sv_feature feature, bool local)
{
	sv_json_each(object, objects) {
		struct sv_stamps stamps = sv_stamps_read(object);
		if (sv_stamps_belong_to(&stamps, summary, feature, local))
			json_array_append_new(own, json_deep_copy(object));
	}
}

json_t *sv_deployed_of_feature(struct sv_deployed *deployed, const json_t *kinds,
			       const struct sv_summary *summary, enum sv_feature feature,
			       struct sv_error *err)
{
	json_t *own = json_array();
	sv_auto_free char *stamp = sv_cluster_stamp(summary->cluster);
	sv_auto_free char *stamped = owner_key(summary->profile->name, stamp);
	sv_auto_free char *unstamped = owner_key(summary->profile->name, "");
	pthread_mutex_lock(&deployed->lock);
	sv_json_each_member(name, kind, kinds) {
		const struct kind_cache *kind_cache = sv_map_get_peek(&deployed->kinds, name);
		if (!kind_cache)
			continue;
		if (kind_cache->error.code)
			sv_error_copy(err, &kind_cache->error);
		take_own(own, sv_at(kind_cache->by_owner, stamped), summary, feature,
			 deployed->local);
		take_own(own, sv_at(kind_cache->by_owner, unstamped), summary, feature,
			 deployed->local);
	}
	pthread_mutex_unlock(&deployed->lock);
	return own;
}
