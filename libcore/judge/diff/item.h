/* Steps as the items of a DiffReport. Pure. */
#pragma once

#include "judge/diff/plan.h"
#include "judge/diff/text.h"

/* What would be done to the object without the proposal. NULL for nothing, or no `baseline`. */
const struct sv_step *sv_step_twin_peek(const struct sv_step *step, const struct sv_plan *baseline);
/* Whether a step has a verdict, and another one than in the `baseline` plan, if there is that. */
bool sv_step_is_listed(const struct sv_step *step, const struct sv_plan *baseline);
/* The pointers of the fields that the proposal edits in vain, since driftExclusions drop them. */
json_t *sv_step_excluded_edits(const struct sv_step *step, const struct sv_step *twin);

/* With a `baseline`, the diff starts from what that step would leave. */
struct sv_finding sv_step_finding(const struct sv_step *step, const struct sv_step *baseline,
				  const struct sv_options *options, const struct sv_mask *mask);
