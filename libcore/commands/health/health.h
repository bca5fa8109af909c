/* `health`: whether each binding works, and if not, why. */
#pragma once

#include "scan/scan.h"

bool sv_health_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
