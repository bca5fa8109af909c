/* One cluster, planned with the proposal and without it. */
#include "commands/diff/preview.h"
#include "commands/diff/proposed/touch.h"

static const struct sv_cluster *earlier_peek(const struct sv_plans *plans)
{
	const struct sv_cluster *cluster = plans->diff.job->cluster;
	const struct sv_scan *before = plans->before.scan;
	return before ? sv_fleet_cluster_peek(before->fleet, cluster->type, cluster->namespace,
					      cluster->name)
		      : NULL;
}

static void find_intents(struct sv_cluster_plan *side, const struct sv_cluster *cluster)
{
	side->plan.intents =
		sv_intents_find(side->scan->fleet, sv_scan_matcher_peek(side->scan), cluster);
}

struct sv_plans sv_plans_begin(struct sv_job *job, struct sv_preview *preview)
{
	struct sv_plans plans = {{job, preview}, {.scan = job->scan}, {.scan = preview->baseline}};
	find_intents(&plans.after, job->cluster);
	if (earlier_peek(&plans))
		find_intents(&plans.before, earlier_peek(&plans));
	sv_touch_mark(&preview->changes, (struct sv_side){job->scan, &plans.after.plan.intents},
		      (struct sv_side){preview->baseline, &plans.before.plan.intents});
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

void sv_plans_make(struct sv_plans *plans)
{
	struct sv_diff_job *diff = &plans->diff;
	diff->deployed = sv_deployed_new(false);
	stand_in_for_new_cluster(diff);
	sv_cluster_plan_make(&plans->after, diff);
	if (earlier_peek(plans))
		sv_cluster_plan_make(&plans->before, diff);
	if (diff->preview->nested)
		sv_nested_collect(diff->preview->nested, &diff->preview->changes,
				  &plans->after.plan, sv_plans_baseline_peek(plans), diff->job);
}

void sv_plans_clear(struct sv_plans *plans)
{
	sv_deployed_free(plans->diff.deployed);
	free(plans->diff.deniers);
	sv_cluster_plan_clear(&plans->before);
	sv_cluster_plan_clear(&plans->after);
}
