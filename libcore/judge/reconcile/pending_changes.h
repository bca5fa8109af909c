/* What a redeploy carries besides the repair. Pure. */
#pragma once

#include "fleet/fleet.h"
#include "report/finding.h"

/* What is known of one feature that the redeploy ships. */
struct sv_pending_changes {
	const struct sv_summary *summary;
	struct sv_finding_list changes; /* of `diff` */
	struct sv_finding_list drift;   /* of `drift --all` */
	bool incomplete;                /* `diff` has a gap over it */
};

/* Adds to a repair's "ships", and to its "overwrites" the accepted and ignored edits that go. */
void sv_redeploy_add_pending(json_t *details, const struct sv_pending_changes *pending);
