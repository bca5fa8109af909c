/* What a redeploy carries besides the repair. Pure. */
#pragma once

#include "fleet/fleet.h"

/* What is known of one feature that the redeploy ships. Each may be NULL. */
struct sv_pending_changes {
	const struct sv_fleet *fleet;
	const struct sv_summary *summary;
	const json_t *changes;  /* its items of a DiffReport */
	const json_t *findings; /* its items of a DriftReport with --all */
	bool incomplete;        /* the DiffReport has a gap over it */
};

/* Adds to the item's "ships", and to its "overwrites" the accepted and ignored edits that go. */
void sv_redeploy_add_pending(json_t *item, const struct sv_pending_changes *pending);
