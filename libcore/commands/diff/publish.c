/* From one cluster's plan to items, gaps and notes. */
#include "base/text.h"
#include "commands/diff/breakage.h"
#include "commands/diff/masks.h"
#include "commands/diff/proposed/location.h"
#include "judge/diff/chart_notes.h"
#include "judge/diff/item.h"
#include "report/gaps.h"

static bool is_entered(const struct sv_step *step)
{
	const struct sv_part *part = step->intent->parts[step->feature];
	return step->local || !part || part->api;
}

/* The cause may name an object whose name a Secret shaped. */
static void publish_gap(struct sv_step_masks *masks, const struct sv_step *step)
{
	const struct sv_summary *summary = step->intent->summary;
	sv_auto_error gap = {0};
	sv_error_copy(&gap, &step->gap);
	if (step->wanted && !step->live && step->wanted->origin->secret) {
		sv_auto_mask mask = {0};
		sv_mask_add_wanted(&mask, step->intent->parts[step->feature]->desired,
				   step->wanted);
		struct sv_ref ref = sv_step_ref(step), shown = sv_mask_ref(&mask, ref);
		if (!sv_equal(shown.name, ref.name) || !sv_equal(shown.namespace, ref.namespace))
			sv_error_set(&gap, gap.code,
				     "cannot read or try a %s whose name may come from a Secret; "
				     "--show-secrets shows why",
				     shown.kind);
	}
	sv_findings_read_gap(masks->diff->job->findings, summary,
			     sv_place_feature(summary, step->feature), is_entered(step), &gap);
}

/* An object may change though its release has no item; the upgrade does the rest anyway. */
static void note_unlisted_release(struct sv_step_masks *masks, const struct sv_plan *plan,
				  const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	if (!release || step->whole_release || !sv_step_changes(step))
		return;
	const struct sv_step *whole =
		sv_plan_step_peek(plan, step->intent, step->feature,
				  sv_release_ref(release->namespace, release->name), false);
	sv_auto_free char *key = sv_format("%p", (const void *)whole);
	if (!whole || whole->action != SV_NO_ACTION || sv_map_get_peek(&masks->noted, key))
		return;
	sv_map_put(&masks->noted, key, masks);
	json_auto_t *item = json_object();
	sv_chart_note_release(item, whole);
	sv_json_each(note, sv_at(item, "notes"))
		sv_findings_note(masks->diff->job->findings,
				 sv_place_summary(step->intent->summary), "release %s/%s: %s",
				 release->namespace, release->name, json_string_value(note));
}

static void note_excluded_edits(struct sv_job *job, const struct sv_step *step,
				const struct sv_step *twin)
{
	json_auto_t *edits = sv_step_excluded_edits(step, twin);
	if (!json_array_size(edits))
		return;
	const struct sv_summary *summary = step->intent->summary;
	sv_auto_free char *paths = sv_json_join(edits, ", ");
	sv_auto_free char *name = sv_ref_describe(sv_step_ref(step));
	sv_findings_note(job->findings, sv_place_summary(summary),
			 "the edit of %s in %s never arrives: once the object exists, the "
			 "driftExclusions of %s leave that out of every deploy",
			 paths, name, summary->profile->id);
}

/* The proposal changes the object, or lifts a hold that it had failed before, but is not why. */
static bool fails_anyway(const struct sv_step *step, const struct sv_plan *baseline)
{
	if (!baseline || (step->let_loose && !sv_intent_is_failing(step->intent)))
		return false;
	const struct sv_step *twin = sv_plan_step_peek(baseline, step->intent, step->feature,
						       sv_step_ref(step), step->local);
	return twin && step->action == SV_WOULD_FAIL && twin->action == SV_WOULD_FAIL &&
	       sv_equal(step->message, twin->message);
}

static void publish_old_failure(struct sv_job *job, const struct sv_step *step,
				const struct sv_finding *masked)
{
	sv_auto_free char *what = sv_ref_describe(masked->place.object);
	sv_findings_gap_format(job->findings,
			       sv_place_feature(step->intent->summary, step->feature), SV_REJECTED,
			       "%s fails without the proposal too: %s", what,
			       sv_text_at(masked->details, "message"));
}

