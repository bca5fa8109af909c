/* Which lists fill the index. A narrow selection asks the server for little. */
#include "base/text.h"
#include "doc/selector.h"
#include "fleet/index.h"
#include "kube/lists.h"

/* Up to this many clusters are asked for by name; beyond it one list of all is cheaper. */
#define MAX_NAMED 24
#define MAX_LABEL_VALUE 63

struct list_batch {
	struct sv_fleet *fleet;
	struct sv_management_cache *cache;
	struct sv_lists lists;
	json_t *summaries; /* {namespace or "": {label: [its values]}}, not yet in `lists` */
};

static void ask(struct list_batch *batch, const char *api_version, const char *kind,
		const char *namespace, const char *labels, const char *fields)
{
	void (*add)(void *, json_t *) = sv_index_add_cluster;
	if (sv_ends(kind, "Profile"))
		add = sv_index_add_profile;
	else if (sv_equal(kind, "ClusterSummary"))
		add = sv_index_add_summary;
	struct sv_list list = {
		.api_version = api_version,
		.kind = kind,
		.namespace = namespace,
		.label_selector = labels,
		.field_selector = fields,
		.outline_managed_fields = true,
		.each = add,
		.context = batch->fleet->index,
	};
	sv_lists_add(&batch->lists, list);
}

/* A caller may lack the right to profiles or to CAPI's clusters and still learn much. */
static bool accept_outcome(struct sv_fleet *fleet, const struct sv_list *list, struct sv_error *err)
{
	bool capi = sv_equal(list->kind, "Cluster");
	if (!list->error.code || (capi && list->error.code == SV_NOT_SERVED))
		return true;
	if ((list->error.code == SV_FORBIDDEN && (capi || sv_ends(list->kind, "Profile"))) ||
	    (list->error.code == SV_NOT_IN_SNAPSHOT && capi)) {
		sv_error_copy(capi ? &fleet->clusters_unread : &fleet->profiles_unread,
			      &list->error);
		return true;
	}
	if (list->error.code == SV_FORBIDDEN && !list->namespace)
		return sv_fail(err, SV_FORBIDDEN,
			       "%s; with rights in one namespace only, select clusters with -c "
			       "NAMESPACE/NAME",
			       list->error.text);
	return sv_fail_from(err, &list->error);
}

/* Each list by label makes the server read every summary, so one list has all the values. */
static void ask_labelled_summaries(struct list_batch *batch)
{
	sv_json_each_member(namespace, labels, batch->summaries) {
		sv_json_each_member(label, values, labels) {
			sv_auto_free char *joined = sv_json_join(values, ",");
			sv_auto_free char *selector = sv_format("%s in (%s)", label, joined);
			ask(batch, SV_CONFIG_API, "ClusterSummary", namespace, selector, NULL);
		}
	}
}

/* A snapshot holds the version that was read when it was taken, which may be the other one. */
static void retry_in_other_version(struct list_batch *batch, struct sv_list *list)
{
	if (list->error.code != SV_NOT_IN_SNAPSHOT || !sv_equal(list->kind, "Cluster"))
		return;
	sv_auto(sv_list_clear) struct sv_list other = *list;
	other.api_version = sv_capi_other_version_peek(list->api_version);
	other.items = NULL;
	other.resource_version = NULL;
	other.error = (struct sv_error){0};
	if (sv_cache_list(batch->cache, &other, 1))
		sv_error_clear(&list->error);
}

static bool send(struct list_batch *batch, struct sv_error *err)
{
	ask_labelled_summaries(batch);
	sv_cache_list(batch->cache, batch->lists.all, batch->lists.count);
	bool usable = true;
	for (size_t i = 0; usable && i < batch->lists.count; i++) {
		retry_in_other_version(batch, &batch->lists.all[i]);
		usable = accept_outcome(batch->fleet, &batch->lists.all[i], err);
	}
	sv_lists_clear(&batch->lists);
	json_object_clear(batch->summaries);
	sv_index_settle(batch->fleet);
	return usable;
}

