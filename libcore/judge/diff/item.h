/* Steps as the items of a DiffReport. Pure. */
#pragma once

#include "judge/diff/plan.h"
#include "judge/diff/text.h"

/* Whether a step would be the same without the proposal; `baseline` is that one, or NULL. */
bool sv_step_is_unproposed(const struct sv_step *step, const struct sv_step *baseline);

/* As reports give it; an omitted step has no name. */
const char *sv_action_name_peek(enum sv_action action);
/* With a `baseline`, the diff starts from what that step would leave. */
json_t *sv_step_item(const struct sv_step *step, const struct sv_step *baseline,
		     const struct sv_diff_style *style, const struct sv_mask *mask);
