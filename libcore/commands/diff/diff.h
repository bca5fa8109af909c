/* `diff`: what deploying again would do. */
#pragma once

#include "scan/scan.h"

bool sv_diff_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
