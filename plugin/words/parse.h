/* Reads a command line as kubectl reads its own. */
#pragma once

#include "cli/invocation.h"

/* `words` ends with NULL. On failure `invocation` holds what could be understood. */
bool cli_parse(const char *const *words, struct cli_invocation *invocation, struct sv_error *err);
