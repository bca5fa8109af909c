/* `health --wait`: looks until all is well, it never can be, or the time is up. */
#pragma once

#include "commands/health/tally.h"

/* `look` gives the bindings' findings, as they stand. */
bool sv_health_wait(struct sv_scan *scan, sv_finder *look, struct sv_quorum quorum,
		    struct sv_findings *findings, struct sv_error *err);
/* Says in the report how the look stands against the quorum. */
void sv_health_conclude(const struct sv_tally *tally, struct sv_findings *findings);
