#include "commands/diff/diff.h"

#include "base/text.h"
#include "commands/diff/check_trials.h"
#include "commands/diff/consequences.h"
#include "commands/diff/errors/files.h"
#include "commands/diff/errors/unrendered.h"
#include "commands/diff/karmada/karmada.h"
#include "commands/diff/limits.h"
#include "commands/diff/proposed/choices.h"
#include "commands/diff/proposed/lay.h"
#include "commands/diff/proposed/requested.h"
#include "commands/diff/proposed/touch.h"
#include "scan/members.h"

/* Profiles that deploy profiles, which deploy profiles, and so on. */
#define MAX_NESTING 8

static bool has_news(const struct sv_plans *plans)
{
	const struct sv_intents *intents = &plans->after.plan.intents;
	bool selected = false;
	bool touched = false;
	for (size_t i = 0; i < intents->count; i++) {
		selected |= intents->all[i].summary->selected;
		touched |= intents->all[i].touched;
	}
	return selected && (touched || !plans->before.scan);
}

static void spare_unreadable(struct sv_plans *plans)
{
	struct sv_job *job = plans->diff.job;
	sv_auto_error ignored = {0}; /* the plan meets the same failure */
	struct sv_api *api = sv_job_api_peek(job, &ignored);
	if ((!api || !sv_api_kinds_peek(api, &ignored)) &&
	    sv_touch_spare((struct sv_side){job->scan, &plans->after.plan.intents},
			   (struct sv_side){plans->before.scan, &plans->before.plan.intents}) &&
	    !has_news(plans))
		sv_findings_note(job->findings, sv_place_cluster(job->cluster),
				 "the cluster cannot be read, but would get the same objects as "
				 "without the proposal");
}

static void preview_cluster(struct sv_job *job)
{
	sv_auto(sv_plans_clear) struct sv_plans plans = sv_plans_begin(job, job->context);
	if (plans.before.scan && has_news(&plans))
		spare_unreadable(&plans);
	if (!has_news(&plans))
		return;
	sv_plans_make(&plans);
	sv_publish_intents(&plans.after.plan, &plans.diff);
	sv_check_trials_run(&plans.after.plan, &plans.diff);
	sv_publish_steps(&plans.after, sv_plans_baseline_peek(&plans), &plans.diff);
	sv_consequences_of_plan(&plans.after, sv_plans_baseline_peek(&plans), &plans.diff);
}

static bool has_pull_clusters(const struct sv_fleet *fleet)
{
	for (size_t i = 0; i < fleet->cluster_count; i++)
		if (fleet->clusters[i]->involved && fleet->clusters[i]->pull)
			return true;
	return false;
}

/* Out of habit, -n may name the namespace of the files and not that of what they deploy. */
static bool check_elsewhere(const struct sv_preview *preview, struct sv_scan *scan,
			    struct sv_findings *findings, struct sv_error *err)
{
	const struct sv_selection *selection = scan->selection;
	size_t count = preview->elsewhere.all;
	const char *changes = count == 1 ? "change" : "changes";
	if (count && selection->objects.count)
		sv_findings_note(findings, SV_NO_PLACE,
				 "the proposal makes %zu %s to other objects", count, changes);
	if (!count || selection->objects.count)
		return true;
	sv_auto_free char *text =
		sv_format("the proposal makes %zu %s outside namespace %s; add -A to see all",
			  count, changes, selection->namespace);
	if (!preview->shown.all || (preview->elsewhere.failing && !preview->shown.failing))
		return sv_fail(err, SV_INVALID, "%s", text);
	sv_findings_note(findings, SV_NO_PLACE, "%s", text);
	return true;
}

static bool load_baseline(struct sv_preview *preview, const struct sv_scan *scan,
			  struct sv_error *err)
{
	preview->baseline = sv_unproposed_peek(preview->unproposed, &preview->changes, scan, err);
	return preview->baseline;
}

static bool lay_proposal(struct sv_preview *preview, struct sv_scan *scan,
			 struct sv_findings *findings, struct sv_error *err)
{
	struct sv_changes *changes = &preview->changes;
	sv_auto_edits edits = sv_edits_new();
	changes->lines = sv_file_lines_new();
	if (!sv_sides_read(&changes->sides, scan, findings, err) || !sv_scan_connect(scan, err) ||
	    !sv_edits_requested(&edits, changes, scan, err) ||
	    !sv_lay_edits(changes, &edits, scan, findings, err))
		return false;
	if (sv_options_have_files(&scan->options) && !changes->all.count &&
	    !changes->sides.proposes_checkouts)
		sv_findings_note(findings, SV_NO_PLACE, "the files propose nothing: they equal %s",
				 sv_edits_are_empty(&edits) ? "their base" : "what is applied");
	return sv_lay_unapplied(changes->unapplied, scan, err) &&
	       (!scan->options.only_proposed || load_baseline(preview, scan, err));
}

