#include <unistd.h>

#include "cli/run.h"
#include "cli/terminal.h"
#include "commands/commands.h"
#include "commands/installed.h"
#include "doc/json_text.h"

/* The plugin's own version must not wait long for a cluster that nobody asked about. */
#define PATIENCE "1s"

static bool names_cluster(const json_t *flags)
{
	return sv_at(flags, "kubeconfig") || sv_at(flags, "context") || sv_at(flags, "cluster") ||
	       sv_at(flags, "server") || sv_at(flags, "from");
}

/* A script that reads the output of plain `version` gets one line, whatever the cluster says. */
static void print_version(struct cli_out *out, const json_t *report)
{
	cli_line(out, CLI_PLAIN, "kubectl-sveltos v%s", sv_text_at(report, "version"));
	if (!sv_at(report, "sveltos"))
		return;
	bool scripted = !isatty(STDOUT_FILENO) && !names_cluster(out->flags) && !out->wide;
	sv_auto_out aside = cli_out_for(STDERR_FILENO, out->flags);
	cli_print_installed(scripted ? &aside : out, report);
	cli_tell(&aside);
}

static void print_number(struct cli_out *out, const json_t *report)
{
	cli_line(out, CLI_PLAIN, "%s", sv_text_at(report, "version"));
}

static bool add_installed(json_t *report, const json_t *flags, struct sv_error *err)
{
	if (sv_true_at(flags, "client") || sv_equal(sv_text_at(flags, "output"), "name"))
		return true;
	json_auto_t *request = cli_request(&sv_command_version, flags);
	if (!names_cluster(flags) && !sv_at(request, "requestTimeout"))
		sv_json_set_text(request, "requestTimeout", PATIENCE);
	json_auto_t *answer = cli_ask(request, flags, err);
	const json_t *gap = json_array_get(sv_at(answer, "gaps"), 0);
	if (gap)
		return sv_fail(err, SV_INVALID, "%s", sv_text_at(gap, "message"));
	sv_json_copy_member(report, answer, "sveltos");
	return answer != NULL;
}

static int run(const struct cli_invocation *invocation)
{
	json_auto_t *report = json_pack("{s:s, s:s, s:s}", "apiVersion", "kubectl-sveltos/v1",
					"kind", "Version", "version", sveltos_version());
	sv_auto_error err = {0};
	bool failed =
		!add_installed(report, invocation->flags, &err) && names_cluster(invocation->flags);
	sv_auto_free char *text =
		sv_json_dump(report, SV_JSON_PLAIN | SV_JSON_INDENTED | SV_JSON_INERT);
	int status = cli_present(invocation, text, SVELTOS_CLEAN);
	if (failed)
		cli_complain("cannot tell the release of Sveltos: %s", err.text);
	return failed ? CLI_EXIT_TROUBLE : status;
}

const struct cli_command cli_command_version = {
	.spec = &sv_command_version,
	.summary = "Print the plugin's version, and that of Sveltos",
	.description =
		"Sveltos' release is added if the current cluster has Sveltos and answers at once. "
		"It is an error only for a cluster or snapshot that a flag names not to tell "
		"it.\n\n"
		"Unless a flag names one, that line goes to stderr when the output is not a "
		"terminal.",
	.examples =
		(const struct cli_example[]){
			{"With the release of a management cluster", "version --context hub"},
			{"Only the plugin's number, for a script", "version -o name"},
			{0},
		},
	.print = print_version,
	.formats = (const struct cli_format[]){{"name", print_number}, {0}},
	.run = run,
};
