#include "commands/health/health.h"

#include "commands/health/logs/logs.h"
#include "commands/health/subject.h"
#include "commands/health/wait.h"
#include "controller/status.h"
#include "judge/binding/binding.h"
#include "judge/binding/gaps.h"
#include "karmada/evidence/asked.h"
#include "karmada/evidence/visit.h"
#include "scan/members.h"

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

struct judging {
	struct sv_job job;
	struct sv_binding_context context;
};

static void judge_binding(void *context, const struct sv_binding_evidence *evidence)
{
	struct judging *judging = context;
	if (!sv_binding_is_due(&judging->context.facts, evidence))
		return;
	sv_health_add(&judging->job, sv_binding_judge(&judging->context, evidence));
	sv_json_each(target, evidence->targets)
		sv_findings_examined(judging->job.findings,
				     (struct sv_place){json_string_value(target), SV_MEMBER_TYPE});
}

static void judge_bindings(struct sv_scan *scan, struct sv_findings *findings)
{
	/* A gate vouches for every edit, those of policies too. */
	bool needs_policies = scan->options.wait || sv_asks_for_policies(scan->selection);
	sv_plane_report_gaps(scan->karmada, needs_policies, findings);
	struct judging judging = {{scan, .findings = findings},
				  {sv_health_facts_of(scan), &scan->run->health_rules}};
	sv_plane_each(scan->karmada, judge_binding, &judging);
	if (judging.context.rule_failure.code)
		sv_findings_gap(findings, SV_MANAGEMENT, &judging.context.rule_failure);
	sv_error_clear(&judging.context.rule_failure);
}

/* One look at every selected binding. --wait takes many. */
static bool take_look(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!load(scan, findings, err) ||
	    !sv_scan_check_selection(scan, scan->karmada && scan->karmada->installed, err))
		return false;
	if (scan->karmada)
		judge_bindings(scan, findings);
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

static bool check_flags(const struct sv_options *options, struct sv_error *err)
{
	if (!options->wait && options->timeout.given)
		return sv_fail(err, SV_INVALID,
			       "--timeout limits --wait; add --wait, or limit each request with "
			       "--request-timeout");
	if (!options->wait && sv_options_have_files(options))
		return sv_fail(err, SV_INVALID,
			       "-f and -k name the files that --wait waits for; add --wait, or "
			       "compare them with kubectl sveltos diff");
	return !options->wait || !options->from ||
	       sv_fail(err, SV_INVALID, "a snapshot never changes; leave out --wait or --from");
}

static bool judge(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	struct sv_options *options = &scan->options;
	options->shallow |= sv_health_awaits_applied(scan);
	struct sv_quorum quorum;
	if (!check_flags(options, err) || !sv_quorum_read(&quorum, options->min_healthy, err))
		return false;
	if (options->wait)
		return sv_health_wait(scan, take_look, quorum, findings, err);
	if (!take_look(scan, findings, err))
		return false;
	if (options->skip || options->min_healthy) {
		sv_auto(sv_tally_clear) struct sv_tally tally =
			sv_tally_settle(scan, quorum, findings);
		sv_health_conclude(&tally, findings);
	}
	return true;
}

bool sv_health_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!judge(scan, findings, err))
		return false;
	if (scan->options.logs)
		sv_health_add_logs(scan, findings);
	return true;
}
