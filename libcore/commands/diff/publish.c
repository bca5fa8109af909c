/* From one cluster's plan to items, gaps and notes. */
#include "base/text.h"
#include "commands/diff/masks.h"
#include "judge/diff/item.h"

void sv_publish_gap(struct sv_report *report, const struct sv_summary *summary,
		    enum sv_feature feature, const struct sv_error *err)
{
	sv_auto_free char *tenant = sv_summary_tenant(summary);
	bool shut_out = !tenant && (err->code == SV_UNAUTHORIZED ||
				    (err->code == SV_NO_ACCESS && !summary->cluster->namespaces));
	sv_report_gap(report,
		      shut_out || err->code == SV_UNREACHABLE ? sv_place_cluster(summary->cluster)
							      : sv_place_feature(summary, feature),
		      err);
}

void sv_publish_item(struct sv_job *job, json_t *item, struct sv_ref ref)
{
	bool selected = sv_selects_object(job->run->selection, ref);
	sv_report_count(job->report, "objects", selected);
	if (selected && (job->run->policy.all || !sv_equal(sv_text_at(item, "action"), "NoAction")))
		sv_report_add(job->report, item);
	else
		json_decref(item);
}

static void count_change(struct sv_change_count *count, const struct sv_policy *policy,
			 const struct sv_step *step)
{
	count->all++;
	count->failing += !policy->fail_on ||
			  sv_json_has_text(policy->fail_on, sv_action_name_peek(step->action));
}

static void publish_step(struct sv_step_masks *masks, const struct sv_plan *baseline,
			 const struct sv_step *step)
{
	struct sv_diff_job *diff = masks->diff;
	struct sv_job *job = diff->job;
	const struct sv_summary *summary = step->intent->summary;
	struct sv_ref ref = sv_step_ref(step);
	const struct sv_step *twin = baseline ? sv_plan_step_peek(baseline, summary->profile->id,
								  step->feature, ref, step->local)
					      : NULL;
	bool listed = step->action != SV_ACTION_OMITTED && !sv_step_is_unproposed(step, twin);
	bool proposed =
		listed && step->action != SV_ACTION_NONE && (baseline || step->intent->touched);
	bool selected = sv_selects_object(job->run->selection, ref);
	if (proposed)
		count_change(selected ? &diff->preview->shown : &diff->preview->elsewhere,
			     &job->run->policy, step);
	if (!selected)
		return;
	if (step->gap.code && (!baseline || step->intent->touched))
		sv_publish_gap(job->report, summary, step->feature, &step->gap);
	if (!listed)
		return;
	if (step->action == SV_ACTION_NONE && step->message) {
		sv_auto_free char *name = sv_ref_describe(ref);
		sv_report_note(job->report, sv_place_summary(summary), "%s of %s stays: %s", name,
			       summary->profile->id, step->message);
	}
	sv_auto_mask mask = sv_step_mask(masks, step, twin);
	json_t *item = sv_step_item(step, twin, &diff->preview->style, &mask);
	sv_mask_item_names(masks->names, item, ref);
	sv_publish_item(job, item, ref);
}

static void publish_part(struct sv_job *job, const struct sv_part *part)
{
	if (part->api)
		sv_job_examined(job);
	else
		sv_publish_gap(job->report, part->summary, part->feature, &part->unreached);
	if (!part->desired)
		return;
	for (size_t i = 0; i < part->desired->problem_count; i++)
		sv_report_gap(job->report, sv_place_feature(part->summary, part->feature),
			      &part->desired->problems[i].error);
	sv_json_each(warning, part->desired->warnings)
		sv_report_note(job->report, sv_place_feature(part->summary, part->feature),
			       "%s: %s", part->summary->profile->id, sv_json_text_peek(warning));
}

/* Sveltos' own report stands in where there is no way into a pull-mode cluster. */
static bool publish_stand_in(struct sv_diff_job *diff, const struct sv_intent *intent)
{
	bool shut_out = false;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		shut_out |= intent->parts[feature] &&
			    intent->parts[feature]->unreached.code == SV_NO_ACCESS;
	if (!shut_out || !diff->job->cluster->pull || !intent->present || intent->touched ||
	    !sv_intent_is_dry_run(intent) ||
	    !sv_reports_publish(diff->preview, diff->job, intent->present))
		return false;
	sv_report_note(
		diff->job->report, sv_place_summary(intent->present),
		"with no way in, this is Sveltos' own dry run, which misses hand edits, Local "
		"objects and a chart's objects");
	return true;
}

static void publish_intent(struct sv_diff_job *diff, const struct sv_intent *intent)
{
	struct sv_job *job = diff->job;
	if (intent->doubt.code)
		sv_report_gap(job->report, sv_place_summary(intent->summary), &intent->doubt);
	if (intent->news)
		sv_report_note(job->report, sv_place_summary(intent->summary), "%s", intent->news);
	if (publish_stand_in(diff, intent))
		return;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (intent->parts[feature])
			publish_part(job, intent->parts[feature]);
}

void sv_publish(const struct sv_cluster_plan *cluster_plan, const struct sv_plan *baseline,
		struct sv_diff_job *diff)
{
	const struct sv_plan *plan = &cluster_plan->plan;
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (intent->summary->selected && (!baseline || intent->touched))
			publish_intent(diff, intent);
	}
	sv_auto_step_masks masks = {cluster_plan->world, diff,
				    diff->job->run->show_secrets ? NULL : sv_secrets_new()};
	for (size_t i = 0; i < plan->count; i++)
		if (plan->steps[i]->intent->summary->selected)
			publish_step(&masks, baseline, plan->steps[i]);
}
