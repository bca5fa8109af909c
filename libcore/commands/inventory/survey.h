/* The three questions that `inventory` answers, and what their jobs share. */
#pragma once

#include "desired/pass/wanted.h"
#include "live/records.h"
#include "scan/run.h"

/* The context of each job. */
struct sv_survey {
	struct sv_records *records;
	struct sv_renderer *renderer;
};

/*
 * An item for each object and release in the ClusterConfiguration of the job's cluster, whatever
 * the filters say. With `doubts`, a selected record that may lack something is a gap.
 */
json_t *sv_survey_recorded(struct sv_job *job, bool doubts);

/* Which management objects the selected profiles read. */
void sv_survey_usage(struct sv_run *run, struct sv_survey *survey);

/* From the objects that KIND/NAME arguments name up to their profiles. */
void sv_survey_trace(struct sv_job *job);

/* `id` as a report's "profile" has it. NULL when the fleet does not know it. */
const struct sv_profile *sv_survey_profile_peek(const struct sv_job *job, const char *id);
