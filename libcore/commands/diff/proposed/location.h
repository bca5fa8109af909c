/* The file and line of the proposal that an item is due to: its "location". */
#pragma once

#include "commands/diff/proposed/changes.h"
#include "judge/diff/plan.h"

/*
 * Gives `details` the location of the value at `pointer` ("" for the whole) in a proposed object.
 * If that value is a text of several lines, `line` counts within it from 1; else it is 0. Does
 * nothing unless a file that can be opened proposes the object.
 */
void sv_locate(json_t *details, const struct sv_changes *changes, struct sv_ref ref,
	       const char *pointer, json_int_t line);
/* The same for a file of a --source checkout. `directory` is "" where there is none. */
void sv_locate_in_checkout(json_t *details, const char *directory, const char *path,
			   json_int_t line);
/*
 * The same for whichever proposed object brings the step about: the source that holds its object,
 * else its profile, another input or its cluster. A location that `details` has is kept.
 */
void sv_locate_step(json_t *details, const struct sv_changes *changes, struct sv_renderer *renderer,
		    const struct sv_step *step);
