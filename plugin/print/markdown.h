/* Markdown that cluster text cannot break out of. Print the results with CLI_PLAIN. */
#pragma once

#include "print/output.h"

/* For running text and table cells: no markup, HTML, link or mention survives. */
char *cli_markdown_text(const char *text);
/* A code block, fenced with more backticks than `text` has in a row. */
void cli_markdown_fence(struct cli_out *out, const char *language, const char *text);
/* A list item, on one line and cut short if it is long. `label` is ours, and may be "". */
void cli_markdown_bullet(struct cli_out *out, const char *label, const char *text);
/* One for each of `texts`, up to `most` of them or about `bytes`; then how many are left out. */
void cli_markdown_list(struct cli_out *out, const char *label, const json_t *texts, size_t most,
		       size_t bytes);
