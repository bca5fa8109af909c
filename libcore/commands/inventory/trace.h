/* Finds the objects that KIND/NAME arguments name, in the cluster and then in its record. */
#pragma once

#include "scan/jobs.h"

void sv_trace_report(struct sv_job *job);
