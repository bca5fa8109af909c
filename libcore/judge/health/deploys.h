/* The causes that the status of a summary's features and releases gives. */
#pragma once

#include "fleet/fleet.h"
#include "judge/health/verdict.h"

void sv_summary_judge_deploys(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      const json_t *object, struct sv_health *health);

void sv_cause_suggest_reconcile(json_t *cause, const struct sv_summary *summary);
/* For an object or release that is gone. */
void sv_cause_suggest_restoring(json_t *cause, const struct sv_summary *summary, struct sv_ref ref);
