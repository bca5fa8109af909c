/* `drift`: what differs from what Sveltos deployed, and whether it will be repaired. */
#pragma once

#include "scan/scan.h"

bool sv_drift_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
/* Only what Sveltos deployed: Karmada has nothing that `reconcile` could ask for. */
bool sv_drift_find_for_repair(struct sv_scan *scan, struct sv_findings *findings,
			      struct sv_error *err);
