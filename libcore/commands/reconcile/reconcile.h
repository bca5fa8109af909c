/* `reconcile`: repairs what `drift` finds and what has failed, and proves that it worked. */
#pragma once

#include "scan/scan.h"

bool sv_reconcile_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
