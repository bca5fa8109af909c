/* From a live object up to the source or release, and the profile, that it came from. */
#pragma once

#include "scan/find.h"
#include "scan/jobs.h"

struct sv_lineage {
	struct sv_job *job;
	struct sv_look look;    /* from sv_recorded_find() */
	struct sv_map recorded; /* the same, by sv_finding_key(); of several, the last */
	json_t *renders;        /* by profile and feature: {complete, sources: {key: source}} */
};

struct sv_lineage sv_lineage_begin(struct sv_job *job);
void sv_lineage_clear(struct sv_lineage *lineage);

/* Adds who owns the finding's profile, and reports it if it is selected. */
void sv_lineage_report(const struct sv_lineage *lineage, const struct sv_finding *finding);
/* Finds out where `live`, which was read from `api`, came from, and reports it likewise. */
void sv_lineage_trace(struct sv_lineage *lineage, struct sv_api *api, const json_t *live,
		      bool local);
