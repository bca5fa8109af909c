#include "commands/diff/review/reach.h"

#include "base/text.h"
#include "controller/spec_copy.h"
#include "fleet/identity.h"
#include "judge/gate/phrases.h"

#define CLUSTERS_NAMED 5
#define PERCENT 100

static char *key_of(const struct sv_cluster *cluster)
{
	return sv_cluster_key(cluster->type, cluster->namespace, cluster->name);
}

void sv_review_add_reached(struct sv_review *review, const struct sv_cluster *cluster)
{
	sv_auto_free char *key = key_of(cluster);
	pthread_mutex_lock(&review->lock);
	sv_json_set_text(review->reached, key, cluster->id);
	pthread_mutex_unlock(&review->lock);
}

bool sv_review_has_reached(const struct sv_review *review, const struct sv_cluster *cluster)
{
	sv_auto_free char *key = key_of(cluster);
	return sv_at(review->reached, key) != NULL;
}

/* What could not be read or rendered may change. A withdrawal that found nothing was not read. */
static bool is_unseen(const struct sv_cluster_review *cluster, const struct sv_intent *intent)
{
	if (intent->doubt.code)
		return true;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		const struct sv_part *part = intent->parts[feature];
		if (part && (!part->api || !sv_part_is_whole(part)))
			return true;
	}
	const struct sv_remarks *gaps = &cluster->job->findings->gaps;
	for (size_t i = 0; intent->aim != SV_AIM_NONE && i < gaps->count; i++)
		if (sv_one_of(gaps->all[i].place.profile, "", intent->summary->profile->id))
			return true;
	return false;
}

static void add_rollout(struct sv_review *review, const struct sv_intent *intent)
{
	const struct sv_summary *summary = intent->summary;
	if (intent->aim != SV_AIM_DEPLOY || !sv_at(summary->spec, "maxUpdate"))
		return;
	sv_auto_free char *key = key_of(summary->cluster);
	bool respecified = !intent->present || sv_summary_is_outdated(intent->present);
	pthread_mutex_lock(&review->lock);
	json_object_set_new(sv_json_ensure_object_peek(review->rollouts, summary->profile->id), key,
			    json_boolean(respecified));
	pthread_mutex_unlock(&review->lock);
}

void sv_review_reach(const struct sv_cluster_review *cluster, bool overwrites)
{
	const struct sv_plan *plan = cluster->plan;
	sv_auto_free bool *changes = sv_alloc(plan->intents.count + 1, sizeof(*changes));
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		bool *known = &changes[step->intent - plan->intents.all];
		*known = *known || sv_review_covers_step(cluster, step) ||
			 (step->gap.code && sv_review_covers_intent(cluster, step->intent));
	}
	bool reached = overwrites;
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (!changes[i] &&
		    !(sv_review_covers_intent(cluster, intent) && is_unseen(cluster, intent)))
			continue;
		add_rollout(cluster->review, intent);
		reached = true;
	}
	if (reached)
		sv_review_add_reached(cluster->review, cluster->job->cluster);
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

void sv_review_max_clusters(const struct sv_review *review, struct sv_findings *findings)
{
	size_t allowed = (size_t)review->scan->options.max_clusters;
	if (json_object_size(review->reached) <= allowed)
		return;
	json_auto_t *ids = json_array();
	sv_json_each_member(key, id, review->reached)
		json_array_append(ids, id);
	sv_json_sort(ids, sv_json_compare_texts);
	sv_auto_free char *count = sv_phrase_count(json_array_size(ids), "cluster");
	sv_auto_free char *some = sv_phrase_some(ids, CLUSTERS_NAMED, ", ");
	sv_findings_limit(findings, "max-clusters",
			  "the change reaches %s, and --max-clusters allows %zu: %s", count,
			  allowed, some);
}
