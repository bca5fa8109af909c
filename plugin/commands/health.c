#include "cli/command.h"
#include "commands/commands.h"
#include "commands/health_text.h"

const struct cli_command cli_command_health = {
	.name = "health",
	.summary = "Tell whether each Sveltos or Karmada binding is working, and if not, why",
	.description =
		"Judges every ClusterSummary and every Karmada binding, whichever the server has. "
		"Applied is not taken for healthy: a binding is Healthy only if its current "
		"revision works in every target, and every target is alive.\n\n"
		"For Sveltos it also reads the deployed workloads and Helm releases, and runs the "
		"profile's Lua validateHealths. For Karmada it reads the control plane alone.\n\n"
		"KIND/NAME is a binding, a Karmada template or a profile. The exit status is 0 "
		"when "
		"all is healthy, 1 when something is not, and 2 when something could not be "
		"checked.",
	.examples =
		(const struct cli_example[]){
			{"Everything", "health"},
			{"A whole fleet, from the management cluster alone", "health --shallow"},
			{"Gate a pipeline on one profile", "health -p web --wait --timeout 10m"},
			{"A Karmada Deployment, in every member", "health -n shop deployment/web"},
			{"Alert on real trouble only", "health --fail-on Failed,Unhealthy,Unknown"},
			{0},
		},
	.groups = CLI_CONNECTION | CLI_FLEET | CLI_PROFILE | CLI_OBJECTS | CLI_FINDINGS,
	.flags =
		(const struct cli_flag[]){
			{"shallow", 0, CLI_SWITCH, NULL, "Read the management cluster only"},
			{"wait", 0, CLI_SWITCH, NULL, "Wait until all that is selected is healthy"},
			{"timeout", 0, CLI_VALUE, "DURATION", "How long to wait (default 5m)"},
			{"for", 0, CLI_VALUE, "STATE",
			 "The state that counts as success: healthy (default) or applied",
			 CLI_WORDS("healthy", "applied")},
			{"all", 0, CLI_SWITCH, NULL, "Name the healthy bindings too"},
			{0},
		},
	.verdicts = cli_health_verdicts,
	.print = cli_print_health,
	.all_clear = "No findings",
	.formats = (const struct cli_format[]){{"name", cli_print_health_names}, {0}},
};
