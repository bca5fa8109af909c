/* Where output goes: colour, the pager, and writes that fail. */
#pragma once

#include "print/output.h"

enum {
	CLI_EXIT_TROUBLE = 2
};

/* A terminal that understands escape sequences. */
bool cli_is_terminal(int descriptor);
size_t cli_terminal_columns(int descriptor);

/* An empty output, set up for `descriptor` by the flags. */
struct cli_out cli_out_for(int descriptor, const json_t *flags);

/*
 * Writes to stdout, through the pager if the text would scroll away. False, after a message, if
 * it was lost; a reader that has had enough is no failure.
 */
bool cli_show(const char *text, const json_t *flags);
/* Writes to stderr. */
void cli_tell(const struct cli_out *out);
