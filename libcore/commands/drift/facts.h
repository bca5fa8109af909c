/* Reads what drift's judges need to know of one cluster's features. */
#pragma once

#include "judge/drift/drift.h"
#include "scan/jobs.h"

/* One cluster's drift agent. Its state is read only once a repair needs it. */
struct sv_drift_agent {
	struct sv_job *job;
	const json_t *stopped_in_management; /* from sv_stopped_agents_in_management() */
	char *obstacle;
	bool stopped;
	bool known;
};

void sv_drift_agent_clear(struct sv_drift_agent *agent);

bool sv_summary_detects_drift(const struct sv_summary *summary);
/* NULL when the summary does not detect drift, or has no report. */
const struct sv_resource_summary *sv_drift_agent_report_peek(struct sv_job *job,
							     const struct sv_summary *summary);

/* All but what only a repair needs. It borrows `part`. */
struct sv_drift_case sv_drift_case_read(struct sv_job *job, const struct sv_part *part);
/* Adds what sv_drift_repair() needs. */
void sv_drift_case_read_obstacles(struct sv_drift_case *facts, struct sv_drift_agent *agent);
void sv_drift_case_clear(struct sv_drift_case *facts);
