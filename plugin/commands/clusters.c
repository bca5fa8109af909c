#include "cli/command.h"
#include "commands/commands.h"
#include "commands/installed.h"
#include "print/report.h"
#include "print/table.h"

static void add_state(struct cli_table *table, const json_t *item)
{
	sv_auto_buffer state = {0};
	sv_buffer_add(&state, sv_true_at(item, "ready") ? "Ready" : "NotReady");
	if (sv_true_at(item, "paused"))
		sv_buffer_add(&state, ",Paused");
	if (sv_equal(sv_text_at(item, "connectionStatus"), "Down"))
		sv_buffer_add(&state, ",Down");
	cli_cell(table, sv_equal(state.data, "Ready") ? CLI_PLAIN : CLI_WARN, "%s", state.data);
}

static void add_row(const struct cli_out *out, struct cli_table *table, const json_t *item)
{
	sv_auto_free char *namespaces = sv_json_join(sv_at(item, "namespaces"), ",");
	sv_auto_free char *taints = sv_json_join(sv_at(item, "taints"), ",");
	sv_auto_free char *heartbeat = cli_age(out, sv_text_at(item, "heartbeat"));
	const char *verdict = cli_verdict_peek(item);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "cluster"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "clusterType"));
	cli_cell(table, CLI_PLAIN, "%s%s", sv_text_at(item, "mode"),
		 sv_true_at(item, "self") ? ",self" : "");
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "agent"));
	add_state(table, item);
	if (sv_at(item, "profiles"))
		cli_cell(table, CLI_PLAIN, "%zu", (size_t)sv_integer_at(item, "profiles"));
	else
		cli_cell(table, CLI_PLAIN, "%s", "");
	cli_cell(table, cli_verdict_style(verdict), "%s", verdict);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "version"));
	cli_cell(table, CLI_PLAIN, "%s", namespaces);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "shard"));
	cli_cell(table, CLI_PLAIN, "%s", heartbeat);
	cli_cell(table, CLI_PLAIN, "%s", taints);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "access"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "server"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "sveltosVersion"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "message"));
}

static void print_clusters(struct cli_out *out, const json_t *report)
{
	bool members = sv_json_find_peek(sv_at(report, "items"), "clusterType", "Karmada");
	sv_auto_table *table =
		cli_table_new("CLUSTER", "TYPE", "MODE", members ? "?AGENT" : "AGENT", "STATE",
			      members ? "?PROFILES" : "PROFILES", "CONNECTION", "?VERSION",
			      "?NAMESPACES", "?SHARD", "?HEARTBEAT", "?TAINTS",
			      members ? "ACCESS" : "+ACCESS", "+SERVER", "+SVELTOS", "+MESSAGE");
	sv_json_each(item, sv_at(report, "items"))
		add_row(out, table, item);
	cli_table_print(out, table);
	if (out->no_headers)
		return;
	if (!json_array_size(sv_at(report, "items")))
		cli_line(out, CLI_PLAIN, "No clusters found.");
	if (!sv_at(report, "sveltos") && members)
		return;
	cli_blank_line(out);
	cli_print_installed(out, report);
}

const struct cli_command cli_command_clusters = {
	.spec = &sv_command_clusters,
	.summary = "List the managed clusters, with their mode, scope and reachability",
	.description =
		"Shows each SveltosCluster and Cluster API cluster: push or pull mode, where its "
		"drift agent runs, the namespaces that it is limited to, and whether it answers "
		"from here. On Karmada it shows the members, with their readiness, taints and way "
		"in.\n\n"
		"Run it first: a cluster that cannot be reached is a gap in every other command.",
	.examples =
		(const struct cli_example[]){
			{"Every cluster", "clusters"},
			{"Production, with addresses and the way in",
			 "clusters -l env=prod -o wide"},
			{"Try your own context for a pull-mode cluster",
			 "clusters -c edge-1 --cluster-context fleet/edge-1=edge-1-admin"},
			{0},
		},
	.print = print_clusters,
};
