/* Which clusters a ClusterSet or Set would select once clusters or the set have changed. Pure. */
#pragma once

#include "fleet/fleet.h"

/*
 * Its next status.selectedClusterRefs: those selected now that still qualify, then others up to
 * maxReplicas. `*arbitrary` is set when Sveltos has more clusters to choose from than places.
 */
json_t *sv_set_select(const json_t *set, const struct sv_fleet *fleet, bool *arbitrary,
		      struct sv_error *err);
