#include "cli/command.h"
#include "commands/commands.h"
#include "doc/line_diff/unified.h"
#include "doc/object.h"
#include "print/fold.h"
#include "print/report.h"
#include "print/unified.h"

#define FIELDS_SHOWN 12
#define DIFF_CONTEXT 1
#define INDENT 2

/* Folded clusters were each written at their own time. RFC 3339 in UTC sorts as text. */
static const char *latest_time_peek(const json_t *members, size_t field)
{
	const char *latest = "";
	sv_json_each(member, members) {
		const char *time =
			sv_text_at(json_array_get(sv_at(member, "fields"), field), "time");
		if (strcmp(time, latest) > 0)
			latest = time;
	}
	return latest;
}

static void print_writer(struct cli_out *out, const char *manager, const char *time)
{
	sv_auto_free char *age = cli_age(out, time);
	if (*manager)
		cli_print(out, CLI_DIM, "  by %s", manager);
	if (*age) {
		cli_print(out, CLI_DIM, ", %s ago", age);
		if (out->wide)
			cli_print(out, CLI_DIM, " (%s)", time);
	}
	cli_newline(out);
}

static void print_value(struct cli_out *out, enum cli_style style, const char *side,
			const json_t *value)
{
	if (!value)
		return;
	sv_auto_free char *text = cli_value_text(out, value);
	cli_print(out, CLI_PLAIN, "%-7s ", side);
	cli_line(out, style, "%s", text);
}

static void print_values(struct cli_out *out, const json_t *wanted, const json_t *live)
{
	const char *before = json_string_value(wanted);
	const char *after = json_string_value(live);
	/* In a configuration file the one line that changed is what matters. */
	if (sv_contains(before, "\n") && sv_contains(after, "\n")) {
		sv_auto_free char *diff =
			sv_unified_diff((struct sv_unified_side){"wanted", before},
					(struct sv_unified_side){"live", after}, DIFF_CONTEXT);
		cli_print_unified(out, diff);
		return;
	}
	print_value(out, CLI_GOOD, "wanted:", wanted);
	print_value(out, CLI_BAD, "live:", live);
}

static void print_fields(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *fields = sv_at(fold->item, "fields");
	size_t count = json_array_size(fields);
	size_t shown = out->wide || count <= FIELDS_SHOWN ? count : FIELDS_SHOWN;
	for (size_t i = 0; i < shown; i++) {
		const json_t *field = json_array_get(fields, i);
		cli_print(out, CLI_WARN, "%s ",
			  sv_true_at(field, "reordered") ? "reordered"
							 : sv_text_at(field, "change"));
		cli_print(out, CLI_PLAIN, "%s", sv_text_at(field, "label"));
		print_writer(out, sv_text_at(field, "manager"), latest_time_peek(fold->members, i));
		out->indent += INDENT;
		if (out->wide)
			cli_line(out, CLI_DIM, "path:   %s", sv_text_at(field, "path"));
		print_values(out, sv_at(field, "wanted"), sv_at(field, "live"));
		out->indent -= INDENT;
	}
	if (shown < count)
		cli_line(out, CLI_DIM, "and %zu more; -o wide shows all", count - shown);
}

/* Each cluster has its own command; past a few, one of them shows the form. */
static void print_commands(struct cli_out *out, const json_t *members)
{
	size_t count = json_array_size(members);
	size_t shown = out->wide || count <= 3 ? count : 1;
	for (size_t i = 0; i < shown; i++)
		cli_line(out, CLI_ACCENT, "%s",
			 sv_text_at(json_array_get(members, i), "repair", "command"));
	if (shown < count)
		cli_line(out, CLI_DIM, "and likewise for %zu more, or without -c for all",
			 count - shown);
}

static void print_repair(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *repair = sv_at(fold->item, "repair");
	if (!repair)
		return;
	bool automatic = sv_true_at(repair, "automatic");
	sv_auto_free char *late = cli_ages_text(out, fold->members, "repair", "overdueSince");
	if (*late)
		cli_print(out, CLI_BAD, "unrepaired for %s: ", late);
	else if (automatic)
		cli_print(out, CLI_GOOD, "will be repaired: ");
	else
		cli_print(out, CLI_BAD, "stays (%s): ", sv_text_at(repair, "reason"));
	cli_line(out, CLI_PLAIN, "%s", sv_text_at(repair, "message"));
	out->indent += INDENT;
	cli_print_not_before(out, fold->members, "repair");
	if (sv_at(repair, "command"))
		print_commands(out, fold->members);
	out->indent -= INDENT;
}

