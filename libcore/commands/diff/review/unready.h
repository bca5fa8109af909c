/* What the proposal means for clusters that no selector picks until they are ready. */
#pragma once

#include "commands/diff/review/review.h"

/* Takes note of what a ready cluster's plan shows, or says that its cluster is not ready. */
void sv_review_readiness(const struct sv_cluster_review *cluster);
/*
 * Once the jobs have ended: a note for each profile that such a cluster will get, or lose. If that
 * is all that the proposal does, it is a gap, since nothing of the change could be seen.
 */
void sv_review_unready(struct sv_review *review, struct sv_findings *findings);
