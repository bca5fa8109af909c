#include "fleet/index.h"

#include "base/clock.h"
#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "fleet/identity.h"
#include "fleet/schema.h"

static struct sv_cluster *ensure_cluster(struct sv_fleet_index *index, const char *type,
					 const char *namespace, const char *name)
{
	sv_auto_free char *key = sv_cluster_key(type, namespace, name);
	struct sv_cluster *cluster = sv_map_get_peek(&index->clusters, key);
	if (cluster)
		return cluster;
	cluster = sv_alloc(1, sizeof(*cluster));
	cluster->type = sv_cluster_type_peek(type);
	cluster->namespace = sv_copy(namespace);
	cluster->name = sv_copy(name);
	cluster->id = sv_format("%s/%s", namespace, name);
	cluster->shard = "";
	cluster->install = index->install;
	sv_map_put(&index->clusters, key, cluster);
	return cluster;
}

static struct sv_profile *ensure_profile(struct sv_fleet_index *index, const char *kind,
					 const char *namespace, const char *name)
{
	sv_auto_free char *id = sv_profile_id(kind, namespace, name);
	struct sv_profile *profile = sv_map_get_peek(&index->profiles, id);
	if (profile)
		return profile;
	bool namespaced = sv_equal(kind, "Profile");
	profile = sv_alloc(1, sizeof(*profile));
	profile->kind = namespaced ? "Profile" : "ClusterProfile";
	profile->namespace = sv_copy(namespaced ? namespace : "");
	profile->name = sv_copy(name);
	profile->id = sv_copy(id);
	profile->selected =
		sv_selects_profile(index->selection, profile->kind, profile->namespace, name);
	sv_map_put(&index->profiles, id, profile);
	return profile;
}

static void trim(json_t *object)
{
	json_object_del(sv_at(object, "metadata"), "managedFields");
	json_object_del(sv_at(object, "metadata", "annotations"), SV_LAST_APPLIED);
}

static const json_t *intern(struct sv_fleet_index *index, json_t *spec)
{
	sv_auto_free char *text = sv_json_dump(spec, SV_JSON_GO);
	sv_auto_free char *digest = sv_sha256_hex(text, strlen(text));
	if (!json_object_get(index->specs, digest))
		json_object_set(index->specs, digest, spec);
	return json_object_get(index->specs, digest);
}

/* CRDs can be ahead of the controller, which then does not see their newer fields. */
static void keep_seen_fields(const struct sv_fleet_index *index, json_t *spec)
{
	struct sv_installed release = sv_install_release(index->install, NULL);
	if (release.certain)
		sv_spec_drop_later_fields(spec, release.number);
}

static json_t *watched_namespaces(const json_t *object)
{
	json_auto_t *entries =
		sv_json_split(sv_object_annotation(object, SV_WATCH_NAMESPACES), ',');
	json_auto_t *distinct = json_object();
	sv_json_each(entry, entries)
		json_object_set_new(distinct, sv_json_text_peek(entry), json_true());
	return json_object_size(distinct) ? sv_json_sorted_keys(distinct) : NULL;
}

static bool capi_is_ready(const json_t *object)
{
	const json_t *condition = sv_object_condition_peek(object, "ControlPlaneInitialized");
	return sv_equal(sv_text_at(condition, "status"), "True") ||
	       sv_true_at(object, "status", "initialization", "controlPlaneInitialized") ||
	       sv_true_at(object, "status", "controlPlaneReady"); /* in v1beta1 */
}

void sv_index_add_cluster(void *context, json_t *object)
{
	struct sv_fleet_index *index = context;
	struct sv_ref ref = sv_ref_of(object);
	struct sv_cluster *cluster = ensure_cluster(
		index, sv_cluster_type_of_api_peek(ref.api_version), ref.namespace, ref.name);
	if (cluster->object)
		return;
	cluster->writes = sv_object_writes(object);
	trim(object);
	bool capi = sv_equal(cluster->type, "Capi");
	cluster->object = json_incref(object);
	cluster->namespaces = watched_namespaces(object);
	cluster->shard = sv_object_annotation(object, "sharding.projectsveltos.io/key");
	cluster->ready = capi ? capi_is_ready(object) : sv_true_at(object, "status", "ready");
	cluster->down = sv_equal(sv_text_at(object, "status", "connectionStatus"), "Down");
	cluster->paused = sv_true_at(object, "spec", "paused");
	cluster->deleting = sv_object_is_deleting(object);
	cluster->pull = !capi && sv_true_at(object, "spec", "pullMode");
	cluster->selected = sv_selects_cluster(index->selection, cluster->type, ref.namespace,
					       ref.name, sv_at(object, "metadata", "labels"));
}

