/* `diff`: what deploying again would do, one cluster a job. */
#include <limits.h>

#include "base/text.h"
#include "commands/diff/preview.h"
#include "doc/unified.h"

static const struct sv_intent *twin_peek(const struct sv_intents *baseline,
					 const struct sv_intent *intent)
{
	for (size_t i = 0; i < baseline->count; i++)
		if (sv_equal(baseline->all[i].summary->profile->id, intent->summary->profile->id))
			return &baseline->all[i];
	return NULL;
}

/* Says whether the cluster has anything to show. */
static bool mark_touched(const struct sv_preview *preview, struct sv_intents *intents,
			 const struct sv_intents *baseline)
{
	bool selected = false;
	bool touched = false;
	for (size_t i = 0; i < intents->count; i++) {
		struct sv_intent *intent = &intents->all[i];
		if (preview->changes.all.count || baseline)
			intent->touched =
				sv_changes_touch(&preview->changes, &preview->world, intent);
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
	const struct sv_world *world = &preview->world, *old_world = &preview->baseline;
	sv_auto(sv_cluster_plan_clear) struct sv_cluster_plan cluster_plan = {
		.plan.intents = sv_intents_find(world->fleet, world->matcher, cluster),
		.world = world};
	sv_auto(sv_cluster_plan_clear) struct sv_cluster_plan baseline = {.world = old_world,
									  .quiet = true};
	bool compares = old_world->fleet != NULL;
	const struct sv_cluster *earlier =
		compares ? sv_fleet_cluster_peek(old_world->fleet, cluster->type,
						 cluster->namespace, cluster->name)
			 : NULL;
	if (earlier)
		baseline.plan.intents =
			sv_intents_find(old_world->fleet, old_world->matcher, earlier);
	if (!mark_touched(preview, &cluster_plan.plan.intents,
			  compares ? &baseline.plan.intents : NULL))
		return;

	sv_auto(sv_deployed_freep) struct sv_deployed *deployed = sv_deployed_new(false);
	struct sv_diff_job diff = {job, preview, deployed};
	sv_cluster_plan_make(&cluster_plan, &diff);
	if (earlier)
		sv_cluster_plan_make(&baseline, &diff);
	sv_publish(&cluster_plan, compares ? &baseline.plan : NULL, &diff);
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
static bool check_elsewhere(const struct sv_preview *preview, struct sv_run *run,
			    struct sv_error *err)
{
	const struct sv_selection *selection = run->selection;
	size_t count = preview->elsewhere.all;
	const char *changes = count == 1 ? "change" : "changes";
	if (count && selection->objects.count)
		sv_report_note(run->report, json_object(),
			       "the proposal makes %zu %s to other objects", count, changes);
	if (!count || selection->objects.count)
		return true;
	sv_auto_free char *text =
		sv_format("the proposal makes %zu %s outside namespace %s; add -A to see all",
			  count, changes, selection->namespace);
	if (!preview->shown.all || (preview->elsewhere.failing && !preview->shown.failing))
		return sv_fail(err, SV_INVALID, "%s", text);
	sv_report_note(run->report, json_object(), "%s", text);
	return true;
}

static bool predict(struct sv_preview *preview, struct sv_run *run, struct sv_error *err)
{
	if (!sv_changes_load(&preview->changes, run, err) ||
	    !sv_world_of_run(&preview->world, run, err) ||
	    (sv_true_at(run->request, "onlyProposed") &&
	     !sv_world_of_baseline(&preview->baseline, run, err)))
		return false;
	preview->locals = sv_locals_new(run->fleet);
	preview->deployed_locals = sv_deployed_new(true);
	preview->records = sv_records_new(run->fleet, run->access.cache);
	sv_auto_error ignored = {0}; /* without its report, such a cluster is a gap anyway */
	if (has_pull_clusters(run->fleet))
		sv_reports_read(preview, run, &ignored);
	/* For -p alone, only the clusters that its status names were read in full. */
	bool by_status = run->selection->profiles.count && !preview->changes.all.count;
	sv_run_each_cluster(run, by_status ? SV_EACH_INVOLVED : SV_EACH_SELECTED, preview_cluster,
			    preview);
	if (run->access.snapshot)
		sv_report_note(run->report, json_object(),
			       "a snapshot allows no dry runs, so changes are predicted locally");
	sv_changes_note_unused(&preview->changes, run->report);
	return check_elsewhere(preview, run, err);
}

static bool read_options(struct sv_diff_style *style, const struct sv_run *run,
			 struct sv_error *err)
{
	const json_t *request = run->request;
	bool proposes = sv_changes_are_requested(request);
	bool only_proposed = sv_true_at(request, "onlyProposed");
	if (sv_true_at(request, "reported") && (proposes || only_proposed))
		return sv_fail(
			err, SV_INVALID,
			"--reported shows what Sveltos wrote, and cannot be combined with -f, "
			"-k, --delete or --only-proposed");
	if (only_proposed && !proposes && !json_array_size(sv_at(request, "source")))
		return sv_fail(
			err, SV_INVALID,
			"--only-proposed needs a proposal: give -f, -k, --delete or --source");
	long context = SV_UNIFIED_CONTEXT;
	if (!sv_request_number(request, "unified", 0, INT_MAX, &context, err))
		return false;
	*style = (struct sv_diff_style){(size_t)context, sv_true_at(request, "full")};
	return true;
}

static void preview_clear(struct sv_preview *preview)
{
	json_decref(preview->reports);
	sv_records_free(preview->records);
	sv_deployed_free(preview->deployed_locals);
	sv_locals_free(preview->locals);
	sv_world_clear(&preview->baseline);
	sv_world_clear(&preview->world);
	sv_changes_clear(&preview->changes);
}

static bool run_diff(struct sv_run *run, struct sv_error *err)
{
	sv_auto(preview_clear) struct sv_preview preview = {0};
	if (!read_options(&preview.style, run, err))
		return false;
	sv_report_count(run->report, "objects", 0);
	return (sv_true_at(run->request, "reported") ? sv_reports_run : predict)(&preview, run,
										 err);
}

const struct sv_command sv_command_diff = {
	.name = "diff",
	.report_kind = "DiffReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES |
		  SV_TAKES_FINDINGS,
	.options =
		(const struct sv_option[]){
			{"filename", SV_OPTION_LIST},
			{"recursive", SV_OPTION_SWITCH},
			{"kustomize", SV_OPTION_TEXT},
			{"delete", SV_OPTION_LIST},
			{"onlyProposed", SV_OPTION_SWITCH},
			{"reported", SV_OPTION_SWITCH},
			{"unified", SV_OPTION_TEXT},
			{"full", SV_OPTION_SWITCH},
			{0},
		},
	.permit = SV_PERMIT_DRY_RUN,
	.outcome_key = "action",
	.outcomes =
		(const struct sv_outcome[]){
			{"Create", SV_FINDING},
			{"Update", SV_FINDING},
			{"Delete", SV_FINDING},
			{"Conflict", SV_FINDING},
			{"Error", SV_FINDING},
			{"NoAction", SV_HIDDEN},
			{0},
		},
	.run = run_diff,
};
