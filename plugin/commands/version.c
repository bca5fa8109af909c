#include "cli/run.h"
#include "commands/commands.h"
#include "doc/json_text.h"

static void print_version(struct cli_out *out, const json_t *report)
{
	cli_line(out, CLI_PLAIN, "kubectl-sveltos v%s", sv_text_at(report, "version"));
}

static void print_number(struct cli_out *out, const json_t *report)
{
	cli_line(out, CLI_PLAIN, "%s", sv_text_at(report, "version"));
}

static int run(const struct cli_invocation *invocation)
{
	json_auto_t *report = json_pack("{s:s, s:s, s:s}", "apiVersion", "kubectl-sveltos/v1",
					"kind", "Version", "version", sveltos_version());
	sv_auto_free char *text = sv_json_dump(report, SV_JSON_PLAIN | SV_JSON_INDENTED);
	return cli_present(invocation, text, SVELTOS_CLEAN);
}

const struct cli_command cli_command_version = {
	.spec = &sv_command_version,
	.summary = "Print the plugin's version",
	.description = "No cluster is contacted.",
	.examples =
		(const struct cli_example[]){
			{"Only the number, for a script", "version -o name"},
			{0},
		},
	.print = print_version,
	.formats = (const struct cli_format[]){{"name", print_number}, {0}},
	.run = run,
};
