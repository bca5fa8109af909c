/* The commands that print a report. */
#pragma once

#include "cli/command.h"

extern const struct cli_command cli_command_drift, cli_command_diff, cli_command_stale,
	cli_command_health, cli_command_reconcile, cli_command_prune, cli_command_render,
	cli_command_inventory, cli_command_clusters, cli_command_snapshot, cli_command_version;
