#pragma once

#include "commands/diff/review/review.h"

/*
 * A note for each object whose hand edits would be undone by a deploy that the proposal starts, and
 * that Sveltos would not have repaired anyway. Says whether there is one, even if it is not shown.
 */
bool sv_review_hand_edits(const struct sv_cluster_review *cluster);