static void publish_step(struct sv_step_masks *masks, const struct sv_plan *plan,
			 const struct sv_plan *baseline, const struct sv_step *step)
{
	struct sv_diff_job *diff = masks->diff;
	struct sv_job *job = diff->job;
	const struct sv_summary *summary = step->intent->summary;
	struct sv_ref ref = sv_step_ref(step);
	const struct sv_step *twin = sv_step_twin_peek(step, baseline);
	bool listed = sv_step_is_listed(step, baseline);
	bool proposed =
		listed && step->action != SV_NO_ACTION && (baseline || step->intent->touched);
	bool selected = sv_selects_object(job->scan->selection, ref);
	if (proposed)
		sv_change_count_add(selected ? &diff->preview->shown : &diff->preview->elsewhere,
				    &job->scan->options, step->action);
	if (!selected)
		return;
	if (step->gap.code && (!baseline || step->intent->touched))
		publish_gap(masks, step);
	if (step->intent->touched)
		note_excluded_edits(job, step, twin);
	if (!listed)
		return;
	note_unlisted_release(masks, plan, step);
	sv_auto_mask mask = sv_step_mask(masks, step, twin);
	struct sv_finding finding = sv_step_finding(step, twin, &job->scan->options, &mask);
	sv_locate_step(finding.details, &diff->preview->changes, job->scan->renderer, step);
	if (mask.guarded && (step->message || step->notes))
		sv_mask_register_keys(&mask, step->body, masks->names);
	sv_mask_names(masks->names, &finding, ref);
	if (step->action == SV_NO_ACTION && step->message) {
		sv_auto_free char *name = sv_ref_describe(ref);
		sv_findings_note(job->findings, sv_place_summary(summary), "%s of %s stays: %s",
				 name, summary->profile->id,
				 sv_text_at(finding.details, "message"));
	}
	sv_findings_count(job->findings, "objects", 1);
	bool old = fails_anyway(step, baseline);
	if (old)
		publish_old_failure(job, step, &finding);
	if (!old && (finding.verdict != SV_NO_ACTION || job->scan->options.all))
		sv_findings_add(job->findings, finding);
	else
		sv_finding_clear(&finding);
}

static void publish_part(struct sv_job *job, const struct sv_part *part)
{
	if (part->api)
		sv_job_examined(job);
	else
		sv_findings_part_gap(job->findings, part, &part->unreached);
	if (part->desired)
		sv_findings_render_notes(job->findings, part->desired);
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
	sv_findings_note(
		diff->job->findings, sv_place_summary(intent->present),
		"with no way in, this is Sveltos' own dry run, which misses hand edits, Local "
		"objects and a chart's objects");
	return true;
}

static void publish_intent(struct sv_diff_job *diff, struct sv_plan *plan,
			   const struct sv_intent *intent)
{
	struct sv_job *job = diff->job;
	if (intent->doubt.code)
		sv_findings_gap(job->findings, sv_place_summary(intent->summary), &intent->doubt);
	if (intent->news)
		sv_findings_note(job->findings, sv_place_summary(intent->summary), "%s",
				 intent->news);
	if (publish_stand_in(diff, intent))
		return;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (!intent->parts[feature])
			continue;
		publish_part(job, intent->parts[feature]);
		sv_breakage_publish(plan, intent, intent->parts[feature], diff);
	}
}

void sv_publish_intents(struct sv_plan *plan, struct sv_diff_job *diff)
{
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (intent->summary->selected && (!diff->preview->baseline || intent->touched))
			publish_intent(diff, plan, intent);
	}
}

void sv_publish_steps(const struct sv_cluster_plan *cluster_plan, const struct sv_plan *baseline,
		      struct sv_diff_job *diff)
{
	const struct sv_plan *plan = &cluster_plan->plan;
	sv_auto(sv_step_masks_clear) struct sv_step_masks masks = {
		cluster_plan->scan, diff,
		diff->job->scan->options.show_secrets ? NULL : sv_secrets_new()};
	for (size_t i = 0; i < plan->count; i++)
		if (plan->steps[i]->intent->summary->selected)
			publish_step(&masks, plan, baseline, plan->steps[i]);
}
