/* Whether the profiles that a change depends on will let it through. Pure. */
#pragma once

#include "judge/diff/plan.h"

/* Adds to each intent's holds the dependencies that the cluster gets, but that are not met. */
void sv_prerequisites_weigh(const struct sv_plan *plan);
