/* `drift`: what differs from what Sveltos deployed, and whether it will be repaired. */
#pragma once

#include "scan/scan.h"

bool sv_drift_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