static void note_match(struct sv_fleet_index *index, const struct sv_profile *profile,
		       const json_t *reference)
{
	struct sv_ref ref = sv_ref_from_json(reference);
	struct sv_cluster *cluster = ensure_cluster(
		index, sv_cluster_type_of_api_peek(ref.api_version), ref.namespace, ref.name);
	if (!cluster->matched_count || cluster->matched_by[cluster->matched_count - 1] != profile)
		*SV_APPEND(cluster->matched_by, cluster->matched_count) = profile;
}

void sv_index_add_profile(void *context, json_t *object)
{
	struct sv_fleet_index *index = context;
	struct sv_ref ref = sv_ref_of(object);
	struct sv_profile *profile = ensure_profile(index, ref.kind, ref.namespace, ref.name);
	if (profile->object)
		return;
	profile->writes = sv_object_writes(object);
	trim(object);
	json_t *status = sv_at(object, "status");
	sv_json_each(reference, sv_at(status, "matchingClusters"))
		note_match(index, profile, reference);
	json_object_del(status, "matchingClusters");
	json_object_del(status, "updatedClusters");
	json_auto_t *spec = sv_spec_of_profile(object);
	keep_seen_fields(index, spec);
	profile->object = json_incref(object);
	profile->spec = intern(index, spec);
	profile->paused = sv_object_has_annotation(object, SV_PROFILE_PAUSED);
	profile->deleting = sv_object_is_deleting(object);
}

static struct sv_profile *owner_of(struct sv_fleet_index *index, const json_t *summary)
{
	const char *namespace = sv_object_namespace(summary);
	sv_json_each(owner, sv_at(summary, "metadata", "ownerReferences")) {
		const char *kind = sv_text_at(owner, "kind");
		if (sv_one_of(kind, "ClusterProfile", "Profile"))
			return ensure_profile(index, kind, namespace, sv_text_at(owner, "name"));
	}
	const char *name = sv_object_label(summary, SV_KEY("profile-name"));
	if (*name)
		return ensure_profile(index, "Profile", namespace, name);
	return ensure_profile(index, "ClusterProfile", "",
			      sv_object_label(summary, SV_KEY("cluster-profile-name")));
}

static void note_advance(struct sv_profile *profile, const struct sv_summary *summary,
			 const json_t *object)
{
	int64_t latest = summary->writes.spec;
	sv_json_each(entry, sv_at(object, "status", "featureSummaries"))
		if (sv_equal(sv_text_at(entry, "status"), "Provisioned"))
			latest = sv_later(latest, sv_time_of(sv_text_at(entry, "lastAppliedTime")));
	profile->advanced_at = sv_later(profile->advanced_at, latest);
}

void sv_index_add_summary(void *context, json_t *object)
{
	struct sv_fleet_index *index = context;
	struct sv_ref ref = sv_ref_of(object);
	json_t *spec = sv_at(object, "spec");
	struct sv_cluster *cluster = ensure_cluster(index, sv_text_at(spec, "clusterType"),
						    ref.namespace, sv_text_at(spec, "clusterName"));
	sv_auto_free char *key = sv_format("%s/%s", ref.namespace, ref.name);
	if ((cluster->object && !cluster->selected && !index->keep_unselected) ||
	    sv_map_get_peek(&index->summaries, key))
		return;
	struct sv_summary *summary = sv_alloc(1, sizeof(*summary));
	summary->cluster = cluster;
	struct sv_profile *profile = owner_of(index, object);
	summary->profile = profile;
	summary->writes = sv_object_writes(object);
	note_advance(profile, summary, object);
	summary->name = sv_copy(ref.name);
	json_auto_t *copied = json_incref(sv_at(spec, "clusterProfileSpec"));
	if (!copied)
		copied = json_object();
	keep_seen_fields(index, copied);
	summary->spec = sv_json_equal(copied, summary->profile->spec) ? summary->profile->spec
								      : intern(index, copied);
	summary->paused = sv_object_has_annotation(object, "cluster.x-k8s.io/paused");
	summary->deleting = sv_object_is_deleting(object);
	trim(object);
	json_object_del(spec, "clusterProfileSpec");
	summary->record = sv_json_dump(object, SV_JSON_PLAIN);
	sv_map_put(&index->summaries, key, summary);
	*SV_APPEND(cluster->summaries, cluster->summary_count) = summary;
}

