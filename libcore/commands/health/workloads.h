/* The live objects and Helm releases that summaries recorded as deployed. */
#pragma once

#include "commands/health/subject.h"

/* Each subject has an `api`. Those that share one are read in one batch. */
void sv_health_of_workloads(struct sv_job *job, struct sv_subject *const *subjects, size_t count);
