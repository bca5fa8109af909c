/* The ${variables} of a file, which a Flux Kustomization may fill in before it applies it. */
#pragma once

#include <stdbool.h>

/* Whether some values for the variables in `written`, each within a line, would give `live`. */
bool sv_variables_may_give(const char *written, const char *live);
