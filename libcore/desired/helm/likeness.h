/* Whether a line was made by the same template and input as two others, chance aside. Pure. */
#pragma once

#include <stdbool.h>

#define SV_PEM_START "-----BEGIN "

/* `line` and `twin` are two renders. `earlier` must have their common words, and no others. */
bool sv_line_is_alike(const char *line, const char *twin, const char *earlier);
