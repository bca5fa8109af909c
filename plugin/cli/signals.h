/*
 * How the process ends. SIGINT, SIGTERM and SIGHUP ask the work to stop, so that it can say what it
 * did. A second one, any other deadly signal or a lack of memory removes the private files, kills
 * the child programs and ends the process at once.
 */
#pragma once

#include <stdbool.h>
#include <sveltos/sveltos.h>

/* Call it first in main(). */
void cli_guard_exits(void);
/* Like sv_out_of_memory(), but also works before cli_guard_exits(). */
_Noreturn void cli_end_for_memory(void);

/* With NULL, there is no work to ask, and the first signal ends the process. */
void cli_cancel_on_signal(struct sveltos_context *context);
/*
 * For a screen that watches cli_interrupted() itself. `restore` runs before an abrupt end, perhaps
 * in a signal handler. NULL undoes this.
 */
void cli_guard_screen(void (*restore)(void));
bool cli_interrupted(void);
