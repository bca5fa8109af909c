#pragma once

#include "print/output.h"

/*
 * A DiffReport as annotations for GitHub Actions. If GITHUB_STEP_SUMMARY names a file, the comment
 * is appended to it, so that one preview gives both.
 */
void diff_print_github(struct cli_out *out, const json_t *report);
/* The same for a run that ended without a report. */
void diff_print_github_failure(struct cli_out *out, const char *message);
