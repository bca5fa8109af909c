/* Why workloads are unfinished, from their pods. */
#pragma once

#include "commands/health/probes.h"

/* One list for each namespace that has an unfinished workload. A crash makes it Unhealthy. */
void sv_probes_explain_by_pods(struct sv_probes *probes, struct sv_api *api);
