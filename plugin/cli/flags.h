/* The flags of a command: its own, and those of the groups that it shares. */
#pragma once

#include "cli/command.h"

/* Where help and the manual put a flag. */
enum cli_section {
	CLI_SECTION_COMMAND,
	CLI_SECTION_FLEET,
	CLI_SECTION_OUTPUT,
	CLI_SECTION_CONNECTION,
	CLI_SECTION_KUBECTL,
	CLI_SECTION_COUNT,
};

struct cli_listed_flag {
	const struct cli_flag *flag;
	enum cli_section section;
};

struct cli_flags {
	struct cli_listed_flag *all;
	size_t count;
};

#define sv_auto_flags sv_auto(cli_flags_clear) struct cli_flags

/* With no command, every shared flag. */
struct cli_flags cli_flags_of(const struct cli_command *command);
void cli_flags_clear(struct cli_flags *flags);

const struct cli_flag *cli_flag_named(const struct cli_flags *flags, const char *name);
const struct cli_flag *cli_flag_lettered(const struct cli_flags *flags, char letter);
/* "ignoreManager" for --ignore-manager. */
char *cli_flag_key(const struct cli_flag *flag);
/* An array of the values that the flag offers with this command. */
json_t *cli_flag_choices(const struct cli_command *command, const struct cli_flag *flag);
/* The usage of the command's arguments, or NULL if it takes none. */
const char *cli_arguments_usage_peek(const struct cli_command *command);
