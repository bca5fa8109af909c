/* `stale`: what is left over, with the evidence and whether `prune` may delete it. */
#pragma once

#include "scan/scan.h"

bool sv_stale_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
