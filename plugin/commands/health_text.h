/* A HealthReport for people: the worst first, equal causes once, and the healthy in one line. */
#pragma once

#include "print/output.h"

void cli_print_health(struct cli_out *out, const json_t *report);
/* The bindings that are not healthy; with --all, every one. */
void cli_print_health_names(struct cli_out *out, const json_t *report);
