#include <unistd.h>

#include "browse/loop.h"
#include "cli/run.h"
#include "cli/terminal.h"

static int run(const struct cli_invocation *invocation)
{
	if (!isatty(STDIN_FILENO) || !cli_is_terminal(STDOUT_FILENO)) {
		cli_complain(
			"browse needs a terminal; health, drift and stale print the same reports");
		return CLI_EXIT_TROUBLE;
	}
	/* A first request on the plain terminal, where a login can prompt and an error stays. */
	sv_auto_error err = {0};
	json_auto_t *names = cli_ask_names("clusters", invocation->flags, &err);
	const json_t *gap = json_array_get(sv_at(names, "gaps"), 0);
	if (!names || (gap && !json_array_size(sv_at(names, "items")))) {
		cli_complain("%s", names ? sv_text_at(gap, "message") : err.text);
		return CLI_EXIT_TROUBLE;
	}
	return browse_run(invocation->flags);
}

const struct cli_command cli_command_browse = {
	.spec = &sv_command_browse,
	.summary = "Explore health, drift and leftovers in a full-screen view",
	.description =
		"Lists the clusters, then a cluster's profiles, then a profile's objects. "
		"Counts fill in as clusters answer, and the lower pane explains the selected "
		"row. Press ? for the keys.\n\n"
		"R reconciles and P prunes the selected row. Both show their changes and ask, as "
		"those commands do; nothing else writes.",
	.examples =
		(const struct cli_example[]){
			{"The whole fleet", "browse"},
			{"One profile in production", "browse -l env=prod -p web"},
			{"An incident, afterwards", "browse --from incident/"},
			{0},
		},
	.run = run,
};
