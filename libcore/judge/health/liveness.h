/* The results of a ClusterHealthCheck. */
#pragma once

#include "judge/health/verdict.h"

/* `result` is one cluster's entry of status.clusterCondition, or NULL when it has none yet. */
void sv_liveness_judge(const json_t *result, struct sv_health *health);
