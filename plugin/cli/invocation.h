/* A command line that has been read. */
#pragma once

#include "base/error.h"
#include "cli/command.h"
#include "options/commands.h"

struct cli_invocation {
	const struct cli_command *command; /* NULL if none was named */
	json_t *flags;                     /* by request key, with "arguments" */
	const struct sv_flag *awaiting;    /* the last word is this flag, and lacks its value */
	bool flags_ended;                  /* by "--" */
};

#define sv_auto_invocation sv_auto(cli_invocation_clear) struct cli_invocation

void cli_invocation_clear(struct cli_invocation *invocation);

/* The request for `command`, of those flags that it takes. */
json_t *cli_request(const struct sv_command *command, const json_t *flags);
