#include "commands/diff/diff.h"

#include "base/text.h"
#include "commands/diff/consequences.h"
#include "commands/diff/faults.h"
#include "commands/diff/limits.h"

static const struct sv_intent *twin_peek(const struct sv_intents *baseline,
					 const struct sv_intent *intent)
{
	for (size_t i = 0; i < baseline->count; i++)
		if (sv_equal(baseline->all[i].summary->profile->id, intent->summary->profile->id))
			return &baseline->all[i];
	return NULL;
}

/* Says whether the cluster has anything to show. */
static bool mark_touched(const struct sv_job *job, struct sv_intents *intents,
			 const struct sv_intents *baseline)
{
	const struct sv_preview *preview = job->context;
	bool selected = false;
	bool touched = false;
	for (size_t i = 0; i < intents->count; i++) {
		struct sv_intent *intent = &intents->all[i];
		if (preview->changes.all.count || baseline)
			intent->touched =
				sv_changes_touch(&preview->changes, job->scan->renderer, intent);
		if (baseline) {
			const struct sv_intent *twin = twin_peek(baseline, intent);
			intent->touched |= !twin || twin->aim != intent->aim;
		}
		selected |= intent->summary->selected;
		touched |= intent->touched;
	}
	return selected && (touched || !baseline);
}

static void preview_cluster(struct sv_job *job)
{
	struct sv_preview *preview = job->context;
	const struct sv_cluster *cluster = job->cluster;
	struct sv_scan *scan = job->scan, *before = preview->baseline;
	sv_auto(sv_cluster_plan_clear) struct sv_cluster_plan cluster_plan = {
		.plan.intents = sv_intents_find(scan->fleet, sv_scan_matcher_peek(scan), cluster),
		.scan = scan};
	sv_auto(sv_cluster_plan_clear) struct sv_cluster_plan baseline = {.scan = before};
	const struct sv_cluster *earlier =
		before ? sv_fleet_cluster_peek(before->fleet, cluster->type, cluster->namespace,
					       cluster->name)
		       : NULL;
	if (earlier)
		baseline.plan.intents =
			sv_intents_find(before->fleet, sv_scan_matcher_peek(before), earlier);
	if (!mark_touched(job, &cluster_plan.plan.intents, before ? &baseline.plan.intents : NULL))
		return;

	sv_auto(sv_deployed_freep) struct sv_deployed *deployed = sv_deployed_new(false);
	struct sv_diff_job diff = {job, preview, deployed};
	sv_cluster_plan_make(&cluster_plan, &diff);
	if (earlier)
		sv_cluster_plan_make(&baseline, &diff);
	sv_publish(&cluster_plan, before ? &baseline.plan : NULL, &diff);
	sv_consequences_of_plan(&cluster_plan, before ? &baseline.plan : NULL, &diff);
	free(diff.deniers);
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
	struct sv_options options = scan->options;
	/* The proposal may give a cluster the labels that -l asks for. */
	options.selector = NULL;
	if (!sv_changes_are_requested(&options))
		options.source = NULL;
	preview->baseline = sv_scan_new(scan->run, options, err);
	return preview->baseline && sv_scan_load(preview->baseline, SV_EXTENT_CLUSTERS, NULL, err);
}

static bool predict(struct sv_preview *preview, struct sv_scan *scan, struct sv_findings *findings,
		    struct sv_error *err)
{
	if (!sv_changes_load(&preview->changes, scan, findings, err) ||
	    (scan->options.only_proposed && !load_baseline(preview, scan, err)))
		return false;
	sv_faults_of_files(preview, scan, findings);
	sv_consequences_of_files(preview, scan, findings);
	preview->deployed_locals = sv_deployed_new(true);
	sv_auto_error ignored = {0}; /* without its report, such a cluster is a gap anyway */
	if (has_pull_clusters(scan->fleet))
		sv_reports_read(preview, scan, &ignored);
	/* For -p alone, only the clusters that its status names were read in full. */
	bool by_status = scan->selection->profiles.count && !preview->changes.all.count;
	sv_scan_examine(scan, by_status ? SV_INVOLVED_CLUSTERS : SV_SELECTED_CLUSTERS,
			(struct sv_work){preview_cluster, preview, findings});
	if (scan->access.snapshot)
		sv_findings_note(findings, SV_NO_PLACE,
				 "a snapshot allows no dry runs, so changes are predicted locally");
	sv_changes_note_unused(&preview->changes, findings);
	return check_elsewhere(preview, scan, findings, err);
}

static bool check_options(const struct sv_options *options, struct sv_error *err)
{
	bool proposes = sv_changes_are_requested(options);
	if (options->reported && (proposes || options->only_proposed))
		return sv_fail(err, SV_INVALID,
			       "--reported shows what Sveltos wrote, and cannot be combined with "
			       "-f, -k, --delete or --only-proposed");
	if (options->only_proposed && !proposes && !json_array_size(options->source))
		return sv_fail(
			err, SV_INVALID,
			"--only-proposed needs a proposal: give -f, -k, --delete or --source");
	return true;
}

static void preview_clear(struct sv_preview *preview)
{
	json_decref(preview->reports);
	sv_deployed_free(preview->deployed_locals);
	sv_scan_free(preview->baseline);
	sv_changes_clear(&preview->changes);
}

bool sv_diff_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	sv_auto(preview_clear) struct sv_preview preview = {0};
	sv_findings_count(findings, "objects", 0);
	return check_options(&scan->options, err) && sv_limits_check_options(&scan->options, err) &&
	       (scan->options.reported ? sv_reports_run : predict)(&preview, scan, findings, err) &&
	       sv_limits_apply(&preview, scan, findings, err);
}
