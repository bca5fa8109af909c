#include "report/place.h"

#include "base/text.h"

json_t *sv_place_management(void)
{
	return json_pack("{s:s}", "cluster", "management");
}

json_t *sv_place_cluster(const struct sv_cluster *cluster)
{
	json_t *place = json_object();
	sv_json_set_text(place, "cluster", cluster->id);
	sv_json_set_text(place, "clusterType", cluster->type);
	return place;
}

json_t *sv_place_summary(const struct sv_summary *summary)
{
	json_t *place = sv_place_cluster(summary->cluster);
	sv_json_set_text(place, "profile", summary->profile->id);
	return place;
}

json_t *sv_place_feature(const struct sv_summary *summary, enum sv_feature feature)
{
	json_t *place = sv_place_summary(summary);
	sv_json_set_text(place, "feature", sv_feature_name_peek(feature));
	return place;
}

json_t *sv_place_object(const struct sv_summary *summary, enum sv_feature feature,
			struct sv_ref ref)
{
	json_t *place = sv_place_feature(summary, feature);
	json_object_set_new(place, "object", sv_ref_to_json(ref));
	return place;
}

char *sv_place_flags(const struct sv_cluster *cluster, const struct sv_profile *profile)
{
	sv_auto_free char *typed = sv_format("%s/%s", cluster->type, cluster->id);
	sv_auto_free char *cluster_word =
		sv_shell_word(cluster->has_namesake ? typed : cluster->id);
	if (!profile)
		return sv_format("-c %s", cluster_word);
	sv_auto_free char *profile_word = sv_shell_word(profile->id);
	return sv_format("-c %s -p %s", cluster_word, profile_word);
}

/* The controller deploys whole features and releases, so only --direct repairs one object alone. */
char *sv_place_repair_command(const struct sv_summary *summary, struct sv_ref ref, const char *word)
{
	sv_auto_free char *flags = sv_place_flags(summary->cluster, summary->profile);
	sv_auto_free char *kind = sv_lower(ref.kind);
	sv_auto_free char *plain = sv_format("%s/%s", kind, ref.name);
	sv_auto_free char *name = sv_shell_word(sv_or(word, plain));
	sv_auto_free char *namespace = sv_shell_word(ref.namespace);
	bool release = sv_empty(ref.api_version);
	return sv_format("kubectl sveltos reconcile %s%s%s %s%s", flags,
			 *ref.namespace ? " -n " : "", *ref.namespace ? namespace : "", name,
			 release ? "" : " --direct");
}