static int compare_clusters(const void *left, const void *right)
{
	const struct sv_cluster *a = *(struct sv_cluster *const *)left;
	const struct sv_cluster *b = *(struct sv_cluster *const *)right;
	int order = strcmp(a->id, b->id);
	return order ? order : strcmp(a->type, b->type);
}

static int compare_profiles(const void *left, const void *right)
{
	return strcmp((*(struct sv_profile *const *)left)->id,
		      (*(struct sv_profile *const *)right)->id);
}

static int compare_summaries(const void *left, const void *right)
{
	return compare_profiles(&(*(struct sv_summary *const *)left)->profile,
				&(*(struct sv_summary *const *)right)->profile);
}

static void settle_cluster(struct sv_selection *selection, struct sv_cluster *cluster)
{
	/* Without its object a cluster has no labels to judge, whatever the selector. */
	if (!cluster->object)
		cluster->selected = cluster->summary_count && !selection->labels &&
				    sv_selects_cluster(selection, cluster->type, cluster->namespace,
						       cluster->name, NULL);
	if (cluster->summary_count)
		qsort(cluster->summaries, cluster->summary_count, sizeof(void *),
		      compare_summaries);
	cluster->involved = false;
	for (size_t i = 0; i < cluster->summary_count; i++) {
		struct sv_summary *summary = cluster->summaries[i];
		summary->paused |= cluster->paused;
		summary->selected = cluster->selected && summary->profile->selected;
		cluster->involved |= summary->selected;
	}
	for (size_t i = 0; i < cluster->matched_count; i++)
		cluster->involved |= cluster->selected && cluster->matched_by[i]->selected;
}

void sv_index_settle(struct sv_fleet *fleet)
{
	struct sv_fleet_index *index = fleet->index;
	fleet->clusters = sv_resize(fleet->clusters, index->clusters.count, sizeof(void *));
	fleet->cluster_count = 0;
	for (size_t i = 0; i < index->clusters.count; i++) {
		struct sv_cluster *cluster = index->clusters.values[i];
		settle_cluster(index->selection, cluster);
		sv_auto_free char *namesake =
			sv_cluster_key(sv_equal(cluster->type, "Capi") ? "Sveltos" : "Capi",
				       cluster->namespace, cluster->name);
		cluster->has_namesake = sv_map_get_peek(&index->clusters, namesake);
		if (cluster->object || cluster->selected ||
		    (cluster->summary_count && index->keep_unselected))
			fleet->clusters[fleet->cluster_count++] = cluster;
	}
	qsort(fleet->clusters, fleet->cluster_count, sizeof(void *), compare_clusters);

	fleet->profile_count = index->profiles.count;
	fleet->profiles = sv_resize(fleet->profiles, fleet->profile_count, sizeof(void *));
	for (size_t i = 0; i < fleet->profile_count; i++) {
		struct sv_profile *profile = index->profiles.values[i];
		profile->gone = !profile->object && !fleet->profiles_unread.code;
		fleet->profiles[i] = profile;
	}
	qsort(fleet->profiles, fleet->profile_count, sizeof(void *), compare_profiles);
}

static void cluster_free(void *value)
{
	struct sv_cluster *cluster = value;
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_summary_free(cluster->summaries[i]);
	free(cluster->summaries);
	free(cluster->matched_by);
	json_decref(cluster->namespaces);
	json_decref(cluster->object);
	free(cluster->id);
	free(cluster->name);
	free(cluster->namespace);
	free(cluster);
}

static void profile_free(void *value)
{
	struct sv_profile *profile = value;
	json_decref(profile->object);
	free(profile->id);
	free(profile->name);
	free(profile->namespace);
	free(profile);
}

void sv_fleet_free(struct sv_fleet *fleet)
{
	if (!fleet)
		return;
	sv_map_clear(&fleet->index->summaries, NULL);
	sv_map_clear(&fleet->index->clusters, cluster_free);
	sv_map_clear(&fleet->index->profiles, profile_free);
	json_decref(fleet->index->specs);
	free(fleet->index);
	sv_install_clear(&fleet->install);
	sv_error_clear(&fleet->clusters_unread);
	sv_error_clear(&fleet->profiles_unread);
	free(fleet->clusters);
	free(fleet->profiles);
	free(fleet);
}
