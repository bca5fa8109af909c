/* health --wait: a round, then a watch for the next change that matters, and so on. */
#pragma once

#include "commands/health/round.h"

/* Leaves the last round's report in the run. Success always rests on fresh reads. */
bool sv_health_wait(struct sv_round *round, long timeout_ms, struct sv_error *err);
