/*
 * A proposal that lifts a hold answers for all that waited behind it, though the plan without the
 * proposal has the same steps. Pure.
 */
#pragma once

#include "judge/diff/plan.h"

/* At the start: sets `touched` where a hold may be lifted, so that it is read. */
void sv_lifts_expect(struct sv_plan *plan, const struct sv_plan *baseline);
/* Once both plans are judged: sets `lifted` and `let_loose`, and corrects `touched`. */
void sv_lifts_settle(struct sv_plan *plan, const struct sv_plan *baseline);
