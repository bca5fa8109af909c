/* --logs */
#pragma once

#include "scan/jobs.h"

/* Gives `logs` to the causes that name a container. It is for the findings of the last look. */
void sv_health_add_logs(struct sv_scan *scan, struct sv_findings *findings);
