#include "cli/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* As for git and man, $PAGER is a shell command. */
#define PAGER_SCRIPT "export LESS=\"${LESS-FRX}\"; eval \"${PAGER-less}\" 2>/dev/null"
enum {
	SHELL_CANNOT_RUN = 126,
	SHELL_NOT_FOUND = 127
};

extern char **environ;

bool cli_is_terminal(int descriptor)
{
	return isatty(descriptor) && !sv_equal(getenv("TERM"), "dumb");
}

static struct winsize terminal_size(int descriptor)
{
	struct winsize size;
	if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col)
		return (struct winsize){0};
	return size;
}

size_t cli_terminal_columns(int descriptor)
{
	size_t columns = terminal_size(descriptor).ws_col;
	return columns ? columns : 80;
}

static bool wants_color(int descriptor, const json_t *flags)
{
	const char *when = sv_text_at(flags, "color");
	if (sv_true_at(flags, "color") || sv_equal(when, "always"))
		return true;
	return !sv_equal(when, "never") && sv_empty(getenv("NO_COLOR")) &&
	       cli_is_terminal(descriptor);
}

struct cli_out cli_out_for(int descriptor, const json_t *flags)
{
	return (struct cli_out){
		.flags = flags,
		.color = wants_color(descriptor, flags),
		.wide = sv_equal(sv_text_at(flags, "output"), "wide"),
		.no_headers = sv_true_at(flags, "noHeaders"),
	};
}

/* 0, or the errno. */
static int write_all(int descriptor, const char *text)
{
	for (size_t left = strlen(text); left;) {
		ssize_t written = write(descriptor, text, left);
		if (written >= 0) {
			text += written;
			left -= (size_t)written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
		} else if (errno != EINTR) {
			return errno;
		}
	}
	return 0;
}

static bool wants_pager(const char *text, const json_t *flags)
{
	if (sv_true_at(flags, "noPager") || sv_equal(getenv("PAGER"), "") ||
	    !cli_is_terminal(STDOUT_FILENO) || !isatty(STDIN_FILENO))
		return false;
	size_t rows = terminal_size(STDOUT_FILENO).ws_row, lines = 0;
	for (const char *at = text; lines < rows && (at = strchr(at, '\n')); at++)
		lines++;
	return rows && lines == rows;
}

static bool start_pager(const int ends[2], pid_t *pager)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	posix_spawn_file_actions_addclose(&actions, ends[0]);
	posix_spawn_file_actions_addclose(&actions, ends[1]);
	/* The shell has to outlive a Ctrl-C that is meant for the pager. */
	char *arguments[] = {"sh", "-c", "trap : INT; " PAGER_SCRIPT, NULL};
	int failure = posix_spawn(pager, "/bin/sh", &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	return !failure;
}

/* False if there is no pager to run. */
static bool page(const char *text)
{
	int ends[2], status = 0;
	pid_t pager;
	if (pipe(ends) != 0)
		return false;
	bool started = start_pager(ends, &pager);
	close(ends[0]);
	void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);
	if (started)
		write_all(ends[1], text);
	close(ends[1]);
	while (started && waitpid(pager, &status, 0) < 0 && errno == EINTR)
		continue;
	signal(SIGINT, on_interrupt);
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
	return started && code != SHELL_NOT_FOUND && code != SHELL_CANNOT_RUN;
}

bool cli_show(const char *text, const json_t *flags)
{
	if (wants_pager(text, flags) && page(text))
		return true;
	int failure = write_all(STDOUT_FILENO, text);
	if (!failure || failure == EPIPE)
		return true;
	/* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is left */
	cli_complain("cannot write the output: %s", strerror(failure));
	return false;
}

void cli_tell(const struct cli_out *out)
{
	write_all(STDERR_FILENO, sv_buffer_peek(&out->text));
}
