#include "commands/installed.h"

void cli_print_installed(struct cli_out *out, const json_t *report)
{
	const char *version = sv_text_at(report, "sveltos", "version");
	const char *evidence = sv_text_at(report, "sveltos", "evidence");
	if (sv_equal(evidence, "controller"))
		cli_line(out, CLI_PLAIN, "Sveltos %s", version);
	else if (*version)
		cli_line(out, CLI_PLAIN, "Sveltos %s, to judge by its %s", version,
			 sv_equal(evidence, "crds") ? "CRDs" : evidence);
	else
		cli_line(out, CLI_PLAIN, "Sveltos of an unknown release, taken to be the newest");
}
