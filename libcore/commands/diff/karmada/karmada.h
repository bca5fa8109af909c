/* What Karmada would give its members, as things stand or with the proposal. Contacts no member. */
#pragma once

#include "commands/diff/review/change_count.h"
#include "commands/diff/review/review.h"

/* Once the review's scan has its members. What -n or KIND/NAME hides counts as `elsewhere`. */
void sv_karmada_preview(struct sv_review *review, struct sv_change_count *shown,
			struct sv_change_count *elsewhere, struct sv_findings *findings);
