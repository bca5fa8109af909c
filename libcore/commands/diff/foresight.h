/* Stands in for the dry runs that were not made, with what each server says of its kinds. */
#pragma once

#include "commands/diff/preview.h"
#include "judge/diff/answer.h"

/* The connection to the server that gets the step's object, or NULL. */
struct sv_api *sv_step_api_peek(const struct sv_step *step, const struct sv_diff_job *diff);
/* Fails the steps that are sure to be refused. What cannot be read leaves a step as it is. */
void sv_foresee_refusals(struct sv_plan *plan, const struct sv_prospects *prospects,
			 struct sv_diff_job *diff);
