#include <fcntl.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/allocators.h"
#include "cli/run.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "words/complete.h"
#include "words/help.h"
#include "words/manual.h"
#include "words/parse.h"

static int show(const struct cli_out *out)
{
	return cli_show(sv_buffer_peek(&out->text), out->flags) ? 0 : CLI_EXIT_TROUBLE;
}

static int dispatch(const char *const *words, bool wants_help)
{
	sv_auto_invocation invocation = {0};
	sv_auto_error err = {0};
	bool understood = cli_parse(words, &invocation, &err);
	const struct cli_command *command = invocation.command;
	wants_help |= sv_true_at(invocation.flags, "help");
	if (command ? wants_help : understood) {
		sv_auto_out out = cli_out_for(STDOUT_FILENO, invocation.flags);
		cli_print_help(&out, command);
		/* Flags without a command are a script's mistake, so they must fail. */
		if (wants_help || !words[0])
			return show(&out);
		cli_tell(&out);
		cli_complain("name a command");
		return CLI_EXIT_TROUBLE;
	}
	if (!understood || !command)
		return cli_fail(&invocation, "%s\nSee '" CLI_NAME "%s%s --help'.", err.text,
				command ? " " : "", command ? command->spec->name : "");
	return command->run ? command->run(&invocation) : cli_run(&invocation);
}

/* JSON trees are very many small blocks, which are freed together. */
static void tune_allocator(void)
{
#ifdef __GLIBC__
	/* Fast bins only put off merging them until they have left the processor's cache. */
	mallopt(M_MXFAST, 0); // NOLINT(concurrency-mt-unsafe): there is one thread yet
	/* Otherwise a thread's heap grows by one page for each system call. */
	mallopt(M_TOP_PAD, 16 << 20); // NOLINT(concurrency-mt-unsafe)
#endif
}

/* Otherwise a socket or file would take a closed one's number, and be sent our output. */
static bool open_standard_descriptors(void)
{
	for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
		if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor)
			return false;
	return true;
}

int main(int argc, char **argv)
{
	if (!open_standard_descriptors())
		return CLI_EXIT_TROUBLE;
	cli_guard_exits();
	tune_allocator();
	sv_allocators_guard();
	const char *const *words = (const char *const *)argv + (argc > 0);
	if (sv_equal(words[0], "__complete")) {
		sv_auto_out out = {0};
		cli_complete(&out, words + 1);
		return show(&out);
	}
	if (sv_equal(words[0], "__manual") && argc == 3)
		return cli_write_manual(words[1]);
	if (sv_equal(words[0], "--version"))
		return dispatch(SV_WORDS("version", "--client"), false);
	bool wants_help = sv_equal(words[0], "help");
	return dispatch(words + wants_help, wants_help);
}
