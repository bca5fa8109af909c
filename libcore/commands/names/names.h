/* `names`: what -c and -p take, for shell completion. It reads metadata only. */
#pragma once

#include "scan/scan.h"

bool sv_names_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
