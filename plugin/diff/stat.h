#pragma once

#include "print/output.h"

/* --stat: a table with a row for each object and diff. */
void diff_print_stat(struct cli_out *out, const json_t *report);
