#include "cli/run.h"
#include "commands/commands.h"
#include "diff/comment.h"
#include "diff/external.h"
#include "diff/github.h"
#include "diff/text.h"
#include "diff/verdict.h"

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
	.spec = &sv_command_diff,
	.summary = "Show what deploying again would change, as it stands or with your files",
	.description =
		"Works out what Sveltos would create, update and delete on every matching cluster, "
		"and where it would meet a conflict or a refusal. Nothing is changed: objects that "
		"may differ are tried with a server-side dry run or, without the right to patch, "
		"predicted locally.\n\n"
		"With -f, profiles, ConfigMaps, Secrets and cluster objects are laid over the "
		"management cluster in memory, as if they had been applied. Secret values are "
		"masked. Set KUBECTL_EXTERNAL_DIFF to compare with another program.\n\n"
		"On a Karmada control plane, -f takes templates, propagation policies and override "
		"policies, and the changes are those of each member's Work. No member is "
		"contacted.",
	.examples =
		(const struct cli_example[]){
			{"What a redeploy of everything would change", "diff"},
			{"What an edited ConfigMap does to the fleet", "diff -f web-config.yaml"},
			{"A pull request's own changes, as a comment",
			 "diff -R -f fleet/ --base-ref origin/main -o markdown"},
			{"What deleting a profile would remove",
			 "diff --delete clusterprofile/metrics"},
			{"Fail a pipeline only on the dangerous kinds of change",
			 "diff -k overlays/prod --stat --fail-on Delete,Conflict,Error"},
			{"Which of Karmada's members gain or lose what by a policy's edit",
			 "diff -f propagation.yaml --only-proposed"},
			{"What Sveltos reports for a profile in DryRun",
			 "diff --reported -p preview"},
			{0},
		},
	.print = diff_print_text,
	.all_clear = "No changes",
	.caution_peek = diff_no_findings_peek,
	.formats =
		(const struct cli_format[]){
			{"markdown", diff_print_comment, true},
			{"github", diff_print_github, true, diff_print_github_failure},
			{0},
		},
	.run = run_diff,
};
