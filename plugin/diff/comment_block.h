/* One block of diff/blocks.h in a comment. It comes in two parts, as there may be room for one. */
#pragma once

#include "print/output.h"

/* What changes and where, with the message and the notes. */
char *diff_block_head(const struct cli_out *out, const json_t *block);
/* The diff and its variants, or "". More than a few variants show only within `lines`. */
char *diff_block_body(const struct cli_out *out, const json_t *block, size_t lines);
