#include "fleet/members.h"

#include "base/encoding.h"
#include "base/text.h"

struct loading {
	struct sv_members *members;
	struct sv_selection *selection;
};

static void take_member(void *context, json_t *object)
{
	struct loading *loading = context;
	const char *name = sv_object_name(object);
	bool ready =
		sv_equal(sv_text_at(sv_object_condition_peek(object, "Ready"), "status"), "True");
	struct sv_cluster *member = sv_alloc(1, sizeof(*member));
	*member = (struct sv_cluster){
		.type = SV_MEMBER_TYPE,
		.namespace = sv_copy(""),
		.name = sv_copy(name),
		.id = sv_copy(name),
		.object = json_incref(object),
		.shard = "",
		.ready = ready,
		.down = !ready,
		.deleting = sv_object_is_deleting(object),
		.pull = sv_equal(sv_text_at(object, "spec", "syncMode"), "Pull"),
		.selected = sv_selects_cluster(loading->selection, SV_MEMBER_TYPE, "", name,
					       sv_at(object, "metadata", "labels")) &&
			    sv_selects_shard(loading->selection, name),
	};
	*SV_APPEND(loading->members->all, loading->members->count) = member;
	sv_map_put(&loading->members->by_name, name, member);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp((*(struct sv_cluster *const *)left)->name,
		      (*(struct sv_cluster *const *)right)->name);
}

bool sv_members_load(struct sv_members *members, struct sv_management_cache *cache,
		     struct sv_selection *selection, struct sv_error *err)
{
	sv_auto(sv_list_clear) struct sv_list list = {
		.api_version = SV_MEMBER_API,
		.kind = "Cluster",
		.skip_managed_fields = true,
		.each = take_member,
		.context = &(struct loading){members, selection},
	};
	if (!sv_cache_list(cache, &list, 1)) {
		sv_members_clear(members);
		return sv_fail_from(err, &list.error);
	}
	if (members->count)
		qsort(members->all, members->count, sizeof(struct sv_cluster *), compare_names);
	return true;
}

static void member_free(void *value)
{
	struct sv_cluster *member = value;
	json_decref(member->object);
	free(member->id);
	free(member->name);
	free(member->namespace);
	free(member);
}

void sv_members_clear(struct sv_members *members)
{
	sv_map_clear(&members->by_name, member_free);
	free(members->all);
	*members = (struct sv_members){0};
}

const struct sv_cluster *sv_members_find_peek(const struct sv_members *members, const char *name)
{
	return sv_map_get_peek(&members->by_name, name);
}

bool sv_cluster_is_member(const struct sv_cluster *cluster)
{
	return cluster && sv_equal(cluster->type, SV_MEMBER_TYPE);
}

struct sv_endpoint *sv_member_proxy(const struct sv_endpoint *control_plane,
				    const struct sv_cluster *member, struct sv_error *err)
{
	sv_auto_free char *name = sv_percent_encode(member->name);
	sv_auto_free char *path = sv_format("/apis/" SV_MEMBER_API "/clusters/%s/proxy", name);
	sv_auto_free char *way_around =
		sv_format("a way in of your own is --cluster-context " SV_MEMBER_TYPE "/%s=CONTEXT",
			  member->name);
	return sv_endpoint_relayed(control_plane, path, way_around, err);
}
