/* The verdict on one member cluster of a Karmada binding. */
#pragma once

#include "judge/health/verdict.h"
#include "karmada/plane.h"

/* Adds at most one cause. `item` is the cluster's entry of aggregatedStatus, or NULL. */
void sv_target_judge(const struct sv_health_facts *facts,
		     const struct sv_binding_evidence *evidence, const char *cluster,
		     const json_t *item, struct sv_health *health);
