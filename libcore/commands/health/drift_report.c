/* What the drift agent reports, and whether anything comes of it. */
#include "base/clock.h"
#include "base/text.h"
#include "commands/health/subject.h"
#include "judge/health/progress.h"
#include "report/gaps.h"

static bool detects_drift(const struct sv_subject *subject)
{
	return sv_spec_sync_mode(subject->summary->spec) == SV_SYNC_DRIFT_DETECTION;
}

/* Drift is no verdict of health's unless the report is known to be ignored. */
static void note_flag(struct sv_subject *subject, const struct sv_resource_summary *agent_report)
{
	const struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	int64_t since = sv_progress_since(&facts, subject->summary, agent_report->flagged_at);
	sv_health_note(&subject->health, "drift was reported, and %s",
		       sv_summary_is_stuck(&facts, subject->summary, since)
			       ? "its repair is overdue; kubectl sveltos drift shows it"
			       : "Sveltos should repair it");
}

void sv_health_of_drift_report(struct sv_subject *subject,
			       const struct sv_resource_summaries *agent_reports)
{
	const struct sv_job *job = subject->job;
	if (!detects_drift(subject))
		return;
	if (agent_reports == &job->agent_reports &&
	    sv_gap_is_out_of_scope(job->cluster, &agent_reports->error))
		sv_health_unchecked(&subject->health, "its drift reports (out of scope)");
	else if (agent_reports->error.code)
		sv_subject_unchecked(subject, "its drift reports", &agent_reports->error);
	const struct sv_resource_summary *agent_report =
		sv_resource_summaries_find_peek(agent_reports, subject->summary);
	if (!agent_report || !sv_resource_summary_is_flagged(agent_report))
		return;

	sv_auto_free char *why =
		sv_copy(sv_resource_summary_ignored_peek(agent_report, sv_run_now(job->scan->run)));
	if (!why && !agent_report->in_management)
		why = sv_drift_agent_obstacle(agent_reports, job->scan->fleet, job->cluster,
					      job->client);
	if (!why) {
		note_flag(subject, agent_report);
		return;
	}
	json_t *cause =
		sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "DriftIgnored",
				     "drift was reported, and Sveltos ignores the report: %s", why);
	sv_cause_since(cause, sv_time_or(agent_report->flagged_at, agent_report->written_at));
	sv_cause_suggest_reconcile(cause, subject->summary);
}

void sv_health_of_drift_agent(struct sv_job *job, struct sv_subject *subjects, size_t count)
{
	bool asked = false;
	for (size_t i = 0; i < count; i++) {
		struct sv_subject *subject = &subjects[i];
		if (subject->health.stands || !detects_drift(subject))
			continue;
		if (!asked && !sv_drift_agent_is_stopped(sv_scan_stopped_agents_peek(job->scan),
							 job->scan->fleet, job->cluster,
							 subject->api ? job->client : NULL))
			return;
		asked = true;
		sv_health_note(&subject->health,
			       "the cluster's drift agent is not running, so drift "
			       "is neither noticed nor repaired");
	}
}
