/* What a server would refuse of a step that no dry run has tried. Pure. */
#pragma once

#include "judge/diff/plan.h"

/* Whether a webhook or policy may change an object before it is validated. */
enum sv_mutation {
	SV_MUTATION_UNKNOWN,
	SV_MUTATION_NONE,
	SV_MUTATION_POSSIBLE,
};

/* `mutators` are all of a cluster's mutating webhook configurations and policies, or NULL. */
enum sv_mutation sv_mutation_of(const json_t *mutators, const json_t *crd);

/* Whether it is sent by server-side apply, which refuses the unknown fields that others drop. */
bool sv_step_is_applied(const struct sv_step *step);
/* Whether it has no field or type that its live object does not show to be right. */
bool sv_step_keeps_shape(const struct sv_step *step);

/* These add to `faults`; see desired/proposal/fault.h. What needs no schema: */
void sv_refusal_check_syntax(const struct sv_step *step, json_t *faults);
/* By a shape, as in desired/proposal/shape.h. */
void sv_refusal_check_shape(const struct sv_step *step, const json_t *shape, json_t *faults);
/* By its CRD. What a mutation might mend goes to `mendable`. */
void sv_refusal_check_crd(const struct sv_step *step, const json_t *crd, json_t *faults,
			  json_t *mendable);

/* Moves to `faults` those of `mendable` that nothing is likely to mend. */
void sv_refusal_settle(enum sv_mutation mutation, json_t *mendable, json_t *faults);
/* Fails the step for its faults, or notes the mendable ones. `discreet` quotes none of it. */
void sv_refusal_conclude(struct sv_step *step, const json_t *faults, const json_t *mendable,
			 bool discreet);
