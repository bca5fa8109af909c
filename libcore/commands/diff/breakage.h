/* A feature that does not render: by the proposal's fault, or for another reason. */
#pragma once

#include "commands/diff/preview.h"

/*
 * Reports each problem of the part as an Error if the proposal causes it, and else as a gap. The
 * Error of a release takes the place of its step, which loses its verdict. Says whether there is an
 * Error.
 */
bool sv_breakage_publish(struct sv_plan *plan, const struct sv_intent *intent,
			 const struct sv_part *part, struct sv_diff_job *diff);
