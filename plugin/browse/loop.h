/* The browser's main loop. */
#pragma once

#include "doc/json.h"

/* Runs until the user quits. Gives the exit status. */
int browse_run(const json_t *flags);
