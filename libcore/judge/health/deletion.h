/* What keeps a ClusterSummary from going away. */
#pragma once

#include "fleet/fleet.h"
#include "judge/health/verdict.h"

/* Adds a Deleting cause if the summary, its profile or its cluster is on the way out. */
bool sv_deletion_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
		       const json_t *object, struct sv_health *health);
