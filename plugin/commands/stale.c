#include "commands/commands.h"
#include "commands/stale_text.h"
#include "print/report.h"

static void print_leftover(struct cli_out *out, const json_t *item)
{
	cli_print_leftover_heading(out, item);
	out->indent += 2;
	cli_line(out, CLI_PLAIN, "why:     %s", sv_text_at(item, "message"));
	/* The first piece repeats the heading. */
	const json_t *evidence = sv_at(item, "evidence");
	for (size_t i = !out->wide && sv_at(item, "source"); i < json_array_size(evidence); i++)
		cli_line(out, CLI_DIM, "         %s",
			 sv_json_text_peek(json_array_get(evidence, i)));
	cli_line(out, CLI_PLAIN, "goes:    %s: %s",
		 sv_true_at(item, "removal", "automatic") ? "by itself" : "not by itself",
		 sv_text_at(item, "removal", "message"));
	if (sv_true_at(item, "prunable"))
		cli_line(out, CLI_GOOD, "prune:   yes");
	else
		cli_line(out, CLI_WARN, "prune:   no: %s", sv_text_at(item, "refusal"));
	if (sv_at(item, "command"))
		cli_line(out, CLI_PLAIN, "by hand: %s", sv_text_at(item, "command"));
	cli_print_item_notes(out, item);
	out->indent -= 2;
}

static void print_stale(struct cli_out *out, const json_t *report)
{
	cli_print_leftovers(out, sv_at(report, "items"), print_leftover);
	size_t prunable = 0;
	sv_json_each(item, sv_at(report, "items"))
		prunable += sv_true_at(item, "prunable");
	if (!prunable)
		return;
	cli_blank_line(out);
	cli_line(out, CLI_PLAIN,
		 "`kubectl sveltos prune` with the same flags offers to delete %zu.", prunable);
}

const struct cli_command cli_command_stale = {
	.spec = &sv_command_stale,
	.summary = "List what is left over, by cluster and namespace, with the evidence",
	.description =
		"Searches every kind for objects that Sveltos deployed and that no profile renders "
		"any more, for Helm releases that left their profile, for copies of deleted "
		"Classifiers, and for records whose owner is gone. Each comes with the evidence, "
		"whether it will go by itself, and whether prune may delete it.\n\n"
		"On Karmada it searches the members for copies that no Work has.\n\n"
		"A profile that cannot be rendered is a gap, and has no stale objects.",
	.examples =
		(const struct cli_example[]){
			{"The whole fleet", "stale"},
			{"One namespace of one cluster", "stale -c edge-1 -n shop"},
			{"What a deleted profile left behind", "stale -p old-ingress"},
			{"A nightly audit that passes over known leftovers",
			 "stale --accept accepted.yaml -o json"},
			{0},
		},
	.print = print_stale,
	.all_clear = "Nothing stale",
};
