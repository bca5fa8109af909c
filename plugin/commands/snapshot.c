#include "cli/command.h"
#include "commands/commands.h"
#include "print/report.h"
#include "print/table.h"

static void print_members(struct cli_out *out, const json_t *report)
{
	sv_auto_table *table = cli_table_new("CLUSTER", "STATE", "OBJECTS", "WITHHELD");
	sv_json_each(item, sv_at(report, "items")) {
		sv_auto_free char *cluster = cli_cluster_name(out, item);
		const char *verdict = cli_verdict_peek(item);
		cli_cell(table, CLI_PLAIN, "%s", cluster);
		cli_cell(table, sv_equal(verdict, "Saved") ? CLI_PLAIN : CLI_WARN, "%s", verdict);
		cli_cell(table, CLI_PLAIN, "%zu", (size_t)sv_integer_at(item, "objects"));
		cli_cell(table, CLI_PLAIN, "%zu", (size_t)sv_integer_at(item, "withheld"));
	}
	cli_table_print(out, table);
}

static void add_flag(struct sv_buffer *words, const char *flag, const json_t *value)
{
	if (!value)
		return;
	sv_auto_free char *word = sv_shell_word(sv_json_text_peek(value));
	sv_buffer_format(words, " %s %s", flag, word);
}

/* A snapshot of some clusters answers only questions about those. */
static char *reading_flags(const struct cli_out *out, const json_t *report)
{
	struct sv_buffer words = {0};
	add_flag(&words, "--from", sv_at(report, "directory"));
	sv_json_each(cluster, sv_at(out->flags, "managedCluster"))
		add_flag(&words, "-c", cluster);
	add_flag(&words, "-l", sv_at(out->flags, "selector"));
	add_flag(&words, "--shard", sv_at(out->flags, "shard"));
	return sv_buffer_take(&words);
}

static void print_snapshot(struct cli_out *out, const json_t *report)
{
	print_members(out, report);
	if (out->no_headers)
		return;
	sv_auto_free char *flags = reading_flags(out, report);
	cli_newline(out);
	cli_line(out, CLI_PLAIN, "Saved. Read it with: kubectl sveltos drift%s", flags);
	if (sv_true_at(report, "holdsSecrets"))
		cli_line(out, CLI_WARN,
			 "It holds Secrets and the fleet's credentials: do not share it.");
	else if (sv_integer_at(report, "summary", "withheld"))
		cli_line(out, CLI_PLAIN,
			 "Withheld objects hold secret values; what depends on them is a gap "
			 "there.");
}

const struct cli_command cli_command_snapshot = {
	.spec = &sv_command_snapshot,
	.summary = "Save the fleet's state, to examine later with --from",
	.description =
		"Saves what the reading commands need into a new directory, so that an incident "
		"can be examined later or attached to a bug report. Clusters that cannot be read "
		"are saved as gaps.\n\n"
		"Credentials and Secret values are left out, wherever they were copied to, and "
		"what depends on them is a gap in the snapshot. --show-secrets saves them too.",
	.examples =
		(const struct cli_example[]){
			{"Keep the evidence before repairing anything", "snapshot incident-42"},
			{"One cluster, for a bug report", "snapshot report -c fleet/edge-1"},
			{"Examine it later, with no cluster", "drift --from incident-42"},
			{0},
		},
	.argument_offer = SV_OFFER_DIRECTORIES,
	.print = print_snapshot,
};
