/* What one object would be after a deploy, as far as can be told without the server. Pure. */
#pragma once

#include "judge/diff/plan.h"

/* The step's wanted object as Sveltos would send it. */
json_t *sv_predict_body(const struct sv_step *step);
/* Sets the step's action, `after` and `needs_dry_run` from its `body` and `live`. */
void sv_predict(struct sv_step *step);
/* Makes the step an Update or not, by whether `after`, which it takes over, is another object. */
void sv_predict_take(struct sv_step *step, json_t *after);
