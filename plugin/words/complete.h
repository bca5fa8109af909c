#pragma once

#include "print/output.h"

/*
 * Answers kubectl's completion: `words` follow "sveltos" and end with the partial word, then NULL.
 * Prints "word<TAB>description" lines, then ":" and the directives for the shell.
 */
void cli_complete(struct cli_out *out, const char *const *words);
