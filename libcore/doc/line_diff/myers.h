/* The edits between two sequences, by Myers' greedy method. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct sv_sequence {
	size_t *symbols;
	bool *changed; /* starts all false */
	size_t count;
};

/* Marks what is deleted from `before` and inserted in `after`. Symbols are below `alphabet`. */
void sv_myers_compare(const struct sv_sequence *before, const struct sv_sequence *after,
		      size_t alphabet);
