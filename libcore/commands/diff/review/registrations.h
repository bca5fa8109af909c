/* Clusters that the proposal takes from Sveltos: by deleting them, or the way into them. */
#pragma once

#include "commands/diff/review/review.h"

void sv_review_registrations(struct sv_review *review, struct sv_findings *findings);
