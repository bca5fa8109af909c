#include "commands/diff/review/rollouts.h"

#include "controller/spec_copy.h"
#include "fleet/identity.h"

#define PERCENT 100

void sv_review_add_rollout(struct sv_review *review, const struct sv_intent *intent)
{
	const struct sv_summary *summary = intent->summary;
	if (intent->aim != SV_AIM_DEPLOY || !sv_at(summary->spec, "maxUpdate"))
		return;
	const struct sv_cluster *cluster = summary->cluster;
	sv_auto_free char *key = sv_cluster_key(cluster->type, cluster->namespace, cluster->name);
	bool respecified = !intent->present || sv_summary_is_outdated(intent->present);
	pthread_mutex_lock(&review->lock);
	json_object_set_new(sv_json_ensure_object_peek(review->rollouts, summary->profile->id), key,
			    json_boolean(respecified));
	pthread_mutex_unlock(&review->lock);
}

/* 0 is no limit. A string is a percentage of the matching clusters, rounded up. */
static size_t batch_size(struct sv_scan *scan, const struct sv_profile *profile)
{
	const json_t *limit = sv_at(profile->spec, "maxUpdate");
	long long number = json_is_string(limit) ? strtoll(json_string_value(limit), NULL, 10)
						 : sv_json_integer(limit);
	if (number <= 0 || !json_is_string(limit))
		return number > 0 ? (size_t)number : 0;
	size_t matching = 0;
	for (size_t i = 0; i < scan->fleet->cluster_count; i++)
		matching += sv_matcher_matches(sv_scan_matcher_peek(scan), profile,
					       scan->fleet->clusters[i]);
	return number < PERCENT ? (matching * (size_t)number + PERCENT - 1) / PERCENT : 0;
}

void sv_review_rollouts(const struct sv_review *review, struct sv_findings *findings)
{
	sv_json_each_member(id, clusters, review->rollouts) {
		size_t batch = batch_size(review->scan,
					  sv_fleet_profile_by_id_peek(review->scan->fleet, id));
		size_t paced = 0;
		sv_json_each_member(key, respecified, clusters)
			paced += json_is_true(respecified);
		size_t unpaced = json_object_size(clusters) - paced;
		struct sv_place place = {.profile = id};
		if (batch && paced > batch)
			sv_findings_topic_note(
				findings, place, SV_TOPIC_HOLD,
				"held back: by its maxUpdate, %s goes to %zu of %zu clusters "
				"at a time, and one that fails keeps its turn",
				id, batch, paced);
		if (batch && unpaced > batch && sv_review_has_proposal(review))
			sv_findings_note(
				findings, place,
				"%s changes %zu clusters at once: its maxUpdate paces edits "
				"of the profile, and not of what it reads",
				id, unpaced);
	}
}
