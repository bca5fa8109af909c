#include "commands/commands.h"
#include "commands/stale_text.h"
#include "print/fold.h"
#include "print/report.h"

static void print_change(struct cli_out *out, const json_t *item)
{
	cli_print_leftover_heading(out, item);
	const json_t *manifest = sv_at(item, "manifest");
	if (!manifest)
		return;
	out->indent += 2;
	sv_json_each(evidence, sv_at(item, "evidence"))
		cli_line(out, CLI_DIM, "%s", sv_json_text_peek(evidence));
	sv_json_each(note, sv_at(item, "notes"))
		cli_line(out, CLI_DIM, "(%s)", sv_json_text_peek(note));
	cli_yaml(out, manifest);
	out->indent -= 2;
}

static void print_changes(struct cli_out *out, const json_t *change_set)
{
	cli_print_leftovers(out, sv_at(change_set, "items"), print_change);
}

static void print_outcome(struct cli_out *out, const json_t *item)
{
	const char *action = sv_text_at(item, "action");
	cli_print(out, cli_verdict_style(action), "%-11s ", action);
	cli_print_leftover_heading(out, item);
	if (sv_at(item, "outcome"))
		cli_line(out, CLI_PLAIN, "%11s %s", "", sv_text_at(item, "outcome"));
	if (sv_at(item, "command"))
		cli_line(out, CLI_PLAIN, "%11s by hand: %s", "", sv_text_at(item, "command"));
}

static void print_prune(struct cli_out *out, const json_t *report)
{
	cli_print_leftovers(out, sv_at(report, "items"), print_outcome);
	json_auto_t *by_file = cli_group_by(sv_at(report, "items"), "savedIn");
	json_object_del(by_file, "");
	if (json_object_size(by_file)) {
		cli_blank_line(out);
		cli_line(out, CLI_WARN,
			 "The backup holds any Secrets unmasked; remove it once you no longer need "
			 "it.");
		cli_line(out, CLI_PLAIN, "To restore, in each cluster's own context:");
	}
	sv_json_each_member(file, items, by_file) {
		sv_auto_free char *word = sv_shell_word(file);
		/* A client-side apply copies the object into an annotation, which holds 256 KiB. */
		cli_line(out, CLI_PLAIN, "  kubectl apply --server-side -f %s", word);
	}
}

/* These names get piped into other commands, so what stays is not among them. */
static void print_deleted_names(struct cli_out *out, const json_t *report)
{
	json_auto_t *deleted = json_object();
	sv_json_each(item, sv_at(report, "items"))
		if (sv_one_of(sv_text_at(item, "action"), "Deleted", "Deleting", "Planned"))
			json_array_append(sv_json_ensure_array_peek(deleted, "items"), item);
	cli_print_names(out, deleted);
}

const struct cli_command cli_command_prune = {
	.spec = &sv_command_prune,
	.summary = "Delete what stale has proved removable",
	.description =
		"Shows what it will delete and asks: all, none, or one by one with each object on "
		"view. Then it proves each one stale again, saves it to a file that kubectl apply "
		"restores, and deletes it only if it has not changed since.\n\n"
		"Namespaces, CRDs, volumes, profiles, and the objects of a profile that renders "
		"nothing, each need their own flag. Helm releases and Karmada Works are never "
		"deleted.",
	.examples =
		(const struct cli_example[]){
			{"See what would go", "prune -c edge-1 --dry-run"},
			{"One namespace, asking first", "prune -c edge-1 -n shop"},
			{"What a deleted profile left, with its namespaces, in a script",
			 "prune -p old-ingress --include-namespaces --yes"},
			{"An object that LeavePolicies kept",
			 "prune -c edge-1 -n shop configmap/old"},
			{0},
		},
	.print = print_prune,
	.formats = (const struct cli_format[]){{"name", print_deleted_names}, {0}},
	.all_clear = "Nothing left to prune",
	.print_changes = print_changes,
	.question = "Delete",
};
