/* What every format says of a block, beside its objects and its diff. */
#pragma once

#include "print/output.h"

/* The notes of its items, each once. One that does not hold for all says for which. */
json_t *diff_block_notes(const struct cli_out *out, const json_t *block);
/* A sentence on how the other items differ from the one that is shown, or "". */
char *diff_block_caveat(const struct cli_out *out, const json_t *block);
/* A variant in the form of a hunk: where it is, and what in it is not as in the block's model. */
char *diff_variant_text(const struct cli_out *out, const json_t *block, const json_t *variant);
