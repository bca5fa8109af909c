/* Whether Sveltos would get past a feature's checks now. */
#pragma once

#include "controller/gate.h"
#include "scan/jobs.h"

/* Sends nothing when the summary's spec has no such check for the feature. */
struct sv_gate sv_job_gate(struct sv_job *job, const struct sv_summary *summary,
			   enum sv_feature feature, enum sv_gate_kind kind);
