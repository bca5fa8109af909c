/* Which profiles a proposal affects on a cluster, told without contacting it. */
#pragma once

#include "commands/diff/proposed/changes.h"
#include "judge/diff/intent.h"

/* The intents of one cluster, on one side of the proposal. */
struct sv_side {
	struct sv_scan *scan;
	struct sv_intents *intents;
};

/*
 * Sets `touched` in the intents of `after`, adds the holds and doubts of the changes that they use,
 * and marks those changes as used. `before.scan` is NULL unless --only-proposed.
 */
void sv_touch_mark(const struct sv_changes *changes, struct sv_side after, struct sv_side before);
