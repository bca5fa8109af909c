#include "commands/diff/review/hand_edits.h"

#include "base/text.h"
#include "commands/drift/facts.h"
#include "desired/desired.h"
#include "desired/footprint.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"
#include "judge/drift/chart_pass.h"
#include "judge/gate/overwrite.h"
#include "judge/gate/redeploy.h"

/* One feature as it was deployed, as `drift` would look at it. */
struct deployed_feature {
	struct sv_part part;
	struct sv_drift_case facts;
};

struct search {
	const struct sv_cluster_review *cluster;
	struct sv_drift_agent agent;
	struct sv_map features; /* of struct deployed_feature, by profile and feature */
	struct sv_map stored;   /* of the wanted objects that Helm stored, by their address */
	json_t *redeploys;      /* by profile and feature */
};

static void deployed_feature_free(void *value)
{
	struct deployed_feature *feature = value;
	sv_drift_case_clear(&feature->facts);
	free(feature);
}

static void search_clear(struct search *search)
{
	sv_drift_agent_clear(&search->agent);
	sv_map_clear(&search->features, deployed_feature_free);
	sv_map_clear(&search->stored, NULL);
	json_decref(search->redeploys);
}

static char *feature_key(const struct sv_step *step)
{
	return sv_format("%s %d", step->intent->summary->profile->id, step->feature);
}

static const json_t *earlier_spec_peek(const struct sv_plan *baseline,
				       const struct sv_intent *intent)
{
	const struct sv_intent *twin =
		baseline ? sv_intents_twin_peek(&baseline->intents, intent) : NULL;
	return twin ? twin->summary->spec : intent->present->spec;
}

/* Any new revision of a Flux source deploys all that reads it, whichever files differ. */
static bool is_revised(const struct sv_review *review, const struct sv_summary *summary,
		       struct sv_ref ref)
{
	struct sv_renderer *renderer = review->scan->renderer;
	return review->baseline && review->changes->sides.proposes_checkouts &&
	       sv_flux_kind_peek(ref.kind) && sv_renderer_has_checkout(renderer, ref) &&
	       sv_checkouts_differ(renderer, review->baseline->renderer, summary);
}

static bool reads_changed_source(const struct sv_review *review, const struct sv_step *step)
{
	const struct sv_summary *summary = step->intent->summary;
	json_auto_t *sources = sv_summary_sources(review->scan->renderer, summary, step->feature);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(source);
		if (is_revised(review, summary, ref) ||
		    (sv_proposed_peek(review->changes, ref) &&
		     sv_source_rehashes(sv_review_earlier_peek(review, ref),
					sv_review_proposed_peek(review, ref), summary->spec)))
			return true;
	}
	return false;
}

static bool redeploys_feature(struct search *search, const struct sv_step *step)
{
	const struct sv_intent *intent = step->intent;
	if (step->let_loose)
		return true;
	sv_auto_free char *key = feature_key(step);
	if (!sv_at(search->redeploys, key))
		json_object_set_new(
			search->redeploys, key,
			json_boolean(!intent->present ||
				     sv_intent_rehashes(
					     intent,
					     earlier_spec_peek(search->cluster->baseline, intent),
					     step->feature) ||
				     reads_changed_source(search->cluster->review, step)));
	return sv_true_at(search->redeploys, key);
}

/* A chart's values are hashed as rendered, so a cluster's new label may upgrade it too. */
static bool has_new_values(const struct sv_cluster_review *cluster, const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	const struct sv_step *whole =
		sv_plan_step_peek(cluster->plan, step->intent, SV_FEATURE_HELM,
				  sv_release_ref(release->namespace, release->name), false);
	return whole && sv_review_covers_step(cluster, whole) &&
	       (cluster->baseline || release->action == SV_RELEASE_UPDATE);
}

