#include "fleet/fleet.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

static bool check_unambiguous(const struct sv_fleet *fleet, const struct sv_pattern *pattern,
			      struct sv_error *err)
{
	sv_auto_buffer candidates = {0};
	size_t count = 0;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (sv_pattern_matches(pattern, cluster->type, cluster->namespace, cluster->name))
			sv_buffer_format(&candidates, "%s%s/%s", count++ ? ", " : "", cluster->type,
					 cluster->id);
	}
	if (count > 1)
		return sv_fail(err, SV_INVALID, "-c %s is ambiguous; write one of %s",
			       pattern->text, candidates.data);
	return true;
}

bool sv_fleet_check_selection(const struct sv_fleet *fleet, const struct sv_selection *selection,
			      struct sv_error *err)
{
	if (!fleet->installed)
		return sv_fail(err, SV_NOT_SERVED,
			       "this cluster does not serve " SV_CONFIG_API
			       ", so it is no Sveltos management cluster; choose that one with "
			       "--context or --kubeconfig");
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&selection->clusters);
	if (unmatched)
		return sv_fail(
			err, SV_NOT_FOUND,
			"no managed cluster matches -c %s; `kubectl sveltos clusters` lists them",
			unmatched->text);
	if (selection->labels && !selection->any_cluster_matched)
		return sv_fail(err, SV_NOT_FOUND,
			       "no managed cluster matches -l %s; `kubectl get sveltosclusters -A "
			       "--show-labels` shows their labels",
			       selection->label_text);
	unmatched = sv_patterns_unmatched_peek(&selection->profiles);
	if (unmatched)
		return sv_fail(
			err, SV_NOT_FOUND,
			"no profile matches -p %s; `kubectl get clusterprofiles,profiles -A` "
			"lists them",
			unmatched->text);
	for (size_t i = 0; i < selection->clusters.count; i++)
		if (!check_unambiguous(fleet, &selection->clusters.all[i], err))
			return false;
	return true;
}

/* The index also holds clusters that only a profile's status names. */
static const struct sv_cluster *cluster_by_key(const struct sv_fleet *fleet, const char *key)
{
	const struct sv_cluster *cluster = sv_map_get_peek(&fleet->index->clusters, key);
	return cluster && (cluster->object || cluster->summary_count) ? cluster : NULL;
}

const struct sv_cluster *sv_fleet_cluster_peek(const struct sv_fleet *fleet, const char *type,
					       const char *namespace, const char *name)
{
	sv_auto_free char *key = sv_cluster_key(type, namespace, name);
	return cluster_by_key(fleet, key);
}

const struct sv_cluster *sv_fleet_cluster_by_ref_peek(const struct sv_fleet *fleet,
						      const json_t *reference)
{
	sv_auto_free char *key = sv_cluster_key_of_ref(reference);
	return cluster_by_key(fleet, key);
}

const struct sv_profile *sv_fleet_profile_by_id_peek(const struct sv_fleet *fleet, const char *id)
{
	return sv_map_get_peek(&fleet->index->profiles, sv_or(id, ""));
}

const struct sv_profile *sv_fleet_profile_peek(const struct sv_fleet *fleet, const char *kind,
					       const char *namespace, const char *name)
{
	sv_auto_free char *id = sv_profile_id(kind, namespace, name);
	return sv_fleet_profile_by_id_peek(fleet, id);
}

const struct sv_summary *sv_fleet_summary_peek(const struct sv_fleet *fleet, const char *namespace,
					       const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	return sv_map_get_peek(&fleet->index->summaries, key);
}

const struct sv_summary *sv_cluster_summary_peek(const struct sv_cluster *cluster,
						 const struct sv_profile *profile)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (cluster->summaries[i]->profile == profile)
			return cluster->summaries[i];
	return NULL;
}

bool sv_cluster_is_onboarded(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	const char *key =
		sv_install_flag_peek(&fleet->install, cluster->shard, "capi-onboard-annotation");
	return !*key || !sv_equal(cluster->type, "Capi") ||
	       sv_object_has_annotation(cluster->object, key);
}

char *sv_cluster_stamp(const struct sv_cluster *cluster)
{
	sv_auto_free char *type = sv_lower(cluster->type);
	return sv_format("%s-%s-%s", type, cluster->namespace, cluster->name);
}

json_t *sv_summary_object(const struct sv_summary *summary)
{
	sv_auto_error ignored = {0}; /* we wrote this text ourselves */
	return sv_json_parse(summary->record, strlen(summary->record), &ignored);
}

struct sv_ref sv_summary_ref(const struct sv_summary *summary)
{
	return (struct sv_ref){SV_CONFIG_API, "ClusterSummary", summary->cluster->namespace,
			       summary->name};
}

json_int_t sv_summary_tier(const struct sv_summary *summary)
{
	return sv_spec_tier(summary->profile->spec ? summary->profile->spec : summary->spec);
}

static char *first_record(const struct sv_summary *summary)
{
	json_auto_t *object =
		json_pack("{s:s, s:s}", "apiVersion", SV_CONFIG_API, "kind", "ClusterSummary");
	json_t *metadata = sv_json_ensure_object_peek(object, "metadata");
	sv_json_set_text(metadata, "namespace", summary->cluster->namespace);
	sv_json_set_text(metadata, "name", summary->name);
	sv_json_copy_member(metadata, sv_at(summary->profile->object, "metadata"), "labels");
	return sv_json_dump(object, SV_JSON_PLAIN);
}

struct sv_summary *sv_summary_propose(const struct sv_profile *profile,
				      const struct sv_cluster *cluster)
{
	const struct sv_summary *present = sv_cluster_summary_peek(cluster, profile);
	sv_auto_free char *type = sv_lower(cluster->type);
	struct sv_summary *summary = sv_alloc(1, sizeof(*summary));
	summary->cluster = cluster;
	summary->profile = profile;
	summary->name = present ? sv_copy(present->name)
				: sv_format("%s%s-%s-%s", *profile->namespace ? "p--" : "",
					    profile->name, type, cluster->name);
	summary->spec = profile->spec;
	summary->record = present ? sv_copy(present->record) : first_record(summary);
	summary->paused = present ? present->paused : cluster->paused;
	summary->selected = cluster->selected && profile->selected;
	return summary;
}

void sv_summary_free(struct sv_summary *summary)
{
	if (!summary)
		return;
	free(summary->record);
	free(summary->name);
	free(summary);
}
