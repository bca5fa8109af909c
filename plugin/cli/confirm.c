#include "cli/confirm.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/signals.h"
#include "cli/terminal.h"
#include "print/notes.h"
#include "print/report.h"

#define INTERRUPT_CHECK_MS 100

void cli_confirm_print(const struct cli_confirmation *confirmation, struct cli_out *out,
		       const json_t *change_set)
{
	const struct cli_command *command = confirmation->command;
	cli_out_begin(out, change_set);
	(command->print_changes ? command->print_changes : command->print)(out, change_set);
	cli_print_notes(out, change_set);
	cli_print_gaps(out, change_set);
}

char *cli_confirm_question(const struct cli_confirmation *confirmation, const json_t *change_set)
{
	size_t count = json_array_size(sv_at(change_set, "items"));
	sv_auto_free char *which = count == 1 ? sv_copy("this") : sv_format("these %zu", count);
	return sv_format(
		"%s %s? [y]es, [N]o%s%s: ", sv_or(confirmation->command->question, "Change"), which,
		sv_true_at(change_set, "oneByOne") ? ", [o]ne by one" : "",
		confirmation->one_by_one ? ", [q]uit" : "");
}

bool cli_confirm_answer(struct cli_confirmation *confirmation, const json_t *change_set,
			const char *typed, enum sveltos_answer *answer)
{
	sv_auto_free char *trimmed = sv_trim(typed);
	sv_auto_free char *word = sv_lower(trimmed);
	if (sv_one_of(word, "y", "yes") || (sv_equal(word, "all") && !confirmation->one_by_one))
		*answer = SVELTOS_YES;
	else if (sv_one_of(word, "", "n", "no", "none"))
		*answer = SVELTOS_NO;
	else if (sv_one_of(word, "q", "quit"))
		*answer = SVELTOS_STOP;
	else if (sv_one_of(word, "o", "one", "one by one") && sv_true_at(change_set, "oneByOne"))
		*answer = SVELTOS_ONE_BY_ONE;
	else
		return false;
	confirmation->one_by_one |= *answer == SVELTOS_ONE_BY_ONE;
	return true;
}

/* NULL at the end of input or on an interrupt, which a blocking read would sleep through. */
static char *read_line(void)
{
	sv_auto_buffer line = {0};
	struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
	while (!cli_interrupted()) {
		char byte;
		if (poll(&input, 1, INTERRUPT_CHECK_MS) <= 0)
			continue;
		if (read(STDIN_FILENO, &byte, 1) != 1)
			break;
		if (byte == '\n')
			return sv_buffer_take(&line);
		sv_buffer_add_char(&line, byte);
	}
	return NULL;
}

enum sveltos_answer cli_confirm_ask(struct cli_confirmation *confirmation, const json_t *change_set,
				    const json_t *flags)
{
	sv_auto_out out = cli_out_for(STDERR_FILENO, flags);
	cli_confirm_print(confirmation, &out, change_set);
	cli_blank_line(&out);
	cli_tell(&out);
	sv_auto_free char *question = cli_confirm_question(confirmation, change_set);
	for (;;) {
		fputs(question, stderr);
		sv_auto_free char *typed = read_line();
		enum sveltos_answer answer = SVELTOS_STOP;
		if (!typed || cli_confirm_answer(confirmation, change_set, typed, &answer)) {
			fputc('\n', stderr);
			return answer;
		}
	}
}
