/* Reads what a deleted Namespace or CRD takes along, and says so. */
#pragma once

#include "commands/diff/review/review.h"

/* For those that a plan deletes. */
void sv_review_contents(const struct sv_cluster_review *cluster);
/* For those of the management cluster that the proposal itself deletes. */
void sv_review_management_contents(struct sv_review *review, struct sv_findings *findings);
