/* One cluster, planned with the proposal and without it. */
#include "commands/diff/preview.h"
#include "commands/diff/proposed/touch.h"
#include "judge/gate/lifts.h"

static const struct sv_cluster *earlier_peek(const struct sv_plans *plans)
{
	const struct sv_cluster *cluster = plans->diff.job->cluster;
	const struct sv_scan *before = plans->before.scan;
	return before ? sv_fleet_cluster_peek(before->fleet, cluster->type, cluster->namespace,
					      cluster->name)
		      : NULL;
}

static void begin(struct sv_plans *plans)
{
	struct sv_job *job = plans->diff.job;
	struct sv_preview *preview = plans->diff.preview;
	plans->after = (struct sv_cluster_plan){.scan = job->scan};
	plans->before = (struct sv_cluster_plan){.scan = preview->baseline};
	plans->after.plan.intents = sv_intents_in(job->scan, job->cluster, NULL);
	plans->before.plan.intents = sv_intents_in(preview->baseline, job->cluster, NULL);
	sv_touch_mark(&preview->changes, (struct sv_side){job->scan, &plans->after.plan.intents},
		      (struct sv_side){preview->baseline, &plans->before.plan.intents});
	if (preview->baseline)
		sv_lifts_expect(&plans->after.plan, &plans->before.plan);
}

struct sv_plans sv_plans_begin(struct sv_job *job, struct sv_preview *preview)
{
	struct sv_plans plans = {{job, preview}};
	begin(&plans);
	return plans;
}

const struct sv_plan *sv_plans_baseline_peek(const struct sv_plans *plans)
{
	return plans->before.scan ? &plans->before.plan : NULL;
}

/* Nothing of Sveltos' can be on a cluster that is yet to be registered. */
static void stand_in_for_new_cluster(const struct sv_diff_job *diff)
{
	struct sv_job *job = diff->job;
	const struct sv_proposed *proposed =
		sv_proposed_peek(&diff->preview->changes, sv_ref_of(job->cluster->object));
	if (proposed && proposed->created && sv_client_assume_empty(job->client))
		sv_findings_note(job->findings, sv_place_cluster(job->cluster),
				 "the cluster is new and there is no way in yet, so it is taken to "
				 "be empty");
}

/* Whether the same profiles deploy on both sides, at the same tiers. */
static bool keeps_ranks(const struct sv_plans *plans)
{
	const struct sv_intents *after = &plans->after.plan.intents;
	const struct sv_intents *before = &plans->before.plan.intents;
	for (size_t i = 0; after->count == before->count && i < after->count; i++) {
		const struct sv_intent *intent = &after->all[i], *twin = &before->all[i];
		if (!sv_equal(intent->summary->profile->id, twin->summary->profile->id) ||
		    intent->aim != twin->aim ||
		    sv_summary_tier(intent->summary) != sv_summary_tier(twin->summary) ||
		    sv_intent_is_dry_run(intent) != sv_intent_is_dry_run(twin))
			return false;
	}
	return after->count == before->count;
}

/*
 * Most changes only update what their profiles already hold, which is nothing to the others. Those
 * are then left out, as -p would, and that spares rendering every chart of the cluster twice.
 */
static bool read_touched_alone(struct sv_plans *plans)
{
	const struct sv_selection *selection = plans->diff.job->scan->selection;
	if (!earlier_peek(plans) || selection->objects.count || selection->namespace ||
	    !keeps_ranks(plans))
		return false;
	for (size_t i = 0; i < plans->after.plan.intents.count; i++) {
		struct sv_intent *intent = &plans->after.plan.intents.all[i];
		intent->summary->selected &= intent->touched;
		plans->before.plan.intents.all[i].summary->selected &= intent->touched;
	}
	sv_cluster_plan_read(&plans->after, &plans->diff);
	if (!sv_plan_is_contested(&plans->after.plan))
		return true;
	sv_cluster_plan_clear(&plans->before);
	sv_cluster_plan_clear(&plans->after);
	begin(plans);
	return false;
}

void sv_plans_make(struct sv_plans *plans)
{
	struct sv_diff_job *diff = &plans->diff;
	diff->deployed = sv_deployed_new(false);
	stand_in_for_new_cluster(diff);
	if (!read_touched_alone(plans))
		sv_cluster_plan_read(&plans->after, diff);
	sv_cluster_plan_judge(&plans->after, diff);
	if (earlier_peek(plans)) {
		sv_cluster_plan_read(&plans->before, diff);
		sv_cluster_plan_judge(&plans->before, diff);
		sv_lifts_settle(&plans->after.plan, &plans->before.plan);
	}
	if (sv_preview_proposes(diff->preview))
		sv_nested_collect(diff->preview->nested, &diff->preview->changes,
				  &plans->after.plan, sv_plans_baseline_peek(plans), diff->job);
}

void sv_plans_clear(struct sv_plans *plans)
{
	sv_deployed_free(plans->diff.deployed);
	free(plans->diff.deniers);
	json_decref(plans->diff.schemas);
	sv_cluster_plan_clear(&plans->before);
	sv_cluster_plan_clear(&plans->after);
}
