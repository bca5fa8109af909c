/* The results of a ClusterHealthCheck. */
#pragma once

#include "judge/health/verdict.h"

/* `result` is the cluster's entry of the check's status.clusterCondition, or NULL when it has none
 * yet. */
void sv_liveness_judge(const struct sv_health_facts *facts, const json_t *check,
		       const struct sv_cluster *cluster, const json_t *result,
		       struct sv_health *health);
