#include "commands/health/health.h"

#include "commands/health/subject.h"
#include "controller/status.h"
#include "judge/health/binding.h"
#include "report/gaps.h"
#include "scan/poll.h"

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
	for (size_t i = 0; i < fleet->profile_count; i++)
		if (fleet->profiles[i]->selected && !sv_at(deployed, fleet->profiles[i]->id))
			return SV_EXTENT_CLUSTERS;
	return extent;
}

static bool load(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load(scan, SV_EXTENT_SELECTED, findings, err))
		return false;
	if (scan->selection->profiles.count)
		return sv_scan_load(scan, extent_needed(scan->fleet), findings, err);
	if (sv_scan_load_karmada(scan, err) || !scan->fleet->installed)
		return scan->karmada;
	sv_findings_gap(findings, SV_MANAGEMENT, err);
	sv_error_clear(err);
	return true;
}

static bool check_selection(const struct sv_scan *scan, struct sv_error *err)
{
	const struct sv_selection *selection = scan->selection;
	if (scan->fleet->installed || !scan->karmada)
		return sv_fleet_check_selection(scan->fleet, selection, err);
	if (!scan->karmada->installed)
		return sv_fail(err, SV_NOT_SERVED,
			       "this cluster serves neither Sveltos' ClusterSummaries nor "
			       "Karmada's ResourceBindings; choose the management cluster or the "
			       "Karmada control plane with --context or --kubeconfig");
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&selection->clusters);
	if (!unmatched && (!selection->labels || selection->any_cluster_matched))
		return true;
	return sv_fail(err, SV_NOT_FOUND,
		       "no member cluster matches %s %s; `kubectl get clusters.cluster.karmada.io "
		       "--show-labels` lists them",
		       unmatched ? "-c" : "-l",
		       unmatched ? unmatched->text : selection->label_text);
}

static void judge_binding(void *context, const struct sv_binding_evidence *evidence)
{
	struct sv_job *job = context;
	const struct sv_health_facts facts = sv_health_facts_of(job->scan);
	sv_health_add(job, sv_binding_judge(&facts, evidence));
	sv_json_each(target, evidence->targets)
		sv_findings_examined(job->findings,
				     (struct sv_place){json_string_value(target), "Karmada"});
}

/* One look at every selected binding. --wait takes many. */
static bool take_look(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!load(scan, findings, err) || !check_selection(scan, err))
		return false;
	if (scan->karmada) {
		sv_findings_list_gaps(findings, SV_MANAGEMENT, &scan->karmada->lists);
		sv_plane_each(scan->karmada, judge_binding,
			      &(struct sv_job){scan, .findings = findings});
	}
	if (scan->fleet->installed)
		sv_health_of_summaries(scan, findings);
	if (scan->fleet->installed && !scan->selection->profiles.count &&
	    !sv_health_awaits_applied(scan))
		sv_health_of_liveness_checks(scan, findings);
	const char *namespace = scan->selection->namespace;
	if (!findings->count)
		sv_findings_note(findings, SV_NO_PLACE,
				 "no binding was found%s%s, so nothing was checked",
				 namespace ? " in namespace " : "", sv_or(namespace, ""));
	return true;
}

/* The context is the number of bindings that were still awaited in the last round. */
static bool is_reached(void *context, const struct sv_scan *scan,
		       const struct sv_findings *findings)
{
	size_t *announced = context;
	size_t pending = 0;
	sv_auto_free char *example = NULL;
	for (size_t i = 0; i < findings->count; i++) {
		sv_auto_finding finding = sv_findings_get(findings, i);
		if (finding.verdict != SV_HEALTHY && !finding.excused && pending++ == 0)
			example = sv_format("%s is %s: %s", finding.place.object.name,
					    sv_verdict_name_peek(finding.verdict),
					    sv_text_at(finding.details, "message"));
	}
	if (pending && pending != *announced)
		sv_emit_notice(scan->run->emitter, "waiting for %zu of %zu; %s", pending,
			       findings->count, example);
	if (pending)
		sv_emit_progress(scan->run->emitter, findings->count - pending, findings->count,
				 example);
	*announced = pending;
	return !pending &&
	       (findings->count || findings->gaps.count || scan->selection->shard_count > 1);
}

static void report_timeout(const struct sv_scan *scan, struct sv_findings *findings, size_t pending)
{
	const char *goal = sv_or(scan->options.goal, "healthy");
	sv_findings_set(findings, "timedOut", json_true());
	if (pending) {
		sv_emit_notice(scan->run->emitter, "timed out with %zu of %zu not %s", pending,
			       findings->count, goal);
		return;
	}
	sv_findings_gap_format(findings, SV_MANAGEMENT, SV_NO_REPORT,
			       "timed out before all that was selected could be seen %s", goal);
}

bool sv_health_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	struct sv_options *options = &scan->options;
	options->shallow |= sv_health_awaits_applied(scan);
	if (!options->wait && options->timeout.given)
		return sv_fail(err, SV_INVALID,
			       "--timeout limits --wait; add --wait, or limit each request with "
			       "--request-timeout");
	if (!options->wait)
		return take_look(scan, findings, err);
	if (options->from)
		return sv_fail(err, SV_INVALID,
			       "a snapshot never changes; leave out --wait or --from");
	size_t pending = 0;
	struct sv_poll poll = {take_look, is_reached, &pending, options->timeout.ms,
			       !options->shallow};
	bool found = sv_scan_poll(scan, &poll, findings, err);
	if (poll.timed_out)
		report_timeout(scan, findings, pending);
	return found;
}
