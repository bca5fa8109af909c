/* Markdown that cluster text cannot break out of. Print the results with CLI_PLAIN. */
#pragma once

#include "print/output.h"

/* For running text and table cells: no markup, HTML, link or mention survives. */
char *cli_markdown_text(const char *text);
/* A code block, fenced with more backticks than `text` has in a row. */
void cli_markdown_fence(struct cli_out *out, const char *language, const char *text);
