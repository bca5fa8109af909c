/* From a live object up to the source or release, and the profile, that it came from. */
#pragma once

#include "commands/inventory/survey.h"

/* For one job. */
struct sv_lineage {
	struct sv_job *job;
	json_t *recorded; /* the cluster's recorded items, by sv_located_key() */
	json_t *renders;  /* by profile and feature: {complete, sources: {key: source}} */
};

struct sv_lineage sv_lineage_begin(struct sv_job *job);
void sv_lineage_clear(struct sv_lineage *lineage);

/* The report's item for `live`, which was read from `api`. */
json_t *sv_lineage_of(struct sv_lineage *lineage, struct sv_api *api, const json_t *live,
		      bool local);
