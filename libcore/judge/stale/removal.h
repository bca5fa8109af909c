/* Whether Sveltos will remove, by itself, a leftover that a summary still looks after. */
#pragma once

#include "controller/gate.h"
#include "fleet/fleet.h"

struct sv_removal {
	const struct sv_summary *summary;
	const struct sv_gate *gate; /* the checks that come first, or NULL */
	unsigned holds;             /* those of sv_stale_holds() that stop this removal */
};

/* The profiles on its cluster that a summary's withdrawal waits for; NULL when there are none. */
char *sv_removal_awaited_dependents(const struct sv_summary *summary);
/* Sets the item's "removal". `when` says when it happens if nothing is in the way. */
void sv_removal_predict(json_t *item, struct sv_removal removal, const char *when);
