/* Sveltos' bindings: one item for each selected profile on each selected cluster. */
#pragma once

#include "commands/health/round.h"

bool sv_health_of_summaries(const struct sv_round *round, struct sv_error *err);
