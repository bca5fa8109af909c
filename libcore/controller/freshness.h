/*
 * Whether a ClusterSummary's status is older than its spec. It has no observedGeneration, so the
 * evidence is the order of writes. `history` is an object, at first empty, kept for each summary.
 */
#pragma once

#include <stdint.h>

#include "doc/object.h"

/* How long a controller that is not behind may take to answer an edit. */
#define SV_SETTLE_SECONDS 60

/* Takes note of metadata that has its managedFields. */
void sv_freshness_see_metadata(json_t *history, const json_t *summary);
/* Records a later reading that has the status. True while that status may predate the spec. */
bool sv_freshness_is_unsettled(json_t *history, const json_t *summary, int64_t now,
			       bool controller_stopped);
