/* The verdict on a Karmada binding. FullyApplied is shown, and never relied on. */
#pragma once

#include "judge/health/verdict.h"
#include "karmada/plane.h"

struct sv_finding sv_binding_judge(const struct sv_health_facts *facts,
				   const struct sv_binding_evidence *evidence);
