/* Steps as the items of a DiffReport. Pure. */
#pragma once

#include "judge/diff/plan.h"
#include "judge/diff/text.h"

/* Whether a step would be the same without the proposal; `baseline` is that one, or NULL. */
bool sv_step_is_unproposed(const struct sv_step *step, const struct sv_step *baseline);

/* With a `baseline`, the diff starts from what that step would leave. */
struct sv_finding sv_step_finding(const struct sv_step *step, const struct sv_step *baseline,
				  const struct sv_options *options, const struct sv_mask *mask);
