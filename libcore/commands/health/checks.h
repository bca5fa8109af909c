/* A profile's validateHealths, run now. Sveltos runs them only while it deploys. */
#pragma once

#include "commands/health/subject.h"

/* Each subject has an `api`. Those that share one are read in one batch. */
void sv_health_of_checks(struct sv_subject *const *subjects, size_t count);
