/* Who gets an object or a release that several profiles have or want. Pure. */
#pragma once

#include "judge/diff/plan.h"

/* Whether the step gets it. A takeover adds a note; a refusal concludes it as a Conflict. */
bool sv_rivals_allow(const struct sv_plan *plan, struct sv_step *step);
/* Concludes as conflicts the objects that two references of one feature define. */
void sv_rivals_find_duplicates(const struct sv_plan *plan, const struct sv_intent *intent,
			       const struct sv_desired *desired);
/* The step that would take over what `removal` lets go of, as it is; or NULL. */
const struct sv_step *sv_rivals_heir_peek(const struct sv_plan *plan,
					  const struct sv_step *removal);
/* Whether the step's own feature is on record as having it. */
bool sv_rivals_holds(const struct sv_step *step);
/* The profile whose summary manages a release, or NULL. */
const struct sv_intent *sv_rivals_manager_peek(const struct sv_plan *plan, struct sv_ref release);
