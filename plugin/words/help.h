/* --help, and the wording that it shares with the manual pages. */
#pragma once

#include "cli/flags.h"

#define CLI_NAME "kubectl sveltos"
#define CLI_SUMMARY "Drift, diffs, leftovers and health across a Sveltos fleet"

/* With no command, the overview. */
void cli_print_help(struct cli_out *out, const struct cli_command *command);

/* Stands for the plugin as a whole: its summary, description and examples. */
extern const struct cli_command cli_overview;
extern const char *const cli_section_titles[SV_SECTION_NONE];

char *cli_usage(const struct cli_command *command);
/* "-c, --managed-cluster NAME" */
char *cli_flag_synopsis(const struct sv_flag *flag);
/* The flag's help, with its choices. */
char *cli_flag_description(const struct cli_command *command, const struct sv_flag *flag);
const char *cli_exit_statuses_peek(const struct cli_command *command);
