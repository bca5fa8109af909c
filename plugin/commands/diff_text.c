#include "commands/diff_print.h"
#include "print/report.h"
#include "print/table.h"
#include "print/unified.h"

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + (*line == '\n');
}

static char *without_line_numbers(const char *diff)
{
	struct sv_buffer shape = {0};
	for (const char *line = diff; *line; line = next_line(line))
		sv_buffer_add_bytes(&shape, line,
				    *line == '@' ? 1 : (size_t)(next_line(line) - line));
	return sv_buffer_take(&shape);
}

struct cli_folds diff_fold(const json_t *report)
{
	json_auto_t *items = json_array();
	sv_json_each(item, sv_at(report, "items")) {
		json_t *copy = json_copy(item);
		sv_auto_free char *shape = without_line_numbers(sv_text_at(item, "diff"));
		sv_json_set_text(copy, "shape", shape);
		json_array_append_new(items, copy);
	}
	return cli_fold(items, (const char *const[]){"diff", NULL});
}

struct diff_stat diff_stat_of(const json_t *item)
{
	struct diff_stat stat = {0};
	const char *hunks = strstr(sv_text_at(item, "diff"), "\n@@");
	for (const char *line = sv_or(hunks, ""); *line; line = next_line(line)) {
		stat.added += *line == '+';
		stat.removed += *line == '-';
	}
	return stat;
}

char *diff_message(const json_t *item)
{
	const char *message = sv_text_at(item, "message");
	const char *deployed = sv_text_at(item, "release", "deployedVersion");
	const char *proposed = sv_text_at(item, "release", "proposedVersion");
	if (*deployed && *proposed && !sv_equal(deployed, proposed))
		return sv_format("%s (%s -> %s)", message, deployed, proposed);
	return sv_copy(message);
}

static void print_stat(struct cli_out *out, const struct cli_folds *folds)
{
	sv_auto_table *table = cli_table_new("ACTION", "OBJECT", "LINES", "PROFILE", "+FEATURE",
					     "+BASIS", "CLUSTERS");
	for (size_t i = 0; i < folds->count; i++) {
		const json_t *item = folds->all[i].item;
		const char *action = cli_verdict_peek(item);
		struct diff_stat stat = diff_stat_of(item);
		sv_auto_free char *name = cli_object_name(item);
		sv_auto_free char *lines = sv_format("+%zu -%zu", stat.added, stat.removed);
		sv_auto_free char *clusters = cli_clusters_text(out, folds->all[i].members);
		cli_cell(table, cli_verdict_style(action), "%s", action);
		cli_cell(table, CLI_PLAIN, "%s", name);
		cli_cell(table, CLI_PLAIN, "%s", sv_at(item, "diff") ? lines : "");
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "profile"));
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "feature"));
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "basis"));
		cli_cell(table, CLI_PLAIN, "%s", clusters);
	}
	cli_table_print(out, table);
}

static void print_fold(struct cli_out *out, const struct cli_fold *fold, bool with_diff)
{
	const json_t *item = fold->item;
	const char *action = cli_verdict_peek(item);
	sv_auto_free char *name = cli_object_name(item);
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	sv_auto_free char *message = diff_message(item);
	cli_print(out, cli_verdict_style(action), "%s", action);
	cli_print(out, CLI_BOLD, " %s", name);
	cli_print(out, fold->outlier ? CLI_WARN : CLI_PLAIN, " in %s", clusters);
	if (out->wide)
		cli_print(out, CLI_DIM, " (%s, basis: %s)", sv_text_at(item, "feature"),
			  sv_text_at(item, "basis"));
	cli_newline(out);
	out->indent += 2;
	if (*message)
		cli_block(out, CLI_PLAIN, message);
	cli_print_item_notes(out, item);
	if (with_diff && sv_at(item, "diff")) {
		cli_print_unified(out, sv_text_at(item, "diff"));
		cli_blank_line(out);
	}
	out->indent -= 2;
}

void diff_print_text(struct cli_out *out, const json_t *report)
{
	sv_auto_folds folds = diff_fold(report);
	if (sv_true_at(out->flags, "stat")) {
		print_stat(out, &folds);
		return;
	}
	bool external = sv_true_at(out->flags, "external");
	const char *profile = NULL;
	for (size_t i = 0; i < folds.count; i++) {
		if (!sv_equal(profile, sv_text_at(folds.all[i].item, "profile"))) {
			profile = sv_text_at(folds.all[i].item, "profile");
			cli_blank_line(out);
			cli_line(out, CLI_BOLD, "%s", profile);
		}
		out->indent += 2;
		print_fold(out, &folds.all[i], !external);
		out->indent -= 2;
	}
	if (external)
		diff_print_external(out, &folds);
}
