/* Deletes exactly the object that was judged, or nothing. */
#pragma once

#include "kube/transport/transport.h"
#include "report/finding.h"

/* Findings of `stale` on one server, as changes: each is open until it has a verdict. */
struct sv_deletions {
	struct sv_finding **all;
	size_t count;
	json_t *live; /* by position, once they are rechecked; null for those that were settled */
};

void sv_deletions_clear(struct sv_deletions *deletions);
/*
 * Puts them in the order of deletion, reads each open one anew, and settles those that are gone or
 * are not as they were judged.
 */
void sv_deletions_recheck(struct sv_api *api, struct sv_deletions *deletions);
/*
 * Deletes the open ones, each on condition that its UID and version are as rechecked. A Namespace
 * or CRD is spared if it holds another of the list that stays.
 */
void sv_deletions_send(struct sv_api *api, const struct sv_deletions *deletions,
		       const atomic_bool *cancelled);
