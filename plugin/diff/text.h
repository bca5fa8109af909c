#pragma once

#include "print/output.h"

/* A DiffReport's items, for a terminal. */
void diff_print_text(struct cli_out *out, const json_t *report);
