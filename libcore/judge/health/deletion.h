/* What keeps a ClusterSummary from going away. */
#pragma once

#include "judge/health/summary.h"

/* Adds a Deleting cause if the summary, its profile or its cluster is on the way out. */
bool sv_deletion_judge(const struct sv_summary_judge *judge, const struct sv_summary *summary,
		       const json_t *object, struct sv_health *health);
