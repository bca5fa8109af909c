#include "cli/command.h"
#include "commands/commands.h"
#include "commands/health_text.h"

const struct cli_command cli_command_health = {
	.spec = &sv_command_health,
	.summary = "Tell whether each Sveltos or Karmada binding is working, and if not, why",
	.description =
		"Judges every ClusterSummary and every Karmada binding, whichever the server has. "
		"Applied is not taken for healthy: a binding is Healthy only if its current "
		"revision works in every target, and every target is alive.\n\n"
		"For Sveltos it also reads the deployed workloads and Helm releases, runs the "
		"profile's validateHealths, and tells whether its sources are deployed as they are "
		"now. For Karmada it reads the control plane alone, unless --logs is given, and "
		"tells "
		"whether each edit of a template, a policy or an override has arrived.\n\n"
		"KIND/NAME is a binding, a profile, or a Karmada template or policy. The exit "
		"status is 0 "
		"when all is healthy, 1 when something is not, and 2 when something could not "
		"be checked.",
	.examples =
		(const struct cli_example[]){
			{"Everything", "health"},
			{"A whole fleet, from the management cluster alone", "health --shallow"},
			{"Gate a pipeline on one profile", "health -p web --wait --timeout 10m"},
			{"The same, while Flux applies the files",
			 "health -p web --wait -R -f fleet/ --skip Suspended"},
			{"A Karmada Deployment, in every member", "health -n shop deployment/web"},
			{"Wait until an edit of a Karmada policy works in every member",
			 "health -n shop propagationpolicy/web --wait"},
			{"Alert on real trouble only", "health --fail-on Failed,Unhealthy,Unknown"},
			{"Leave known failures out of the exit status",
			 "health --accept accepted.yaml"},
			{0},
		},
	.print = cli_print_health,
	.all_clear = "No findings",
	.formats = (const struct cli_format[]){{"name", cli_print_health_names}, {0}},
};
