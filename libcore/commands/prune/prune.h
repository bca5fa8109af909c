/* `prune`: deletes what `stale` proves removable, twice over, after one confirmation. */
#pragma once

#include "scan/scan.h"

bool sv_prune_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
