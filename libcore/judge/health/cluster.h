/* What a cluster's own state means for every status on it. */
#pragma once

#include "fleet/fleet.h"
#include "judge/health/verdict.h"

/* Adds an Unknown cause when the cluster's recorded state makes every status on it doubtful. */
void sv_cluster_judge(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
		      struct sv_health *health);
