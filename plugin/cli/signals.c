#include "cli/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/teardown.h"
#include "cli/terminal.h"

/* No stack of ours grows this far, so a fault within it is a stack that could not grow. */
#define STACK_REACH ((uintptr_t)16 << 20)
/* Enough to remove the deepest tree of files. */
#define HANDLER_STACK_BYTES (1 << 20)

static struct sveltos_context *_Atomic running;
static void (*_Atomic restore_screen)(void);
static atomic_bool interrupted;
static uintptr_t stack_top;

static void leave_screen(void)
{
	void (*restore)(void) = restore_screen;
	if (restore)
		restore();
}

static void end_for_memory(void)
{
	static const char message[] =
		"error: out of memory, so the run is incomplete; allow it more, "
		"select fewer clusters or lower --concurrency\n";
	leave_screen();
	ssize_t written = write(STDERR_FILENO, message, sizeof(message) - 1);
	(void)written;
	_exit(CLI_EXIT_TROUBLE);
}

void cli_end_for_memory(void)
{
	sv_on_out_of_memory(end_for_memory);
	sv_out_of_memory();
}

static void end_by_signal(int number)
{
	sv_teardown();
	leave_screen();
	sigset_t own;
	sigemptyset(&own);
	sigaddset(&own, number);
	signal(number, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &own, NULL);
	raise(number);
	/* The first process of a container is not killed by its own signals. */
	_exit(CLI_EXIT_TROUBLE);
}

static void on_deadly_signal(int number, siginfo_t *cause, void *registers)
{
	(void)registers;
	if (number == SIGSEGV && stack_top - (uintptr_t)cause->si_addr < STACK_REACH)
		sv_out_of_memory();
	end_by_signal(number);
}

static void on_stop_signal(int number)
{
	struct sveltos_context *context = running;
	if (atomic_exchange(&interrupted, true) || (!context && !restore_screen))
		end_by_signal(number);
	if (context)
		sveltos_cancel(context);
}

/* What nohup ignores stays ignored, and a sanitizer keeps its handlers. */
static void catch_if_default(int number, const struct sigaction *action)
{
	struct sigaction earlier;
	if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
		sigaction(number, action, NULL);
}

void cli_guard_exits(void)
{
	static const int deadly[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
				     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
	static char handler_stack[HANDLER_STACK_BYTES];
	sv_on_out_of_memory(end_for_memory);
	stack_top = (uintptr_t)__builtin_frame_address(0);
	sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof(handler_stack)}, NULL);

	struct sigaction stop = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
	struct sigaction end = {.sa_sigaction = on_deadly_signal,
				.sa_flags = SA_SIGINFO | SA_ONSTACK};
	sigemptyset(&stop.sa_mask);
	sigemptyset(&end.sa_mask);
	sigaction(SIGINT, &stop, NULL);
	sigaction(SIGTERM, &stop, NULL);
	catch_if_default(SIGHUP, &stop);
	for (size_t i = 0; i < SV_COUNT(deadly); i++)
		catch_if_default(deadly[i], &end);
	signal(SIGPIPE, SIG_IGN);
}

void cli_cancel_on_signal(struct sveltos_context *context)
{
	running = context;
}

void cli_guard_screen(void (*restore)(void))
{
	restore_screen = restore;
}

bool cli_interrupted(void)
{
	return interrupted;
}
