/* `snapshot`: runs the readers with a recorder, and saves what they read. */
#pragma once

#include "scan/scan.h"

bool sv_snapshot_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
