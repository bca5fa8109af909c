#include "commands/diff/review/reach.h"

#include "base/text.h"
#include "commands/diff/review/rollouts.h"
#include "fleet/identity.h"
#include "report/place.h"

static char *key_of(const struct sv_cluster *cluster)
{
	return sv_cluster_key(cluster->type, cluster->namespace, cluster->name);
}

void sv_review_add_reached(struct sv_review *review, const struct sv_cluster *cluster)
{
	sv_auto_free char *key = key_of(cluster);
	pthread_mutex_lock(&review->lock);
	json_object_set_new(review->reached, key, sv_place_to_json(sv_place_cluster(cluster)));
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
		sv_review_add_rollout(cluster->review, intent);
		reached = true;
	}
	if (reached)
		sv_review_add_reached(cluster->review, cluster->job->cluster);
}

static int by_id(const json_t *left, const json_t *right)
{
	return strcmp(sv_text_at(left, "cluster"), sv_text_at(right, "cluster"));
}

json_t *sv_review_reached(const struct sv_review *review)
{
	json_auto_t *keys = sv_json_sorted_keys(review->reached);
	json_t *clusters = json_array();
	sv_json_each(key, keys)
		json_array_append(clusters, sv_at(review->reached, sv_json_text_peek(key)));
	sv_json_sort(clusters, by_id);
	return clusters;
}
