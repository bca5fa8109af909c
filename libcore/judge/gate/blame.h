/* Which failures of a render are a proposal's doing. Pure. */
#pragma once

#include "judge/diff/plan.h"
#include "report/finding.h"

/* Whether Sveltos would fail in the same way. Other problems are limits of what we can see. */
bool sv_problem_is_fault(const struct sv_problem *problem);
/* Whether `former`, the render without the proposal, has it too. `former` may be NULL. */
bool sv_problem_is_old(const struct sv_problem *problem, const struct sv_desired *former);
/* Whether a controller makes that Secret of `object`, as of a Certificate. */
bool sv_object_makes_secret(const json_t *object, struct sv_ref secret);
/* Whether a controller may yet make the missing source of `object`. */
bool sv_problem_awaits(const struct sv_problem *problem, const json_t *object);
/* Whether it is a chart that may fail only for want of something that the plan creates. */
bool sv_problem_may_pass(const struct sv_problem *problem, const struct sv_plan *plan);

/* The line that the failure of a template, script or YAML text names, or 0. */
json_int_t sv_line_named_in(const char *text);
/* What in the profile brings it about, as a JSON Pointer; NULL if that is as in `former_spec`. */
char *sv_problem_pointer(const struct sv_problem *problem, const struct sv_desired *desired,
			 const json_t *former_spec);

/* An Error that the plugin has found by itself, with no dry run. */
struct sv_finding sv_local_error(struct sv_place place, const char *message);
/* The same about an object of the management cluster. */
struct sv_finding sv_management_error(struct sv_ref ref, const char *message);
