#include "kube/startup.h"

#include <jansson.h>
#include <pthread.h>
#include <signal.h>

#include "base/allocators.h"

static void start(void)
{
	sv_allocators_guard();
	sv_allocators_start_curl();
	json_object_seed(0);

	struct sigaction action;
	if (sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
		action.sa_handler = SIG_IGN;
		sigaction(SIGPIPE, &action, NULL);
	}
}

void sv_startup(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, start);
}
