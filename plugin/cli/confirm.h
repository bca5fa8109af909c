/* The question that comes before a write; the command line and the browser both ask it. */
#pragma once

#include <sveltos/sveltos.h>

#include "cli/command.h"

struct cli_confirmation {
	const struct cli_command *command;
	bool one_by_one; /* chosen earlier in this run */
};

void cli_confirm_print(const struct cli_confirmation *confirmation, struct cli_out *out,
		       const json_t *change_set);
/* "Delete these 3? [y]es, [N]o, [o]ne by one: " */
char *cli_confirm_question(const struct cli_confirmation *confirmation, const json_t *change_set);
/* False if `typed` is none of the answers on offer. Nothing typed is no. */
bool cli_confirm_answer(struct cli_confirmation *confirmation, const json_t *change_set,
			const char *typed, enum sveltos_answer *answer);

/* Shows the change set on stderr and reads the answer from stdin. */
enum sveltos_answer cli_confirm_ask(struct cli_confirmation *confirmation, const json_t *change_set,
				    const json_t *flags);
