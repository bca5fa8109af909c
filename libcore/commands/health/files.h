/* `health --wait -f`: the files have yet to be applied, as by Flux. */
#pragma once

#include "scan/scan.h"

/* Past `deadline` it leaves `findings` unmet, with an item for each object that has not arrived. */
bool sv_health_await_files(struct sv_scan *scan, int64_t deadline, struct sv_findings *findings,
			   struct sv_error *err);
