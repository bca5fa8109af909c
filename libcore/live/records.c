#include "live/records.h"

#include <pthread.h>

#include "base/text.h"
#include "controller/status.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

/* A fleet without findings needs few records or none, and the list of all is long. */
#define GETS_BEFORE_LISTING 8

struct sv_records {
	const struct sv_fleet *fleet;
	struct sv_management_cache *cache;
	pthread_mutex_t lock;
	size_t asked;
	json_t *texts; /* by "NAMESPACE/NAME"; NULL until a list has succeeded, then unchanged */
};

static json_t *read_feature(const json_t *feature)
{
	json_t *record = json_object();
	sv_json_each(resource, sv_at(feature, "resources")) {
		sv_auto_free char *api_version = sv_api_version(sv_text_at(resource, "group"),
								sv_text_at(resource, "version"));
		struct sv_ref ref = sv_ref_from_json(resource);
		ref.api_version = api_version;
		bool local = sv_equal(sv_text_at(resource, "deploymentType"), "Local");
		json_t *entry = sv_ref_to_json(ref);
		sv_json_set_text(entry, "time", sv_text_at(resource, "lastAppliedTime"));
		if (local)
			json_object_set_new(entry, "local", json_true());
		sv_auto_free char *key = sv_located_key(ref, local);
		json_object_set_new(sv_json_ensure_object_peek(record, "objects"), key, entry);
	}
	if (json_array_size(sv_at(feature, "charts")))
		sv_json_copy_member(record, feature, "charts");
	return record;
}

static void read_section(json_t *record, const char *profile_id, const json_t *section)
{
	json_t *features = sv_json_ensure_object_peek(record, profile_id);
	sv_json_each(feature, sv_at(section, "Features"))
		json_object_set_new(features, sv_text_at(feature, "featureID"),
				    read_feature(feature));
}

json_t *sv_record_read(const json_t *cluster_configuration)
{
	json_t *record = json_object();
	sv_json_each(section, sv_at(cluster_configuration, "status", "clusterProfileResources")) {
		sv_auto_free char *id = sv_profile_id("ClusterProfile", "",
						      sv_text_at(section, "clusterProfileName"));
		read_section(record, id, section);
	}
	sv_json_each(section, sv_at(cluster_configuration, "status", "profileResources")) {
		sv_auto_free char *id =
			sv_profile_id("Profile", sv_object_namespace(cluster_configuration),
				      sv_text_at(section, "profileName"));
		read_section(record, id, section);
	}
	return record;
}

const json_t *sv_record_feature_peek(const json_t *record, const struct sv_summary *summary,
				     enum sv_feature feature)
{
	return sv_at(record, summary->profile->id, sv_feature_name_peek(feature));
}

bool sv_record_lists(const json_t *feature_record, struct sv_ref ref, bool local)
{
	sv_auto_free char *key = sv_located_key(ref, local);
	if (sv_at(feature_record, "objects", key))
		return true;
	/* Records without a deploymentType list Local and Remote objects alike. */
	return local && sv_record_lists(feature_record, ref, false);
}

bool sv_record_is_whole(const json_t *feature_record, const struct sv_summary *summary,
			const json_t *summary_object, enum sv_feature feature)
{
	return feature_record && sv_spec_sync_mode(summary->spec) != SV_SYNC_DRY_RUN &&
	       sv_feature_is_deployed(summary, summary_object, feature);
}

struct sv_records *sv_records_new(const struct sv_fleet *fleet, struct sv_management_cache *cache)
{
	struct sv_records *records = sv_alloc(1, sizeof(*records));
	records->fleet = fleet;
	records->cache = cache;
	pthread_mutex_init(&records->lock, NULL);
	return records;
}

void sv_records_free(struct sv_records *records)
{
	if (!records)
		return;
	pthread_mutex_destroy(&records->lock);
	json_decref(records->texts);
	free(records);
}

static char *configuration_name(const struct sv_cluster *cluster)
{
	sv_auto_free char *type = sv_lower(cluster->type);
	return sv_format("%s--%s", type, cluster->name);
}

static char *configuration_key(const struct sv_cluster *cluster)
{
	sv_auto_free char *name = configuration_name(cluster);
	return sv_format("%s/%s", cluster->namespace, name);
}

static void keep_as_text(void *context, json_t *object)
{
	sv_auto_free char *key =
		sv_format("%s/%s", sv_object_namespace(object), sv_object_name(object));
	if (!json_object_get(context, key))
		return;
	json_auto_t *record = sv_record_read(object);
	sv_auto_free char *text = sv_json_dump(record, SV_JSON_PLAIN);
	json_object_set_new(context, key, sv_json_string(text));
}

/* A failure is left to each cluster's GET, which a caller with narrow rights may be allowed. */
static void list_all(struct sv_records *records)
{
	json_auto_t *texts = json_object();
	const char *namespace = NULL;
	for (size_t i = 0; i < records->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = records->fleet->clusters[i];
		if (!cluster->selected)
			continue;
		sv_auto_free char *key = configuration_key(cluster);
		json_object_set_new(texts, key, json_string("{}"));
		namespace = !namespace || sv_equal(namespace, cluster->namespace)
				    ? cluster->namespace
				    : "";
	}
	struct sv_list list = {.api_version = SV_CONFIG_API,
			       .kind = "ClusterConfiguration",
			       .namespace = namespace,
			       .skip_managed_fields = true,
			       .each = keep_as_text,
			       .context = texts};
	if (sv_cache_list(records->cache, &list, 1))
		records->texts = json_incref(texts);
	sv_list_clear(&list);
}

static json_t *get_one(struct sv_records *records, const struct sv_cluster *cluster,
		       struct sv_error *err)
{
	sv_auto_free char *name = configuration_name(cluster);
	sv_auto_lease lease = sv_cache_lease(records->cache);
	json_auto_t *object = sv_api_get(
		lease.api,
		(struct sv_ref){SV_CONFIG_API, "ClusterConfiguration", cluster->namespace, name},
		err);
	if (!object && err->code != SV_NOT_FOUND)
		return NULL;
	sv_error_clear(err);
	return sv_record_read(object);
}

json_t *sv_records_of_cluster(struct sv_records *records, const struct sv_cluster *cluster,
			      struct sv_error *err)
{
	pthread_mutex_lock(&records->lock);
	if (records->asked++ == GETS_BEFORE_LISTING)
		list_all(records);
	const json_t *texts = records->texts;
	pthread_mutex_unlock(&records->lock);

	sv_auto_free char *key = configuration_key(cluster);
	const json_t *text = json_object_get(texts, key);
	if (!text)
		return get_one(records, cluster, err);
	return sv_json_parse(json_string_value(text), json_string_length(text), err);
}
