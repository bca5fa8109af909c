/* SIGINT and SIGTERM cancel the run, so that it can say what it did. A second one kills. */
#pragma once

#include <stdbool.h>
#include <sveltos/sveltos.h>

/* NULL gives the signals their usual effect back. */
void cli_cancel_on_signal(struct sveltos_context *context);
bool cli_interrupted(void);
