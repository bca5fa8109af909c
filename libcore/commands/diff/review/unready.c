#include "commands/diff/review/unready.h"

#include "commands/diff/proposed/touch.h"
#include "commands/diff/review/reach.h"
#include "doc/selector.h"

static bool is_shut_out(const struct sv_intent *intent)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (intent->parts[feature] && !intent->parts[feature]->api)
			return true;
	return false;
}

void sv_review_readiness(const struct sv_cluster_review *cluster)
{
	struct sv_review *review = cluster->review;
	const struct sv_cluster *own = cluster->job->cluster;
	for (size_t i = 0; own->object && i < cluster->plan->intents.count; i++) {
		const struct sv_intent *intent = &cluster->plan->intents.all[i];
		const char *profile = intent->summary->profile->id;
		if (!intent->touched || !intent->summary->selected || intent->aim != SV_AIM_DEPLOY)
			continue;
		if (own->ready) {
			pthread_mutex_lock(&review->lock);
			json_object_set_new(review->previewed, profile, json_true());
			pthread_mutex_unlock(&review->lock);
		} else if (is_shut_out(intent)) {
			/* There is no item to say it. */
			sv_findings_note(cluster->job->findings, sv_place_summary(intent->summary),
					 "held back: the cluster is not ready; %s is deployed "
					 "there once it is",
					 profile);
		}
	}
}

static const json_t *earlier_peek(const struct sv_review *review, const json_t *object)
{
	struct sv_ref ref = sv_ref_of(object);
	return sv_proposed_peek(review->changes, ref) ? sv_review_earlier_peek(review, ref)
						      : object;
}

static bool selects(const json_t *profile, const json_t *cluster)
{
	sv_auto_error ignored = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_from_json(sv_at(profile, "spec", "clusterSelector"), &ignored);
	return cluster && selector && !sv_selector_is_empty(selector) &&
	       sv_selector_matches(selector, sv_at(cluster, "metadata", "labels"));
}

/* A profile that names the cluster, or has a summary there and keeps it, is in its plan. */
static bool awaits(struct sv_scan *scan, const struct sv_cluster *cluster,
		   const struct sv_intent *intent)
{
	const struct sv_profile *profile = intent->summary->profile;
	return intent->touched && profile->selected && profile->object && !profile->deleting &&
	       (intent->aim == SV_AIM_DEPLOY) == !intent->present &&
	       !sv_matcher_matches(sv_scan_matcher_peek(scan), profile, cluster);
}

/* Whether no ready cluster shows what the profile will do there. */
static bool is_unseen(const struct sv_review *review, const struct sv_summary *summary)
{
	const json_t *profile = summary->profile->object, *cluster = summary->cluster->object;
	return selects(profile, cluster) !=
		       selects(earlier_peek(review, profile), earlier_peek(review, cluster)) ||
	       !sv_at(review->previewed, summary->profile->id);
}

static void publish(const struct sv_intent *intent, bool as_gap, struct sv_findings *findings)
{
	struct sv_place place = sv_place_summary(intent->summary);
	const char *change = intent->present ? "stops matching it" : "is deployed there";
	if (as_gap)
		sv_findings_gap_format(
			findings, place, SV_UNREACHABLE,
			"the cluster is not ready; %s %s once it is, and that cannot "
			"be previewed",
			place.profile, change);
	else
		sv_findings_note(findings, place,
				 "held back: the cluster is not ready; %s %s once it is",
				 place.profile, change);
}

/* They point to `stand_in`, which becomes the scan's cluster as it will be when it is ready. */
static struct sv_intents intents_once_ready(struct sv_scan *scan, const struct sv_cluster *cluster,
					    struct sv_cluster *stand_in)
{
	const struct sv_cluster *own =
		scan ? sv_fleet_cluster_peek(scan->fleet, cluster->type, cluster->namespace,
					     cluster->name)
		     : NULL;
	if (!own)
		return (struct sv_intents){0};
	*stand_in = *own;
	stand_in->ready = true;
	return sv_intents_find(scan->fleet, sv_scan_matcher_peek(scan), stand_in);
}

static void weigh_cluster(struct sv_review *review, const struct sv_cluster *cluster, bool alone,
			  struct sv_findings *findings)
{
	struct sv_cluster stand_ins[2];
	sv_auto(sv_intents_clear) struct sv_intents after =
		intents_once_ready(review->scan, cluster, &stand_ins[0]);
	sv_auto(sv_intents_clear) struct sv_intents before =
		intents_once_ready(review->baseline, cluster, &stand_ins[1]);
	sv_touch_mark(review->changes, (struct sv_side){review->scan, &after},
		      (struct sv_side){review->baseline, &before});
	for (size_t i = 0; i < after.count; i++) {
		const struct sv_intent *intent = &after.all[i];
		if (!awaits(review->scan, cluster, intent))
			continue;
		bool unseen = is_unseen(review, intent->summary);
		publish(intent, alone && unseen, findings);
		if (unseen || !alone)
			sv_review_add_reached(review, cluster);
	}
}

void sv_review_unready(struct sv_review *review, struct sv_findings *findings)
{
	const struct sv_fleet *fleet = review->scan->fleet;
	bool alone = !json_object_size(review->reached);
	for (size_t i = 0; sv_review_has_proposal(review) && i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (cluster->selected && cluster->object && !cluster->ready && !cluster->deleting)
			weigh_cluster(review, cluster, alone, findings);
	}
}