/* One look at every selected cluster, with the changes that are known so far. */
static bool run_round(struct sv_preview *preview, struct sv_scan *scan,
		      struct sv_findings *findings, struct sv_error *err)
{
	bool proposes = sv_preview_proposes(preview);
	if (!sv_scan_load(scan, proposes ? SV_EXTENT_CLUSTERS : SV_EXTENT_NEIGHBOURS, findings,
			  err) ||
	    (!proposes && !sv_scan_load_members(scan, scan->extent, findings, err)) ||
	    !sv_choices_lay(&preview->changes, scan, findings, err))
		return false;
	sv_errors_of_files(sv_preview_audit(preview, scan, findings));
	sv_consequences_of_files(preview, scan, findings);
	preview->deployed_locals = sv_deployed_new(true);
	sv_auto_error ignored = {0}; /* without its report, such a cluster is a gap anyway */
	if (has_pull_clusters(scan->fleet))
		sv_reports_read(preview, scan, &ignored);
	/* For -p alone, only the clusters that its status names were read in full. */
	bool by_status = scan->selection->profiles.count && !proposes;
	sv_scan_examine(scan, by_status ? SV_INVOLVED_CLUSTERS : SV_SELECTED_CLUSTERS,
			(struct sv_work){preview_cluster, preview, findings});
	return !proposes || sv_feeders_follow(preview, scan, findings, err);
}

static void forget_round(struct sv_preview *preview)
{
	json_decref(preview->reports);
	sv_review_free(preview->review);
	sv_deployed_free(preview->deployed_locals);
	*preview = (struct sv_preview){preview->changes, preview->baseline, preview->nested,
				       preview->unproposed};
}

/* What a round deploys to the management cluster joins the proposal, and the next starts over. */
static bool run_rounds(struct sv_preview *preview, struct sv_scan *scan,
		       struct sv_findings *findings, struct sv_error *err)
{
	for (int depth = 0;; depth++) {
		sv_auto_findings round = {0};
		if (!run_round(preview, scan, &round, err))
			return false;
		json_auto_t *news = preview->nested ? sv_nested_news(preview->nested, scan) : NULL;
		if (news && depth == MAX_NESTING)
			sv_findings_gap_format(&round, SV_MANAGEMENT, SV_UNSUPPORTED,
					       "profiles deploy profiles or sources more than %d "
					       "deep, or in a circle; the rest is not followed",
					       MAX_NESTING);
		if (!news || depth == MAX_NESTING) {
			sv_findings_merge(findings, &round);
			return true;
		}
		forget_round(preview);
		sv_scan_unload(scan);
		if (!sv_nested_lay(preview->nested, news, &preview->changes, scan, findings, err))
			return false;
	}
}

static bool predict(struct sv_preview *preview, struct sv_scan *scan, struct sv_findings *findings,
		    struct sv_error *err)
{
	/* -c and -p may name what only a later round brings. */
	if ((sv_preview_proposes(preview) && !lay_proposal(preview, scan, findings, err)) ||
	    !run_rounds(preview, scan, findings, err) ||
	    !sv_scan_load_members(scan, scan->extent, findings, err))
		return false;
	if (scan->has_members)
		sv_karmada_preview(preview->review, &preview->shown, &preview->elsewhere, findings);
	if (scan->access.snapshot)
		sv_findings_note(findings, SV_NO_PLACE,
				 "a snapshot allows no dry runs, so changes are predicted locally");
	sv_consequences_of_all(preview, findings);
	sv_errors_of_unrendered(sv_preview_audit(preview, scan, findings));
	sv_touch_check_checkouts(&preview->changes, scan, findings);
	sv_changes_note_unused(&preview->changes, findings);
	return check_elsewhere(preview, scan, findings, err);
}

static bool check_options(const struct sv_options *options, struct sv_error *err)
{
	bool proposes = sv_sides_have_objects(options);
	bool has_sources = json_array_size(options->source);
	if (json_array_size(options->base) && options->base_ref)
		return sv_fail(err, SV_INVALID, "give either --base or --base-ref");
	if (options->labels && !options->new_cluster)
		return sv_fail(err, SV_INVALID,
			       "--labels needs --new-cluster; to select clusters by label, use -l");
	if (options->reported && (proposes || options->only_proposed))
		return sv_fail(err, SV_INVALID,
			       "--reported shows what Sveltos wrote, and cannot be combined with "
			       "-f, -k, --delete, --new-cluster, a base or --only-proposed");
	if (sv_sides_have_base(options) && !sv_options_have_files(options) && !has_sources)
		return sv_fail(err, SV_INVALID,
			       "a base needs something to compare with: give -f, -k or --source");
	if (options->only_proposed && !proposes && !has_sources)
		return sv_fail(
			err, SV_INVALID,
			"--only-proposed needs a proposal: give -f, -k, --delete or --source");
	return true;
}

static void preview_clear(struct sv_preview *preview)
{
	forget_round(preview);
	sv_unproposed_clear(preview->unproposed);
	sv_changes_clear(&preview->changes);
}

bool sv_diff_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	struct sv_options *options = &scan->options;
	options->only_proposed |= sv_sides_have_base(options) || options->new_cluster;
	bool proposes = sv_sides_have_objects(options) || options->only_proposed;
	sv_auto(sv_nested_clear) struct sv_nested nested = sv_nested_new();
	struct sv_unproposed unproposed = {PTHREAD_MUTEX_INITIALIZER};
	sv_auto(preview_clear) struct sv_preview preview = {.nested = proposes ? &nested : NULL,
							    .unproposed = &unproposed};
	sv_findings_count(findings, "objects", 0);
	return check_options(&scan->options, err) && sv_limits_check_options(&scan->options, err) &&
	       (scan->options.reported ? sv_reports_run : predict)(&preview, scan, findings, err) &&
	       sv_limits_apply(&preview, findings, err);
}
