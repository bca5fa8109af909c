/* The plugin's commands. */
#pragma once

#include "cli/command.h"

/* In the order of the help text. NULL past the last. */
const struct cli_command *cli_command_at_peek(size_t index);
const struct cli_command *cli_command_find_peek(const char *name);
