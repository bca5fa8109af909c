/* What the drift agent reports, and whether anything comes of it. */
#include "base/text.h"
#include "commands/health/subject.h"
#include "report/gaps.h"

void sv_health_of_drift_report(struct sv_subject *subject,
			       const struct sv_resource_summaries *agent_reports)
{
	const struct sv_job *job = subject->job;
	if (sv_spec_sync_mode(subject->summary->spec) != SV_SYNC_DRIFT_DETECTION)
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
		sv_health_note(&subject->health,
			       "drift was reported, and Sveltos should repair it");
		return;
	}
	json_t *cause =
		sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "DriftIgnored",
				     "drift was reported, and Sveltos ignores the report: %s", why);
	sv_cause_suggest_reconcile(cause, subject->summary);
}
