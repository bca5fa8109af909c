/* A proposed health check whose script ends in an error on an object that is there to stay. */
#pragma once

#include "commands/diff/preview.h"

void sv_check_trials_run(const struct sv_plan *plan, struct sv_diff_job *diff);