/* Whether the name can stand in a label or field selector as it is. */
static bool is_plain_name(const char *name)
{
	size_t length = strspn(name, SV_LOWERCASE SV_DIGITS "-.");
	return length && !name[length] && length <= MAX_LABEL_VALUE && !strchr("-.", name[0]) &&
	       !strchr("-.", name[length - 1]);
}

static bool can_name(const struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		const struct sv_pattern *pattern = &patterns->all[i];
		if (!is_plain_name(pattern->name) ||
		    (pattern->namespace && !is_plain_name(pattern->namespace)))
			return false;
	}
	return patterns->count && patterns->count <= MAX_NAMED;
}

/* `type`, `namespace`, `name` and `labels` may each be NULL. */
static void ask_clusters(struct list_batch *batch, const char *type, const char *namespace,
			 const char *name, const char *labels)
{
	const char *const kinds[][3] = {
		{"Sveltos", SV_LIB_API, "SveltosCluster"},
		{"Capi", batch->fleet->install.capi_api, "Cluster"},
	};
	sv_auto_free char *fields = name ? sv_name_selector(name) : NULL;
	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		if (!type || sv_equal(type, kinds[i][0]))
			ask(batch, kinds[i][1], kinds[i][2], namespace, labels, fields);
}

static void ask_summaries(struct list_batch *batch, const char *namespace, const char *label,
			  const char *value)
{
	if (!label) {
		ask(batch, SV_CONFIG_API, "ClusterSummary", namespace, NULL, NULL);
		return;
	}
	json_t *labels = sv_json_ensure_object_peek(batch->summaries, sv_or(namespace, ""));
	sv_json_add_unique(sv_json_ensure_array_peek(labels, label), value);
}

/* Only Profiles in a cluster's own namespace can match it. */
static void ask_profiles(struct list_batch *batch, const char *namespace)
{
	ask(batch, SV_CONFIG_API, "ClusterProfile", NULL, NULL, NULL);
	ask(batch, SV_CONFIG_API, "Profile", namespace, NULL, NULL);
}

static const char *common_namespace(const struct sv_patterns *patterns)
{
	for (size_t i = 1; i < patterns->count; i++)
		if (!sv_equal(patterns->all[i].namespace, patterns->all[0].namespace))
			return NULL;
	return patterns->all[0].namespace;
}

static bool load_named_clusters(struct list_batch *batch, const struct sv_patterns *patterns,
				enum sv_extent extent, struct sv_error *err)
{
	bool every_cluster = extent == SV_EXTENT_CLUSTERS;
	ask_profiles(batch, every_cluster ? NULL : common_namespace(patterns));
	if (every_cluster)
		ask_clusters(batch, NULL, NULL, NULL, NULL);
	for (size_t i = 0; i < patterns->count; i++) {
		const struct sv_pattern *pattern = &patterns->all[i];
		if (!every_cluster)
			ask_clusters(batch, pattern->kind, pattern->namespace, pattern->name, NULL);
		if (extent != SV_EXTENT_NO_SUMMARIES)
			ask_summaries(batch, pattern->namespace, SV_KEY("cluster-name"),
				      pattern->name);
	}
	return send(batch, err);
}

static bool is_wanted(const struct sv_cluster *cluster, bool involved_only)
{
	if (!involved_only)
		return cluster->selected;
	for (size_t i = 0; i < cluster->matched_count; i++)
		if (cluster->matched_by[i]->selected)
			return true;
	return cluster->involved;
}

/* Asks for the objects, the summaries or both of the wanted clusters. */
static void ask_for_wanted(struct list_batch *batch, bool involved_only, bool objects,
			   bool summaries)
{
	const struct sv_map *known = &batch->fleet->index->clusters;
	const struct sv_cluster *few[MAX_NAMED];
	size_t count = 0;
	for (size_t i = 0; i < known->count; i++) {
		const struct sv_cluster *cluster = known->values[i];
		if (!is_wanted(cluster, involved_only))
			continue;
		if (count == MAX_NAMED || !is_plain_name(cluster->name)) {
			if (objects)
				ask_clusters(batch, NULL, NULL, NULL, NULL);
			if (summaries)
				ask_summaries(batch, NULL, NULL, NULL);
			return;
		}
		few[count++] = cluster;
	}
	for (size_t i = 0; i < count; i++) {
		if (objects)
			ask_clusters(batch, few[i]->type, few[i]->namespace, few[i]->name, NULL);
		if (summaries)
			ask_summaries(batch, few[i]->namespace, SV_KEY("cluster-name"),
				      few[i]->name);
	}
}

