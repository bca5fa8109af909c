#include "cli/flags.h"

struct cli_flags cli_flags_of(const struct cli_command *command)
{
	struct cli_flags flags = {0};
	for (const struct sv_flag *flag = sv_flags; flag->name; flag++) {
		bool taken = command ? flag->commands & command->spec->id
				     : __builtin_popcount(flag->commands) > 1 && !flag->own;
		if (taken && flag->section != SV_SECTION_NONE)
			*SV_APPEND(flags.all, flags.count) = flag;
	}
	return flags;
}

void cli_flags_clear(struct cli_flags *flags)
{
	free(flags->all);
	*flags = (struct cli_flags){0};
}

const struct sv_flag *cli_flag_named_peek(const struct cli_flags *flags, const char *name)
{
	for (size_t i = 0; i < flags->count; i++)
		if (sv_equal(flags->all[i]->name, name))
			return flags->all[i];
	return NULL;
}

const struct sv_flag *cli_flag_lettered_peek(const struct cli_flags *flags, char letter)
{
	for (size_t i = 0; letter && i < flags->count; i++)
		if (flags->all[i]->letter == letter)
			return flags->all[i];
	return NULL;
}

json_t *cli_flag_choices(const struct cli_command *command, const struct sv_flag *flag)
{
	json_t *choices = sv_flag_choices(flag, command ? command->spec : NULL);
	if (command && sv_equal(flag->name, "output"))
		for (const struct cli_format *own = command->formats; own && own->name; own++)
			sv_json_add_unique(choices, own->name);
	return choices;
}
