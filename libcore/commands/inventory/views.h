/* The three views of `inventory`, for Sveltos and then for Karmada. */
#pragma once

#include "karmada/evidence/visit.h"
#include "scan/jobs.h"

/* Adds each object and release in the record of the job's cluster, or only the selected. */
void sv_recorded_find(struct sv_job *job, bool selected_only, struct sv_findings *recorded);
/* Reports those that are selected. A record that may lack something is a gap. */
void sv_recorded_report(struct sv_job *job);
/* Reports where the objects that KIND/NAME arguments name came from. */
void sv_trace_report(struct sv_job *job);
/* --usage. */
void sv_usage_report(struct sv_scan *scan, struct sv_findings *findings);

/* Reports what Karmada has placed in each member; with --usage, only the dependencies. */
void sv_placed_report(const struct sv_scan *scan, struct sv_findings *findings);
/* Adds an item for each member that has the binding's template, whatever --kind says. */
void sv_placed_find(const struct sv_plane *plane, const struct sv_binding_evidence *evidence,
		    struct sv_findings *findings);
/* As sv_trace_report(), in Karmada's members. */
void sv_member_trace_report(struct sv_scan *scan, struct sv_findings *findings);
