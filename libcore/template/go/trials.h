/*
 * Go leaves some things to chance, such as the order of a map. A render that meets one is repeated
 * with other outcomes, and its result is known if all of these trials agree.
 */
#pragma once

#include "template/go/slice.h"

/* `{0}` is the first trial, which leaves every order as it is. */
struct sv_trials {
	size_t number;
	size_t draws;  /* of orders, in this trial */
	size_t widest; /* the most items that any order had */
};

/* Fills `order` with 0 to `count` - 1, as this trial arranges them. */
void sv_trials_draw(struct sv_trials *trials, size_t *order, size_t count);
/*
 * Goes on to the next trial, if there is one. The second reverses every order; some shuffle each on
 * its own; the rest give each item a turn to come first, and last. When they are `costly`, only the
 * first three are made.
 */
bool sv_trials_next(struct sv_trials *trials, bool costly);

/* Whether two outputs are the same once parsed. The order of keys and of objects plays no part. */
bool sv_outputs_agree(struct sv_slice first, struct sv_slice second);
