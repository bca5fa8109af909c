/* Which steps to put to the server, and what its answers mean. Pure. */
#pragma once

#include "judge/diff/plan.h"

/* What the plan itself would create or change, which the dry run of one step does not see. */
struct sv_prospects {
	struct sv_map definitions; /* the steps of the CRDs that change */
	struct sv_map settled;     /* and of those that profiles keep as they are */
	bool unforeseen;           /* a chart or a render that failed may bring more */
	bool cluster_unseen;       /* it is taken to be empty, and may serve any kind */
	bool creates;
};

struct sv_prospects sv_prospects_of(const struct sv_plan *plan);
void sv_prospects_clear(struct sv_prospects *prospects);
/* The step that would change the CRD of this step's object, or NULL. */
const struct sv_step *sv_prospects_definition_peek(const struct sv_prospects *prospects,
						   const struct sv_step *step);

/* Whether a dry run would tell more. If not, the step may be concluded without one. */
bool sv_answer_is_needed(const struct sv_prospects *prospects, struct sv_step *step);
/* The dry run of a step, which borrows from it. */
struct sv_call sv_answer_request(struct sv_step *step);
/* False when the caller may not make dry runs; the local prediction then stands. */
bool sv_answer_take(const struct sv_plan *plan, const struct sv_prospects *prospects,
		    struct sv_step *step, const struct sv_call *call);
/* For a step that the server has not judged: its refusal to change an immutable field. */
void sv_answer_foresee(struct sv_step *step);

/* These three are for any dry run that failed. */
bool sv_call_lacks_rights(const struct sv_call *call);
/* What the server said against the content, or NULL if the failure is another. */
const char *sv_call_refusal_peek(const struct sv_call *call);
/* The refusal is of the dry run or of its caller, and need not meet the real write. */
bool sv_call_cannot_be_tried(const struct sv_call *call);
