/* KUBECTL_EXTERNAL_DIFF: as kubectl does, a program without a shell, given two directories. */
#pragma once

#include "print/output.h"

/* The program, or "" when the flags ask for something else than diffs as text. */
const char *diff_external_peek(const json_t *flags);
/* Runs it on the two sides of diffs that were made with all their context. */
void diff_print_external(struct cli_out *out, const json_t *report);