static bool is_deployed_again(struct search *search, const struct sv_step *step)
{
	const struct sv_intent *intent = step->intent;
	if (!sv_review_covers_intent(search->cluster, intent) || step->awaits ||
	    (step->action != SV_WOULD_CREATE && step->action != SV_WOULD_UPDATE) ||
	    !sv_intent_can_redeploy(intent, step->feature))
		return false;
	if (!step->release)
		return redeploys_feature(search, step);
	struct sv_chart_pass pass = {intent->summary->cluster->install,
				     intent->parts[step->feature]->desired};
	/* The objects of a release that was uninstalled come back with it, in one note. */
	bool written = step->release->action == SV_RELEASE_INSTALL
			       ? step->whole_release
			       : sv_release_fate(&pass, step->release).upgraded >= SV_LIKELY;
	return written &&
	       (redeploys_feature(search, step) || has_new_values(search->cluster, step));
}

/* The step that knows best what was deployed: without the proposal, and of whoever has it now. */
static const struct sv_step *holder_peek(const struct sv_plan *baseline, const struct sv_step *step)
{
	if (!baseline)
		return step->intent->present ? step : NULL;
	const struct sv_step *holder =
		sv_plan_namesakes_peek(baseline, sv_step_ref(step), step->local);
	while (holder && (holder->removes || !holder->intent->present ||
			  holder->action == SV_WOULD_CONFLICT || holder->action == SV_NO_VERDICT))
		holder = holder->next_namesake;
	return holder;
}

static void index_stored(struct sv_map *index, const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_list *stored = &desired->releases[i]->stored_objects;
		for (size_t j = 0; j < stored->count; j++) {
			sv_auto_free char *key =
				sv_format("%p", (const void *)stored->all[j].object);
			sv_map_put(index, key, &stored->all[j]);
		}
	}
}

static struct sv_drift_case *facts_peek(struct search *search, const struct sv_step *holder)
{
	sv_auto_free char *key = feature_key(holder);
	struct deployed_feature *feature = sv_map_get_peek(&search->features, key);
	if (feature)
		return &feature->facts;
	struct sv_job *job = search->cluster->job;
	const struct sv_summary *present = holder->intent->present;
	feature = sv_alloc(1, sizeof(*feature));
	feature->part = *holder->intent->parts[holder->feature];
	/* Agents' reports are filed under the summaries of the job's own fleet. */
	const struct sv_summary *own =
		sv_fleet_summary_peek(job->scan->fleet, job->cluster->namespace, present->name);
	feature->part.summary = own ? own : present;
	feature->facts = sv_drift_case_read(job, &feature->part);
	sv_map_put(&search->features, key, feature);
	index_stored(&search->stored, feature->part.desired);
	return &feature->facts;
}

/* Of a chart, that is what Helm stored. NULL for an object that is new in it. */
static const struct sv_wanted *deployed_peek(const struct search *search,
					     const struct sv_step *holder)
{
	if (!holder->release || holder->release->pulled || holder->wanted->crd_rule)
		return holder->wanted;
	sv_auto_free char *key = sv_format("%p", (const void *)holder->stored);
	return sv_map_get_peek(&search->stored, key);
}

static const json_t *stopped_agents_peek(struct sv_review *review)
{
	pthread_mutex_lock(&review->lock);
	if (!review->stopped_agents)
		review->stopped_agents = sv_stopped_agents_in_management(
			review->scan->fleet, review->scan->access.cache);
	pthread_mutex_unlock(&review->lock);
	return review->stopped_agents;
}

/* A pause holds back the proposal for just as long as the repair. */
static bool is_repaired_anyway(struct search *search, struct sv_drift_case *facts,
			       struct sv_ref ref, const struct sv_pair *pair,
			       const struct sv_drift_verdict *verdict)
{
	if (!sv_drift_is_repairable(verdict->verdict) ||
	    !sv_summary_detects_drift(facts->part->summary))
		return false;
	struct sv_job *job = search->cluster->job;
	sv_job_agent_reports_peek(job);
	search->agent.stopped_in_management = stopped_agents_peek(search->cluster->review);
	sv_auto(sv_drift_case_clear) struct sv_drift_case watched =
		sv_drift_case_read(job, facts->part);
	sv_drift_case_read_obstacles(&watched, &search->agent);
	json_auto_t *repair = sv_drift_repair(&watched, ref, pair, verdict);
	return sv_one_of(sv_text_at(repair, "reason"), "WillRepair", "Paused");
}

