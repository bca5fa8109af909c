/* Sveltos' bindings: one item for each selected profile on each selected cluster. */
#pragma once

#include "scan/scan.h"

void sv_health_of_summaries(struct sv_scan *scan, struct sv_findings *findings);
