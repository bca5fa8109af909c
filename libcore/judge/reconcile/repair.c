#include "judge/reconcile/repair.h"

#include "base/text.h"
#include "report/note.h"

bool sv_repair_is_open(const json_t *item)
{
	return !sv_at(item, "action");
}

bool sv_repair_is(const json_t *item, const char *action)
{
	return sv_equal(sv_text_at(item, "action"), action);
}

void sv_repair_settle(json_t *item, const char *action, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *outcome = sv_vformat(format, arguments);
	va_end(arguments);
	json_object_del(item, "outcome");
	sv_json_set_text(item, "action", action);
	sv_json_set_text(item, "outcome", outcome);
}

void sv_repair_refuse(json_t *item, const char *reason, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *outcome = sv_vformat(format, arguments);
	va_end(arguments);
	sv_json_set_text(item, "reason", reason);
	sv_repair_settle(item, "Refused", "%s", outcome);
}

static char *place_key(const char *type, const char *cluster, const char *profile,
		       const char *feature)
{
	return sv_format("%s %s %s %s", type, cluster, profile, feature);
}

json_t *sv_entries_index(const json_t *entries)
{
	json_t *index = json_object();
	sv_json_each(entry, entries) {
		sv_auto_free char *key =
			place_key(sv_text_at(entry, "clusterType"), sv_text_at(entry, "cluster"),
				  sv_text_at(entry, "profile"), sv_text_at(entry, "feature"));
		json_array_append(sv_json_ensure_array_peek(index, key), entry);
	}
	return index;
}

static json_t *entries_at(const json_t *index, const struct sv_cluster *cluster,
			  const char *profile, const char *feature)
{
	sv_auto_free char *key = place_key(cluster->type, cluster->id, profile, feature);
	return sv_at(index, key);
}

const json_t *sv_entries_peek(const json_t *index, const struct sv_summary *summary,
			      enum sv_feature feature)
{
	return entries_at(index, summary->cluster, summary->profile->id,
			  sv_feature_name_peek(feature));
}

void sv_gaps_add_over(json_t *gaps, const json_t *index, const struct sv_summary *summary,
		      enum sv_feature feature)
{
	const char *profile = summary->profile->id;
	json_array_extend(
		gaps, entries_at(index, summary->cluster, profile, sv_feature_name_peek(feature)));
	json_array_extend(gaps, entries_at(index, summary->cluster, profile, ""));
	json_array_extend(gaps, entries_at(index, summary->cluster, "", ""));
}

bool sv_finding_needs_repair(const json_t *finding)
{
	return sv_one_of(sv_text_at(finding, "verdict"), "Modified", "Missing", "Reported") &&
	       !sv_at(finding, "accepted");
}

json_t *sv_finding_brief(const json_t *finding)
{
	static const char *const kept[] = {"object", "deploymentType", "verdict", "message",
					   "fields"};
	json_t *brief = json_object();
	for (size_t i = 0; i < SV_COUNT(kept); i++)
		if (sv_at(finding, kept[i]))
			json_object_set_new(brief, kept[i],
					    json_deep_copy(sv_at(finding, kept[i])));
	return brief;
}

size_t sv_finding_count_added(const json_t *finding)
{
	size_t count = 0;
	sv_json_each(field, sv_at(finding, "fields"))
		count += sv_true_at(field, "survivesRedeploy");
	return count;
}

char *sv_finding_release(const json_t *finding)
{
	const json_t *release = sv_at(finding, "source");
	if (!release)
		release = sv_at(finding, "object");
	if (!sv_equal(sv_text_at(release, "kind"), "HelmRelease"))
		return NULL;
	return sv_format("%s/%s", sv_text_at(release, "namespace"), sv_text_at(release, "name"));
}

char *sv_finding_key(const json_t *finding)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_from_json(sv_at(finding, "object")));
	return sv_format("%s %s", key, sv_text_at(finding, "deploymentType"));
}

const char *sv_summary_change_peek(const struct sv_summary *summary, const json_t *fresh)
{
	json_auto_t *judged = sv_summary_object(summary);
	if (!sv_equal(sv_text_at(fresh, "metadata", "uid"), sv_text_at(judged, "metadata", "uid")))
		return "its ClusterSummary was replaced meanwhile";
	if (sv_object_is_deleting(fresh))
		return "its ClusterSummary is now being deleted";
	if (sv_integer_at(fresh, "metadata", "generation") !=
	    sv_integer_at(judged, "metadata", "generation"))
		return "its profile changed meanwhile";
	if (!summary->paused && sv_object_has_annotation(fresh, SV_CAPI_GROUP "/paused"))
		return "its ClusterSummary was paused meanwhile";
	return NULL;
}

static void settle_different(json_t *item)
{
	bool only_added = true;
	sv_json_each(finding, sv_at(item, "remaining")) {
		size_t added = sv_finding_count_added(finding);
		only_added &= added && added == json_array_size(sv_at(finding, "fields"));
	}
	sv_repair_settle(item, "StillDifferent", "%s",
			 only_added ? "fields that were added by hand stay; --direct "
				      "--remove-added removes them"
				    : "it was deployed again and still differs; kubectl sveltos "
				      "drift shows who wrote what");
}

void sv_repair_conclude(json_t *item, const json_t *remaining, const json_t *gap)
{
	sv_json_each(finding, remaining) {
		/* The agent also flags the repair itself, so what can be seen decides. */
		bool explained = sv_equal(sv_text_at(finding, "verdict"), "Reported") && !gap;
		if (!explained && !sv_at(finding, "accepted"))
			json_array_append_new(sv_json_ensure_array_peek(item, "remaining"),
					      sv_finding_brief(finding));
	}
	if (sv_repair_is(item, "TimedOut"))
		return;
	if (sv_at(item, "remaining"))
		settle_different(item);
	else if (gap)
		sv_item_note(item, "it could not be compared again: %s",
			     sv_text_at(gap, "message"));
	else
		sv_repair_settle(item, "Repaired", "%s", "");
}
