/* The three views of `inventory`. */
#pragma once

#include "scan/jobs.h"

/* Adds each object and release in the record of the job's cluster, or only the selected. */
void sv_recorded_find(struct sv_job *job, bool selected_only, struct sv_findings *recorded);
/* Reports those that are selected. A record that may lack something is a gap. */
void sv_recorded_report(struct sv_job *job);
/* Reports where the objects that KIND/NAME arguments name came from. */
void sv_trace_report(struct sv_job *job);
/* --usage. */
void sv_usage_report(struct sv_scan *scan, struct sv_findings *findings);
