/* The library's events, on stderr: notices and logs always, progress on a terminal. */
#pragma once

#include <stdint.h>

#include "print/output.h"

struct cli_progress {
	const json_t *flags;
	int64_t quiet_until;
	bool on_screen;
};

struct cli_progress cli_progress_start(const json_t *flags);
/* A sveltos_event_callback; `user_data` is the struct cli_progress. */
void cli_progress_event(const char *text, void *user_data);
/* Takes the progress line away, so that something else can be written. */
void cli_progress_erase(struct cli_progress *progress);
