/* Puts the exit status of a DiffReport into words. */
#pragma once

#include "print/output.h"

/* Whether changes with this action raise the exit status, under the flags of `out`. */
bool diff_action_fails(const struct cli_out *out, const char *action);
/* "1 delete, 60 updates", or "". */
char *diff_counts(const json_t *items);
/* What to say of a report that has no findings and yet tells of a change; else NULL. */
const char *diff_no_findings_peek(const json_t *report);
/* "Passes: ...", "Fails on ..." or "Incomplete: ...". It holds nothing of the user's text. */
char *diff_verdict(const struct cli_out *out, const json_t *report);
