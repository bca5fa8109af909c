#include "commands/diff/review/review.h"

#include "judge/diff/item.h"

struct sv_review *sv_review_new(const struct sv_changes *changes, struct sv_scan *scan,
				struct sv_scan *baseline)
{
	struct sv_review *review = sv_alloc(1, sizeof(*review));
	*review = (struct sv_review){changes,
				     scan,
				     baseline,
				     .reached = json_object(),
				     .rollouts = json_object(),
				     .previewed = json_object(),
				     .unknown_kinds = json_object(),
				     .losses = json_object(),
				     .local_contents = json_object()};
	pthread_mutex_init(&review->lock, NULL);
	pthread_mutex_init(&review->contents_lock, NULL);
	return review;
}

void sv_review_free(struct sv_review *review)
{
	if (!review)
		return;
	json_decref(review->reached);
	json_decref(review->rollouts);
	json_decref(review->previewed);
	json_decref(review->unknown_kinds);
	json_decref(review->losses);
	json_decref(review->local_contents);
	json_decref(review->stopped_agents);
	pthread_mutex_destroy(&review->lock);
	pthread_mutex_destroy(&review->contents_lock);
	free(review);
}

const json_t *sv_review_proposed_peek(const struct sv_review *review, struct sv_ref ref)
{
	sv_auto_error ignored = {0};
	return sv_cache_get_peek(review->scan->access.cache, ref, &ignored);
}

const json_t *sv_review_earlier_peek(const struct sv_review *review, struct sv_ref ref)
{
	sv_auto_error ignored = {0}; /* it was read once already, to lay the proposal over it */
	const struct sv_scan *baseline = review->baseline;
	if (baseline && sv_cache_overlays(baseline->access.cache, ref))
		return sv_cache_get_peek(baseline->access.cache, ref, &ignored);
	return sv_cache_get_live_peek(review->scan->access.cache, ref, &ignored);
}

bool sv_review_has_proposal(const struct sv_review *review)
{
	return review->baseline || sv_sides_have_objects(&review->scan->options);
}

bool sv_review_covers_intent(const struct sv_cluster_review *cluster,
			     const struct sv_intent *intent)
{
	return intent->summary->selected &&
	       (intent->touched || !sv_review_has_proposal(cluster->review));
}

bool sv_review_covers_step(const struct sv_cluster_review *cluster, const struct sv_step *step)
{
	if (step->action == SV_NO_ACTION || !sv_step_is_listed(step, cluster->baseline))
		return false;
	return cluster->baseline ? step->intent->summary->selected
				 : sv_review_covers_intent(cluster, step->intent);
}
