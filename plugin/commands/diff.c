#include "cli/run.h"
#include "commands/commands.h"
#include "commands/diff_print.h"

/* More than the lines of any object. */
#define WHOLE_CONTEXT "1000000000"

/* --stat counts the lines of whole objects, and another program needs both sides in full. */
static int run_diff(const struct cli_invocation *invocation)
{
	bool external = *diff_external_peek(invocation->flags) != '\0';
	if (external || sv_true_at(invocation->flags, "stat"))
		json_object_set_new(invocation->flags, "full", json_true());
	if (external) {
		sv_json_set_text(invocation->flags, "unified", WHOLE_CONTEXT);
		json_object_set_new(invocation->flags, "external", json_true());
	}
	return cli_run(invocation);
}

const struct cli_command cli_command_diff = {
	.name = "diff",
	.summary = "Show what deploying again would change, as it stands or with your files",
	.description =
		"Works out what Sveltos would create, update and delete on every matching cluster, "
		"and where it would meet a conflict or a refusal. Nothing is changed: objects that "
		"may differ are tried with a server-side dry run or, without the right to patch, "
		"predicted locally.\n\n"
		"With -f, profiles, ConfigMaps, Secrets and cluster objects are laid over the "
		"management cluster in memory, as if they had been applied. Secret values are "
		"masked. Set KUBECTL_EXTERNAL_DIFF to compare with another program.",
	.examples =
		(const struct cli_example[]){
			{"What a redeploy of everything would change", "diff"},
			{"What an edited ConfigMap does to the fleet", "diff -f web-config.yaml"},
			{"A pull request's own changes, as a comment",
			 "diff -R -f fleet/ --only-proposed -o markdown"},
			{"What deleting a profile would remove",
			 "diff --delete clusterprofile/metrics"},
			{"Fail a pipeline only on the dangerous kinds of change",
			 "diff -k overlays/prod --stat --fail-on Delete,Conflict,Error"},
			{"What Sveltos reports for a profile in DryRun",
			 "diff --reported -p preview"},
			{0},
		},
	.groups =
		CLI_CONNECTION | CLI_FLEET | CLI_PROFILE | CLI_OBJECTS | CLI_SOURCES | CLI_FINDINGS,
	.flags =
		(const struct cli_flag[]){
			{"filename", 'f', CLI_LIST, "FILE",
			 "Proposed profiles, sources and clusters: a file, a directory or -",
			 .completion = CLI_COMPLETE_FILE},
			{"recursive", 'R', CLI_SWITCH, .help = "Read the subdirectories of -f too"},
			{"kustomize", 'k', CLI_VALUE, "DIR", "Take the files from a kustomization",
			 .completion = CLI_COMPLETE_DIRECTORY},
			{"delete", 0, CLI_LIST, "KIND/[NS/]NAME",
			 "Preview the removal of a profile, source, set or cluster"},
			{"only-proposed", 0, CLI_SWITCH,
			 .help = "Leave out what would change without the proposal too"},
			{"reported", 0, CLI_SWITCH,
			 .help = "Show the ClusterReports that Sveltos wrote for DryRun profiles"},
			{"unified", 'U', CLI_VALUE, "N",
			 "Lines of context around a change (default 3)"},
			{"full", 0, CLI_SWITCH,
			 .help = "Show the whole of created and deleted objects"},
			{"stat", 0, CLI_SWITCH,
			 .help = "Count the changed lines in place of the diffs", .local = true},
			{0},
		},
	.verdicts = CLI_WORDS("Create", "Update", "Delete", "Conflict", "Error"),
	.print = diff_print_text,
	.all_clear = "No changes",
	.formats = (const struct cli_format[]){{"markdown", diff_print_markdown, true}, {0}},
	.run = run_diff,
};
