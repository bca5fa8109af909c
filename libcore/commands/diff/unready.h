/* What the proposal means for clusters that no selector picks until they are ready. */
#pragma once

#include "commands/diff/preview.h"

/* Takes note of what a ready cluster's plan shows, or says that its cluster is not ready. */
void sv_review_readiness(const struct sv_cluster_review *cluster);
/*
 * Once the jobs have ended: a note for each profile that such a cluster will get, or lose. What no
 * ready cluster previews is a gap, or an Error if the proposal keeps it from rendering.
 */
void sv_review_unready(struct sv_preview *preview, struct sv_findings *findings);
