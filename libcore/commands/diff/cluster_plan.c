/* The reads and judgements that make one cluster's plan. */
#include "commands/diff/preview.h"
#include "judge/diff/moves.h"
#include "judge/diff/upgrade.h"

/* Other profiles matter where they want the same object, or bring what an object needs. */
static bool has_bearing(void *context, const struct sv_part *part, const struct sv_wanted *wanted)
{
	(void)part;
	struct sv_ref ref = sv_ref_of(wanted->object);
	return sv_plan_namesakes_peek(context, ref, wanted->local) || sv_is_crd(ref) ||
	       sv_object_is(wanted->object, "", "Namespace");
}

static struct sv_pairing pair_profiles(struct sv_cluster_plan *cluster_plan,
				       struct sv_diff_job *diff, bool selected)
{
	struct sv_plan *plan = &cluster_plan->plan;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (intent->aim == SV_AIM_DEPLOY && intent->summary->selected == selected)
			*SV_APPEND(summaries, count) = intent->summary;
	}
	struct sv_pairing_options options = {SV_HELM_RENDERED, selected ? NULL : has_bearing, plan,
					     .renderer = cluster_plan->scan->renderer};
	struct sv_pairing pairing = sv_job_pair(diff->job, summaries, count, options);
	struct sv_intent *intent = plan->intents.all;
	for (size_t i = 0; i < pairing.part_count; i++) {
		const struct sv_part *part = &pairing.parts[i];
		while (intent->summary != part->summary)
			intent++;
		intent->parts[part->feature] = part;
		sv_plan_add_part(plan, intent, part);
	}
	return pairing;
}

static void warn_of_chart_extras(struct sv_diff_job *diff, const struct sv_intent *intent)
{
	const struct sv_summary *summary = intent->summary;
	if (intent->aim == SV_AIM_DEPLOY && summary->selected &&
	    (intent->touched || !diff->preview->baseline) && !summary->cluster->pull &&
	    sv_spec_has_extras(summary->spec) &&
	    sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM) &&
	    !sv_compat_gives_charts_extras(summary->cluster))
		sv_findings_note(diff->job->findings, sv_place_summary(summary),
				 "%s: from Sveltos v1.12, extraLabels and extraAnnotations do not "
				 "reach a chart's "
				 "objects. Each deploy after the install sends those objects to "
				 "the management "
				 "cluster instead, where it fails or creates them; use patches",
				 summary->profile->id);
}

void sv_cluster_plan_read(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff)
{
	cluster_plan->pairings[0] = pair_profiles(cluster_plan, diff, true);
	sv_removals_add(cluster_plan, diff);
}

void sv_cluster_plan_judge(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff)
{
	if (sv_plan_is_contested(&cluster_plan->plan))
		cluster_plan->pairings[1] = pair_profiles(cluster_plan, diff, false);
	sv_plan_judge(&cluster_plan->plan);
	sv_upgrades_judge(&cluster_plan->plan);
	sv_dry_run(&cluster_plan->plan, diff);
	do
		sv_plan_settle(&cluster_plan->plan);
	while (sv_moves_settle(&cluster_plan->plan));
	if (cluster_plan->scan != diff->job->scan)
		return;
	sv_gates_check(&cluster_plan->plan, diff);
	for (size_t i = 0; i < cluster_plan->plan.intents.count; i++)
		warn_of_chart_extras(diff, &cluster_plan->plan.intents.all[i]);
}

void sv_cluster_plan_clear(struct sv_cluster_plan *cluster_plan)
{
	sv_removals_clear(cluster_plan);
	for (size_t i = 0; i < SV_COUNT(cluster_plan->pairings); i++)
		sv_pairing_clear(&cluster_plan->pairings[i]);
	sv_plan_clear(&cluster_plan->plan);
}
