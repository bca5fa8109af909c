#pragma once

#include "print/output.h"

/* The list under a comment's verdict: what a reviewer must know without reading on. */
void diff_print_risks(struct cli_out *out, const json_t *report);
