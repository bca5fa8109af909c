#include "words/commands.h"

#include "commands/commands.h"

extern const struct cli_command cli_command_browse;

static const struct cli_command *const commands[] = {
	&cli_command_drift,     &cli_command_diff,     &cli_command_stale,  &cli_command_health,
	&cli_command_reconcile, &cli_command_prune,    &cli_command_render, &cli_command_inventory,
	&cli_command_clusters,  &cli_command_snapshot, &cli_command_browse, &cli_command_version,
};

const struct cli_command *cli_command_at_peek(size_t index)
{
	return index < SV_COUNT(commands) ? commands[index] : NULL;
}

const struct cli_command *cli_command_find_peek(const char *name)
{
	const struct cli_command *command;
	for (size_t i = 0; (command = cli_command_at_peek(i)); i++)
		if (sv_equal(command->spec->name, name))
			return command;
	return NULL;
}