static void ask_summaries_of_profiles(struct list_batch *batch, const struct sv_patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		const struct sv_pattern *pattern = &patterns->all[i];
		if (!pattern->namespace && !sv_equal(pattern->kind, "Profile"))
			ask_summaries(batch, NULL, SV_KEY("cluster-profile-name"), pattern->name);
		if (!sv_equal(pattern->kind, "ClusterProfile"))
			ask_summaries(batch, pattern->namespace, SV_KEY("profile-name"),
				      pattern->name);
	}
}

static bool load_named_profiles(struct list_batch *batch, const struct sv_selection *selection,
				enum sv_extent extent, struct sv_error *err)
{
	ask_profiles(batch, NULL);
	ask_summaries_of_profiles(batch, &selection->profiles);
	batch->fleet->lacks_neighbours = extent != SV_EXTENT_NEIGHBOURS;
	bool select_clusters = selection->labels || selection->clusters.count;
	if (select_clusters || selection->seeks_matches)
		ask_clusters(batch, NULL,
			     select_clusters ? NULL : common_namespace(&selection->profiles), NULL,
			     NULL);
	if (!send(batch, err))
		return false;
	ask_for_wanted(batch, true, !select_clusters && !selection->seeks_matches,
		       extent == SV_EXTENT_NEIGHBOURS);
	return send(batch, err);
}

static bool load_all(struct list_batch *batch, const struct sv_selection *selection,
		     enum sv_extent extent, struct sv_error *err)
{
	ask_profiles(batch, NULL);
	ask_clusters(batch, NULL, NULL, NULL,
		     extent < SV_EXTENT_CLUSTERS ? selection->label_text : NULL);
	/* First the rest, so that a summary can share its profile's spec, or be passed over. */
	if (!send(batch, err))
		return false;
	if (extent == SV_EXTENT_NO_SUMMARIES)
		return true;
	if (selection->labels && extent != SV_EXTENT_EVERYTHING)
		ask_for_wanted(batch, false, false, true);
	else
		ask_summaries(batch, NULL, NULL, NULL);
	return send(batch, err);
}

static bool load(struct sv_fleet *fleet, struct sv_management_cache *cache,
		 const struct sv_selection *selection, enum sv_extent extent, struct sv_error *err)
{
	if (!sv_cache_serves(cache, SV_CONFIG_API, "ClusterSummary", &fleet->installed, err))
		return false;
	if (!fleet->installed)
		return true;
	sv_install_detect(&fleet->install, cache);
	if (extent == SV_EXTENT_INSTALL)
		return true;
	json_auto_t *summaries = json_object();
	struct list_batch batch = {fleet, cache, .summaries = summaries};
	if (extent != SV_EXTENT_EVERYTHING && can_name(&selection->clusters))
		return load_named_clusters(&batch, &selection->clusters, extent, err);
	if ((extent == SV_EXTENT_SELECTED || extent == SV_EXTENT_NEIGHBOURS) &&
	    can_name(&selection->profiles))
		return load_named_profiles(&batch, selection, extent, err);
	return load_all(&batch, selection, extent, err);
}

struct sv_fleet *sv_fleet_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       enum sv_extent extent, struct sv_error *err)
{
	struct sv_fleet *fleet = sv_alloc(1, sizeof(*fleet));
	fleet->index = sv_alloc(1, sizeof(*fleet->index));
	fleet->index->selection = selection;
	fleet->index->install = &fleet->install;
	fleet->index->keep_unselected = extent == SV_EXTENT_EVERYTHING;
	fleet->index->specs = json_object();
	if (load(fleet, cache, selection, extent, err))
		return fleet;
	sv_fleet_free(fleet);
	return NULL;
}
