/* Drift in Karmada's members. */
#pragma once

#include "scan/jobs.h"

/* After sv_scan_load_members(). */
void sv_drift_of_members(struct sv_scan *scan, struct sv_findings *findings);
