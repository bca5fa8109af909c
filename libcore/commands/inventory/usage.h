/* Which profiles, on which clusters, read a ConfigMap, Secret or other management object. */
#pragma once

#include "scan/scan.h"

void sv_usage_report(struct sv_scan *scan, struct sv_findings *findings);
