/*
 * Flux's ignore patterns. They look like git's, but a pattern that matches a directory matches all
 * below it, so a later one can bring back a file from an ignored directory.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

struct sv_ignore {
	struct sv_ignore_rule *rules;
	size_t count;
};

#define sv_auto_ignore sv_auto(sv_ignore_clear) struct sv_ignore

/* Adds the lines of `text`, which apply below `directory`; "" is the root. */
void sv_ignore_add(struct sv_ignore *ignore, const char *directory, const char *text);
/* The last pattern that matches the file decides; if none does, the answer is `otherwise`. */
bool sv_ignore_test(const struct sv_ignore *ignore, const char *path, bool otherwise);
void sv_ignore_clear(struct sv_ignore *ignore);
