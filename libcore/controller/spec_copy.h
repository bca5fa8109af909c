/* A ClusterSummary's copy of its profile's spec, which the controller does not keep verbatim. */
#pragma once

#include "fleet/fleet.h"

/* Whether the profile has changed since the summary got its spec. False when it is gone. */
bool sv_summary_is_outdated(const struct sv_summary *summary);
