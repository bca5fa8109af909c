/* Which lines of a hunk's context say what its added and removed lines are about. */
#pragma once

#include "doc/json.h"

/*
 * Takes the lines of one hunk, each with its mark, and drops the context that says nothing. The
 * parents of a changed line always stay. So do its neighbours in a list or a text, and wherever
 * too few of its parents are in sight to rule those out.
 */
json_t *diff_with_bearings(const json_t *lines);
