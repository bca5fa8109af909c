/* ClusterHealthChecks: one item for each check on each selected cluster. */
#pragma once

#include "scan/run.h"

void sv_health_of_liveness_checks(struct sv_run *run);
