/* Runs a command in the library and shows its report. */
#pragma once

#include <sveltos/sveltos.h>

#include "cli/invocation.h"

/* These two give the exit status. */
int cli_run(const struct cli_invocation *invocation);
/* `text` is the report as the library gives it. */
int cli_present(const struct cli_invocation *invocation, const char *text,
		enum sveltos_status status);

/* A report's notes, gaps and summary. */
void cli_print_closing(struct cli_out *out, const struct cli_command *command, const json_t *report,
		       enum sveltos_status status);

/* The report on a request, which is not shown. With `flags`, notices go to stderr. */
json_t *cli_ask(const json_t *request, const json_t *flags, struct sv_error *err);
/* A report whose items are the {name}s of the "clusters" or the "profiles". */
json_t *cli_ask_names(const char *what, const json_t *flags, struct sv_error *err);

/* Says why there is no report, and returns the exit status for that. */
int cli_fail(const struct cli_invocation *invocation, const char *format, ...) SV_PRINTF(2);
