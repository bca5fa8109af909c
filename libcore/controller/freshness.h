/*
 * Whether a ClusterSummary's status is older than its spec. It has no observedGeneration, so the
 * evidence is the order of writes. `history` is an object, at first empty, kept for each summary.
 */
#pragma once

#include <stdint.h>

#include "doc/object.h"

/* Some changes of spec redeploy nothing, so a running controller's silence ends a doubt. */
#define SV_SETTLE_SECONDS 60

/* Takes note of metadata that has its managedFields. */
void sv_freshness_see_metadata(json_t *history, const json_t *summary);
/* Takes note of a later reading, with status, and answers for it. */
bool sv_freshness_is_unsettled(json_t *history, const json_t *summary, int64_t now,
			       bool controller_stopped);
