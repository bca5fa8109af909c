#include "cli/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static struct sveltos_context *_Atomic running;
static atomic_bool interrupted;

static void on_signal(int number)
{
	struct sveltos_context *context = running;
	if (atomic_exchange(&interrupted, true) || !context) {
		signal(number, SIG_DFL);
		raise(number);
	} else {
		sveltos_cancel(context);
	}
}

void cli_cancel_on_signal(struct sveltos_context *context)
{
	running = context;
	struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
	sigemptyset(&action.sa_mask);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

bool cli_interrupted(void)
{
	return interrupted;
}
