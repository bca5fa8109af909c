/* dependsOn, on one cluster. */
#pragma once

#include "fleet/fleet.h"
#include "judge/health/verdict.h"

/* For a summary under SV_HOLD_DEPENDENCY: adds a Blocked cause that names the root of the chain. */
void sv_dependency_blame(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 const json_t *object, struct sv_health *health);
/* The profiles on the summary's cluster that depend on it, for a sentence; "" when none does. */
char *sv_dependency_dependents(const struct sv_summary *summary);
