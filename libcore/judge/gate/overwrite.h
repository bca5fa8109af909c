/* Which of the hand edits that `drift` finds on an object a deploy would undo. Pure. */
#pragma once

#include "judge/drift/drift.h"

/*
 * Drops the differences that stay in `after`, the object as the deploy leaves it, and those that
 * are no edits. If Sveltos `repairs` the object anyway, only excluded paths are left. Says whether
 * any is.
 */
bool sv_overwrite_sift(struct sv_drift_verdict *verdict, const json_t *live, const json_t *after,
		       bool repairs);
/* Names the fields that are left, and their writers. It has no values, and no masked keys. */
char *sv_overwrite_describe(const struct sv_drift_verdict *verdict, const json_t *live,
			    const struct sv_mask *mask);
