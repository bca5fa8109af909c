#include "commands/diff/unready.h"

#include "base/text.h"
#include "commands/diff/breakage.h"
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

/* What a profile does on a cluster, as far as one cluster can stand for another. */
enum course {
	COURSE_DEPLOYS,
	COURSE_STARTS,
	COURSE_STOPS,
};

static char *course_key(const struct sv_intent *intent, enum course course)
{
	return sv_format("%d %s", course, intent->summary->profile->id);
}

static void add_previewed(struct sv_review *review, const struct sv_intent *intent,
			  enum course course)
{
	sv_auto_free char *key = course_key(intent, course);
	pthread_mutex_lock(&review->lock);
	json_object_set_new(review->previewed, key, json_true());
	pthread_mutex_unlock(&review->lock);
}

static void take_preview(struct sv_review *review, const struct sv_intent *intent)
{
	bool deploys = intent->aim == SV_AIM_DEPLOY;
	if (intent->aim == SV_AIM_NONE || intent->local_only)
		return;
	add_previewed(review, intent, deploys ? COURSE_DEPLOYS : COURSE_STOPS);
	if (deploys && !intent->present)
		add_previewed(review, intent, COURSE_STARTS);
}

void sv_review_readiness(const struct sv_cluster_review *cluster)
{
	struct sv_review *review = cluster->review;
	const struct sv_cluster *own = cluster->job->cluster;
	for (size_t i = 0; own->object && i < cluster->plan->intents.count; i++) {
		const struct sv_intent *intent = &cluster->plan->intents.all[i];
		const char *profile = intent->summary->profile->id;
		if (!intent->touched || !intent->summary->selected)
			continue;
		if (own->ready) {
			take_preview(review, intent);
		} else if (intent->aim == SV_AIM_DEPLOY && is_shut_out(intent)) {
			/* There is no item to say it. */
			sv_findings_topic_note(
				cluster->job->findings, sv_place_summary(intent->summary),
				SV_TOPIC_HOLD,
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

static enum course course_of(const struct sv_review *review, const struct sv_intent *intent)
{
	if (intent->present)
		return COURSE_STOPS;
	const struct sv_summary *summary = intent->summary;
	const json_t *profile = summary->profile->object, *cluster = summary->cluster->object;
	bool newly = selects(profile, cluster) &&
		     !selects(earlier_peek(review, profile), earlier_peek(review, cluster));
	return newly ? COURSE_STARTS : COURSE_DEPLOYS;
}

/* Whether no ready cluster shows what the profile will do there. */
static bool is_unseen(const struct sv_review *review, const struct sv_intent *intent)
{
	sv_auto_free char *key = course_key(intent, course_of(review, intent));
	return !sv_at(review->previewed, key);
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
		sv_findings_topic_note(findings, place, SV_TOPIC_HOLD,
				       "held back: the cluster is not ready; %s %s once it is",
				       place.profile, change);
}

/* Renders without the cluster, and reports what the proposal breaks. */
static bool publish_errors(struct sv_plan *plan, const struct sv_intent *intent,
			   struct sv_diff_job *diff)
{
	bool broken = false;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (intent->aim == SV_AIM_DEPLOY &&
		    sv_spec_entries_peek(intent->summary->spec, feature))
			broken |= sv_breakage_publish(
				plan, intent, &(struct sv_part){intent->summary, feature}, diff);
	return broken;
}

static bool stops_anyway(const struct sv_intents *before, const struct sv_intent *intent)
{
	const struct sv_intent *twin = sv_intents_twin_peek(before, intent);
	return intent->present && twin && twin->aim == intent->aim;
}

struct weighing {
	struct sv_preview *preview;
	bool changes_others; /* the proposal has reached some cluster already */
};

static void weigh_cluster(struct sv_job *job)
{
	const struct weighing *weighing = job->context;
	struct sv_review *review = weighing->preview->review;
	struct sv_diff_job diff = {job, weighing->preview};
	struct sv_cluster stand_ins[2];
	sv_auto(sv_plan_clear) struct sv_plan after = {
		sv_intents_in(review->scan, job->cluster, &stand_ins[0])};
	sv_auto(sv_intents_clear) struct sv_intents before =
		sv_intents_in(review->baseline, job->cluster, &stand_ins[1]);
	sv_touch_mark(review->changes, (struct sv_side){review->scan, &after.intents},
		      (struct sv_side){review->baseline, &before});
	for (size_t i = 0; i < after.intents.count; i++) {
		const struct sv_intent *intent = &after.intents.all[i];
		if (!awaits(review->scan, job->cluster, intent) || stops_anyway(&before, intent))
			continue;
		/* LeavePolicies changes no object, so there is nothing to see. */
		bool unseen = intent->aim != SV_AIM_LEAVE && is_unseen(review, intent);
		bool broken = unseen && publish_errors(&after, intent, &diff);
		publish(intent, unseen && !broken, job->findings);
		if (unseen || weighing->changes_others)
			sv_review_add_reached(review, job->cluster);
	}
}

void sv_review_unready(struct sv_preview *preview, struct sv_findings *findings)
{
	struct sv_review *review = preview->review;
	const struct sv_fleet *fleet = review->scan->fleet;
	struct weighing weighing = {preview, json_object_size(review->reached) > 0};
	struct sv_tasks tasks = {0};
	for (size_t i = 0; sv_review_has_proposal(review) && i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (cluster->selected && cluster->object && !cluster->ready && !cluster->deleting)
			sv_tasks_add(&tasks, cluster, NULL);
	}
	sv_scan_each(review->scan, tasks, (struct sv_work){weigh_cluster, &weighing, findings});
}
