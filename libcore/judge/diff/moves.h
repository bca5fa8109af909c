/*
 * Objects and releases that pass from one owner to another. Sveltos does not move them: unless the
 * newcomer can take one over, the old owner deletes it and the newcomer creates it again. Pure.
 */
#pragma once

#include "judge/diff/plan.h"

/* Makes the step one that creates, once `holder` has deleted what is there. */
void sv_move_by_deletion(struct sv_step *step, const struct sv_intent *holder);
/* For a claim on an object that a release has or gets. False if it is concluded as an Error. */
bool sv_move_through_helm(const struct sv_plan *plan, struct sv_step *step);
/* Whether `holder`, which lets the step's release go, uninstalls it and does not hand it over. */
bool sv_move_uninstalls(const struct sv_step *step, const struct sv_intent *holder);
/*
 * After sv_plan_settle(): explains each move, or makes it a Conflict if the deletion that it waits
 * for never comes. True if there was such a one, so that the plan must be settled again.
 */
bool sv_moves_settle(struct sv_plan *plan);
