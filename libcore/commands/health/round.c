#include "commands/health/round.h"

#include "base/text.h"
#include "commands/health/liveness.h"
#include "commands/health/summaries.h"
#include "controller/status.h"
#include "judge/health/binding.h"

static bool needs_neighbours(const struct sv_summary *summary)
{
	if (summary->deleting || summary->profile->deleting)
		return true;
	if (!json_array_size(sv_at(summary->spec, "dependsOn")))
		return false;
	json_auto_t *object = sv_summary_object(summary);
	return !sv_summary_is_provisioned(summary, object) ||
	       sv_contains(sv_text_at(object, "status", "dependencies"), "is a dependency");
}

/* With -p only the profiles' own summaries and clusters are read, which may not explain them. */
static enum sv_extent extent_needed(const struct sv_fleet *fleet)
{
	enum sv_extent extent = SV_EXTENT_SELECTED;
	json_auto_t *deployed = json_object();
	for (size_t c = 0; c < fleet->cluster_count; c++) {
		for (size_t s = 0; s < fleet->clusters[c]->summary_count; s++) {
			const struct sv_summary *summary = fleet->clusters[c]->summaries[s];
			json_object_set_new(deployed, summary->profile->id, json_true());
			if (summary->selected && needs_neighbours(summary))
				extent = SV_EXTENT_NEIGHBOURS;
		}
	}
	for (size_t i = 0; i < fleet->profile_count; i++) {
		if (fleet->profiles[i]->selected && !sv_at(deployed, fleet->profiles[i]->id))
			return SV_EXTENT_CLUSTERS;
	}
	return extent;
}

static bool load_sveltos(struct sv_run *run, struct sv_error *err)
{
	if (!sv_run_load_any(run, SV_EXTENT_SELECTED, err))
		return false;
	if (!run->selection->profiles.count)
		return true;
	enum sv_extent extent = extent_needed(run->fleet);
	return extent == SV_EXTENT_SELECTED || sv_run_load_any(run, extent, err);
}

static bool load_karmada(struct sv_round *round, struct sv_error *err)
{
	struct sv_run *run = round->run;
	if (run->selection->profiles.count)
		return true;
	round->plane = sv_plane_load(run->access.cache, run->selection, run->show_secrets, err);
	if (round->plane || !run->fleet->installed)
		return round->plane;
	sv_report_gap(run->report, sv_place_management(), err);
	sv_error_clear(err);
	return true;
}

static bool check_selection(const struct sv_round *round, struct sv_error *err)
{
	const struct sv_run *run = round->run;
	if (run->fleet->installed || !round->plane)
		return sv_fleet_check_selection(run->fleet, run->selection, err);
	if (!round->plane->installed)
		return sv_fail(
			err, SV_NOT_SERVED,
			"this cluster serves neither Sveltos' ClusterSummaries nor Karmada's "
			"ResourceBindings; choose the management cluster or the Karmada "
			"control plane with --context or --kubeconfig");
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&run->selection->clusters);
	if (!unmatched && (!run->selection->labels || run->selection->any_cluster_matched))
		return true;
	return sv_fail(err, SV_NOT_FOUND,
		       "no member cluster matches %s %s; `kubectl get clusters.cluster.karmada.io "
		       "--show-labels` lists them",
		       unmatched ? "-c" : "-l",
		       unmatched ? unmatched->text : run->selection->label_text);
}

bool sv_round_load(struct sv_round *round, struct sv_error *err)
{
	return load_sveltos(round->run, err) && load_karmada(round, err) &&
	       check_selection(round, err);
}

static void judge_binding(void *context, const struct sv_binding_evidence *evidence)
{
	const struct sv_round *round = context;
	struct sv_report *report = round->run->report;
	sv_round_report(round, report, sv_binding_judge(evidence));
	sv_json_each(target, evidence->targets)
		sv_report_examined(report, "Karmada", json_string_value(target));
}

static void judge_karmada(struct sv_round *round)
{
	const struct sv_lists *lists = &round->plane->lists;
	for (size_t i = 0; i < lists->count; i++) {
		if (lists->all[i].error.code != SV_OK)
			sv_report_gap(round->run->report, sv_place_management(),
				      &lists->all[i].error);
	}
	sv_plane_each(round->plane, judge_binding, round);
}

bool sv_round_judge(struct sv_round *round, struct sv_error *err)
{
	struct sv_run *run = round->run;
	if (round->plane)
		judge_karmada(round);
	if (run->fleet->installed) {
		if (!sv_health_of_summaries(round, err))
			return false;
		if (!run->selection->profiles.count && !round->for_applied)
			sv_health_of_liveness_checks(run);
	}
	if (!sv_report_size(run->report))
		sv_report_note(run->report, json_object(),
			       "no binding was found%s%s, so nothing was checked",
			       run->selection->namespace ? " in namespace " : "",
			       sv_or(run->selection->namespace, ""));
	return true;
}

void sv_round_clear(struct sv_round *round)
{
	sv_plane_free(round->plane);
	round->plane = NULL;
}
