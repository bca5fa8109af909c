/* Deletes exactly the object that was judged, or nothing. */
#pragma once

#include "kube/api.h"

/*
 * A deletion is a StaleReport's item. It is open until one of these gives it an "action", and the
 * "outcome" that explains that.
 */
bool sv_deletion_is_open(const json_t *deletion);
void sv_deletion_settle(json_t *deletion, const char *action, const char *format, ...) SV_PRINTF(3);

/* Contents before what holds or defines them; restoring goes the other way. */
void sv_deletions_order(json_t *deletions);
/*
 * Reads each open one anew, and settles those that are gone or are not as they were judged. Gives
 * the live objects by position, null for the settled ones.
 */
json_t *sv_deletions_recheck(struct sv_api *api, json_t *deletions);
/* One at a time, each on condition that it still is what `live` holds. */
void sv_deletions_send(struct sv_api *api, json_t *deletions, const json_t *live,
		       const atomic_bool *cancelled);