static void publish(const struct search *search, const struct sv_step *step, struct sv_ref shown,
		    const char *edits)
{
	struct sv_job *job = search->cluster->job;
	if (!sv_selects_object(job->scan->selection, sv_step_ref(step)))
		return;
	struct sv_place place = sv_place_object(step->intent->summary, step->feature, shown);
	place.local = step->local;
	sv_auto_free char *object = sv_ref_describe(shown);
	sv_auto_free char *name =
		sv_format("%s%s", object, step->local ? " in the management cluster" : "");
	if (edits)
		sv_findings_topic_note(job->findings, place, SV_TOPIC_HAND_EDIT,
				       "%s overwrites hand edits of %s: %s", place.profile, name,
				       edits);
	else
		sv_findings_topic_note(job->findings, place, SV_TOPIC_HAND_EDIT,
				       "%s brings back %s, which was deleted by hand",
				       place.profile, name);
}

static bool weigh_release(struct search *search, const struct sv_step *step,
			  const struct sv_step *holder)
{
	struct sv_drift_case *facts = facts_peek(search, holder);
	struct sv_ref ref = sv_step_ref(step);
	sv_auto_verdict verdict = sv_drift_judge_release(facts, holder->release);
	if (!sv_drift_is_repairable(verdict.verdict) || holder->release->values_skipped ||
	    is_repaired_anyway(search, facts, ref, NULL, &verdict))
		return false;
	publish(search, step, ref,
		verdict.verdict == SV_MISSING ? NULL : "an upgrade or rollback outside Sveltos");
	return true;
}

static bool weigh_object(struct search *search, const struct sv_step *step,
			 const struct sv_step *holder)
{
	struct sv_drift_case *facts = facts_peek(search, holder);
	struct sv_ref ref = sv_step_ref(holder);
	struct sv_pair pair = {
		deployed_peek(search, holder),
		{ref, .live = step->live, .error.code = step->live ? SV_OK : SV_NOT_FOUND}};
	if (!pair.wanted || !step->after)
		return false;
	sv_auto_verdict verdict = sv_drift_judge_object(facts, &pair);
	bool deleted =
		!step->live && (verdict.verdict == SV_MISSING || verdict.verdict == SV_EXCLUDED);
	if (!deleted && !verdict.comparison.count)
		return false;
	bool repaired = is_repaired_anyway(search, facts, ref, &pair, &verdict);
	if (deleted ? repaired : !sv_overwrite_sift(&verdict, step->live, step->after, repaired))
		return false;
	sv_auto_mask mask = {0};
	sv_mask_add_wanted(&mask, facts->part->desired, pair.wanted);
	sv_auto_free char *edits =
		deleted ? NULL : sv_overwrite_describe(&verdict, step->live, &mask);
	publish(search, step, deleted ? sv_mask_ref(&mask, ref) : ref, edits);
	return true;
}

bool sv_review_hand_edits(const struct sv_cluster_review *cluster)
{
	if (!sv_review_has_proposal(cluster->review))
		return false;
	sv_auto(search_clear) struct search search = {
		cluster, {cluster->job}, .redeploys = json_object()};
	bool found = false;
	for (size_t i = 0; i < cluster->plan->count; i++) {
		const struct sv_step *step = cluster->plan->steps[i];
		const struct sv_step *holder = is_deployed_again(&search, step)
						       ? holder_peek(cluster->baseline, step)
						       : NULL;
		if (holder)
			found |= (step->whole_release ? weigh_release : weigh_object)(&search, step,
										      holder);
	}
	return found;
}