static void print_heading(struct cli_out *out, const struct cli_fold *fold)
{
	const char *verdict = cli_verdict_peek(fold->item);
	sv_auto_free char *object = cli_object_name(fold->item);
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	cli_print(out, cli_verdict_style(verdict), "%-8s  ", verdict);
	cli_print(out, CLI_BOLD, "%s", object);
	cli_line(out, CLI_PLAIN, " in %s%s", clusters, fold->outlier ? " (unlike the rest)" : "");
}

static void print_fold(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	print_heading(out, fold);
	out->indent += INDENT;
	if (out->wide && sv_at(item, "source")) {
		sv_auto_free char *source =
			sv_ref_describe(sv_ref_from_json(sv_at(item, "source")));
		cli_line(out, CLI_DIM, "from %s (%s)", source, sv_text_at(item, "feature"));
	}
	if (out->wide && sv_at(item, "owner")) {
		sv_auto_free char *policy = sv_ref_describe(sv_ref_from_json(sv_at(item, "owner")));
		cli_line(out, CLI_DIM, "by %s", policy);
	}
	bool fields_say_it = sv_at(item, "fields") && sv_equal(cli_verdict_peek(item), "Modified");
	if (sv_at(item, "message") && !fields_say_it)
		cli_line(out, CLI_PLAIN, "%s", sv_text_at(item, "message"));
	print_fields(out, fold);
	cli_print_item_notes(out, item);
	print_repair(out, fold);
	out->indent -= INDENT;
}

static bool is_one_line(const json_t *item)
{
	return sv_equal(cli_verdict_peek(item), "InSync") && !sv_at(item, "notes");
}

static const char *section_peek(const json_t *item)
{
	return sv_or(sv_text_at(item, "profile"), sv_text_at(item, "clusterType"));
}

static void print_drift(struct cli_out *out, const json_t *report)
{
	sv_auto_folds folds = cli_fold(sv_at(report, "items"),
				       SV_WORDS("repair/command", "repair/notBefore",
						"repair/overdueSince", "fields/time", "work"));
	const json_t *previous = NULL;
	for (size_t i = 0; i < folds.count; i++) {
		const json_t *item = folds.all[i].item;
		if (!previous || !sv_equal(section_peek(item), section_peek(previous))) {
			cli_blank_line(out);
			cli_line(out, CLI_BOLD, "%s", section_peek(item));
		} else if (!is_one_line(item) || !is_one_line(previous)) {
			cli_blank_line(out);
		}
		out->indent += INDENT;
		print_fold(out, &folds.all[i]);
		out->indent -= INDENT;
		previous = item;
	}
}

const struct cli_command cli_command_drift = {
	.spec = &sv_command_drift,
	.summary = "Show what differs from what was deployed, and whether it will be repaired",
	.description =
		"Compares each deployed object with its source or its Helm release, in every sync "
		"mode: which field, from what to what, written by which field manager, and whether "
		"Sveltos will put it back. It needs only get and list. On Karmada it compares each "
		"member's copies with their Works.\n\n"
		"Modified and Missing are drift. Pending means that the source changed and is not "
		"deployed yet. Reported means that Sveltos' agent flags drift that cannot be seen "
		"from here. Defaults, webhooks' changes, driftExclusions and what "
		"controllers add are not drift.\n\n"
		"Exit status: 0 no drift, 1 findings, 2 something could not be examined.",
	.examples =
		(const struct cli_example[]){
			{"The whole fleet", "drift"},
			{"One profile in production", "drift -l env=prod -p web"},
			{"One object, with whole values and JSON Pointers",
			 "drift -n shop deployment/web -o wide"},
			{"Count other controllers' additions too, except one",
			 "drift --strict --ignore-manager 'cert-manager*'"},
			{"In CI, where a rollout may be under way",
			 "drift --fail-on Modified,Missing"},
			{0},
		},
	.print = print_drift,
	.all_clear = "No drift",
};
