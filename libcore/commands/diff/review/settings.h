#pragma once

#include "commands/diff/review/review.h"

/* A note for each setting that the proposal changes in a selected profile or cluster, or a set. */
void sv_review_settings(const struct sv_review *review, struct sv_findings *findings);
