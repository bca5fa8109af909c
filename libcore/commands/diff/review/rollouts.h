/* How fast a change goes to the clusters of a profile that has a maxUpdate. */
#pragma once

#include "commands/diff/review/review.h"

/* For a profile that changes something on a cluster. */
void sv_review_add_rollout(struct sv_review *review, const struct sv_intent *intent);
/* When the jobs have ended: a note for each profile that changes more clusters than its maxUpdate.
 */
void sv_review_rollouts(const struct sv_review *review, struct sv_findings *findings);
