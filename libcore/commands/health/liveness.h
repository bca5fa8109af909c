/* ClusterHealthChecks: one item for each check on each selected cluster. */
#pragma once

#include "scan/run.h"
#include "scan/scan.h"

void sv_health_of_liveness_checks(struct sv_scan *scan, struct sv_findings *findings);
