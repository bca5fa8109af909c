#pragma once

#include "print/output.h"

/* A line on the release of Sveltos that a report names, and how that is known. */
void cli_print_installed(struct cli_out *out, const json_t *report);
