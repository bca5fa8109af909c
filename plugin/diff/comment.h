#pragma once

#include "print/output.h"

/* A DiffReport as a pull-request comment, in Markdown, of a size that GitHub takes. */
void diff_print_comment(struct cli_out *out, const json_t *report);
/* For a run that ended without a report. */
void diff_print_failure_comment(struct cli_out *out, const char *message);
