/* The flags of one command. */
#pragma once

#include "cli/command.h"
#include "options/flags.h"

struct cli_flags {
	const struct sv_flag **all;
	size_t count;
};

#define sv_auto_flags sv_auto(cli_flags_clear) struct cli_flags

/* With no command, those that several commands share. */
struct cli_flags cli_flags_of(const struct cli_command *command);
void cli_flags_clear(struct cli_flags *flags);

const struct sv_flag *cli_flag_named_peek(const struct cli_flags *flags, const char *name);
const struct sv_flag *cli_flag_lettered_peek(const struct cli_flags *flags, char letter);

/* As sv_flag_choices(), with the command's own formats for -o. */
json_t *cli_flag_choices(const struct cli_command *command, const struct sv_flag *flag);
