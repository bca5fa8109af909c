#pragma once

#include "print/output.h"

/* A unified diff at the indent; with colour, the words that changed are marked. */
void cli_print_unified(struct cli_out *out, const char *diff);
