/* A ClusterSummary's copy of its profile's spec, which the controller does not keep verbatim. */
#pragma once

#include "fleet/fleet.h"

/* Whether a spec, or a part of one, says the same as its copy in a summary of the cluster. */
bool sv_spec_is_copy(const struct sv_cluster *cluster, const json_t *original, const json_t *copy);
/* Whether the profile has changed since the summary got its spec. False when it is gone. */
bool sv_summary_is_outdated(const struct sv_summary *summary);
