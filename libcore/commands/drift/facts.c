#include "commands/drift/facts.h"

#include "scan/gates.h"

void sv_drift_agent_clear(struct sv_drift_agent *agent)
{
	free(agent->obstacle);
}

bool sv_summary_detects_drift(const struct sv_summary *summary)
{
	return sv_spec_sync_mode(summary->spec) == SV_SYNC_DRIFT_DETECTION;
}

const struct sv_resource_summary *sv_drift_agent_report_peek(struct sv_job *job,
							     const struct sv_summary *summary)
{
	return sv_summary_detects_drift(summary) ? sv_job_agent_report_peek(job, summary) : NULL;
}

struct sv_drift_case sv_drift_case_read(struct sv_job *job, const struct sv_part *part)
{
	const struct sv_resource_summary *agent_report =
		sv_drift_agent_report_peek(job, part->summary);
	json_t *summary_object = sv_summary_object(part->summary);
	struct sv_drift_case facts = {
		.options = &job->scan->options,
		.install = &job->scan->fleet->install,
		.now = sv_run_now(job->scan->run),
		.part = part,
		.summary_object = summary_object,
		.holds = sv_summary_holds(job->scan->fleet, part->summary, summary_object,
					  part->feature),
		.agent_report = agent_report,
		.agent_details = agent_report ? sv_resource_summary_details(agent_report) : NULL,
		.agent_reports_unread = !agent_report && sv_summary_detects_drift(part->summary) &&
					(job->agent_reports.error.code ||
					 sv_scan_agent_reports_peek(job->scan)->error.code),
		.undeployed_extras = sv_drift_undeployed_extras(part),
	};
	if (sv_drift_needs_record(part)) {
		facts.record = sv_record_feature_peek(sv_job_record_peek(job), part->summary,
						      part->feature);
		facts.record_error = job->record ? NULL : &job->record_error;
	}
	return facts;
}

void sv_drift_case_read_obstacles(struct sv_drift_case *facts, struct sv_drift_agent *agent)
{
	struct sv_job *job = agent->job;
	if (!sv_summary_detects_drift(facts->part->summary))
		return;
	if (!agent->known) {
		agent->obstacle = sv_drift_agent_obstacle(&job->agent_reports, job->scan->fleet,
							  job->cluster, job->client);
		agent->stopped = sv_drift_agent_is_stopped(
			agent->stopped_in_management, job->scan->fleet, job->cluster, job->client);
	}
	if (!facts->has_gate)
		facts->gate = sv_job_gate(job, facts->part->summary, facts->part->feature,
					  SV_GATE_DEPLOY);
	facts->has_gate = true;
	facts->agent_stopped = agent->stopped;
	agent->known = true;
	facts->obstacle = agent->obstacle;
	if (!facts->obstacle && !facts->agent_report)
		facts->obstacle = sv_routing_obstacle_peek(job->scan->fleet, job->cluster);
}

void sv_drift_case_clear(struct sv_drift_case *facts)
{
	json_decref(facts->summary_object);
	json_decref(facts->agent_details);
	json_decref(facts->undeployed_extras);
	json_decref(facts->groups);
	sv_gate_clear(&facts->gate);
}
