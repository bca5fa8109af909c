/* A pull-request comment. */
#include "commands/diff_print.h"
#include "print/markdown.h"
#include "print/report.h"

/* GitHub refuses a comment of more than 65,536 characters; the rest is left to the caller. */
#define COMMENT_BYTES 60000
#define TABLE_BYTES 24000
#define REMARK_BYTES 8000
#define DIFF_BYTES 8000
#define MESSAGE_BYTES 1000

/* Whole lines, as far as they fit. */
static char *cut(const char *text, size_t limit)
{
	if (strlen(text) <= limit)
		return sv_copy(text);
	while (limit && text[limit - 1] != '\n')
		limit--;
	return sv_format("%.*s[cut short]\n", (int)limit, text);
}

static bool append_if_fits(struct cli_out *out, const struct cli_out *part, size_t limit)
{
	if (out->text.length + part->text.length > limit)
		return false;
	sv_buffer_add(&out->text, sv_buffer_peek(&part->text));
	return true;
}

static int severity(const struct cli_fold *fold)
{
	const char *action = cli_verdict_peek(fold->item);
	if (sv_one_of(action, "Error", "Conflict"))
		return 0;
	return sv_equal(action, "Delete") ? 1 : 2;
}

/* What a reviewer must not miss comes first, since the end may be cut. */
static const struct cli_fold **worst_first(const struct cli_folds *folds)
{
	const struct cli_fold **order = sv_alloc(folds->count, sizeof(void *));
	size_t count = 0;
	for (int rank = 0; rank <= 2; rank++)
		for (size_t i = 0; i < folds->count; i++)
			if (severity(&folds->all[i]) == rank)
				order[count++] = &folds->all[i];
	return order;
}

static void print_escaped(struct cli_out *out, const char *text, const char *after)
{
	sv_auto_free char *escaped = cli_markdown_text(text);
	cli_print(out, CLI_PLAIN, "%s%s", escaped, after);
}

static void print_subject(struct cli_out *part, const struct cli_out *out,
			  const struct cli_fold *fold, const char *separator)
{
	sv_auto_free char *name = cli_object_name(fold->item);
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	print_escaped(part, name, separator);
	print_escaped(part, sv_text_at(fold->item, "profile"), separator);
	print_escaped(part, clusters, "");
}

static void print_table(struct cli_out *out, const struct cli_fold **folds, size_t count)
{
	cli_blank_line(out);
	cli_line(out, CLI_PLAIN, "| Action | Object | Profile | Clusters | Lines |");
	cli_line(out, CLI_PLAIN, "|---|---|---|---|---|");
	for (size_t i = 0; i < count; i++) {
		sv_auto_out row = {0};
		struct diff_stat stat = diff_stat_of(folds[i]->item);
		cli_print(&row, CLI_PLAIN, "| %s | ", cli_verdict_peek(folds[i]->item));
		print_subject(&row, out, folds[i], " | ");
		if (stat.added || stat.removed)
			cli_line(&row, CLI_PLAIN, " | +%zu -%zu |", stat.added, stat.removed);
		else
			cli_line(&row, CLI_PLAIN, " | |");
		if (!append_if_fits(out, &row, TABLE_BYTES)) {
			cli_line(out, CLI_PLAIN, "| | and %zu more | | | |", count - i);
			return;
		}
	}
}

static void print_detail(struct cli_out *part, const struct cli_out *out,
			 const struct cli_fold *fold)
{
	sv_auto_free char *message = diff_message(fold->item);
	sv_auto_out remarks = {0};
	if (*message)
		cli_block(&remarks, CLI_PLAIN, message);
	cli_print_item_notes(&remarks, fold->item);
	const char *diff = sv_text_at(fold->item, "diff");
	if (!remarks.text.length && !*diff)
		return;
	cli_print(part, CLI_PLAIN, "**%s** ", cli_verdict_peek(fold->item));
	print_subject(part, out, fold, ", ");
	cli_newline(part);
	sv_auto_free char *said = cut(sv_buffer_peek(&remarks.text), MESSAGE_BYTES);
	sv_auto_free char *shown = cut(diff, DIFF_BYTES);
	if (*said)
		cli_markdown_fence(part, "text", said);
	if (*shown)
		cli_markdown_fence(part, "diff", shown);
	cli_newline(part);
}

static void print_details(struct cli_out *out, const struct cli_fold **folds, size_t count)
{
	sv_auto_out details = {0};
	size_t left_out = 0;
	for (size_t i = 0; i < count; i++) {
		sv_auto_out part = {0};
		print_detail(&part, out, folds[i]);
		left_out += !append_if_fits(&details, &part, COMMENT_BYTES - out->text.length);
	}
	if (left_out)
		cli_line(&details, CLI_PLAIN, "%zu more did not fit; run the command to see them.",
			 left_out);
	if (!details.text.length)
		return;
	cli_blank_line(out);
	cli_line(out, CLI_PLAIN, "<details><summary>Details</summary>");
	cli_newline(out);
	sv_buffer_add(&out->text, details.text.data);
	cli_blank_line(out);
	cli_line(out, CLI_PLAIN, "</details>");
}

/* Gaps stand at the top: a comment must never look more complete than it is. */
static void print_opening(struct cli_out *out, const json_t *report)
{
	sv_auto_free char *summary = cli_summary_text(report, "No changes");
	cli_print(out, CLI_PLAIN, "### Sveltos diff: ");
	print_escaped(out, summary, "");
	cli_newline(out);
	sv_auto_out remarks = {0};
	cli_out_begin(&remarks, report);
	cli_print_gaps(&remarks, report);
	cli_print_notes(&remarks, report);
	sv_auto_free char *text = cut(sv_buffer_peek(&remarks.text), REMARK_BYTES);
	if (*text) {
		cli_blank_line(out);
		cli_markdown_fence(out, "text", text);
	}
}

void diff_print_markdown(struct cli_out *out, const json_t *report)
{
	sv_auto_folds folds = diff_fold(report);
	sv_auto_free const struct cli_fold **order = worst_first(&folds);
	print_opening(out, report);
	if (folds.count)
		print_table(out, order, folds.count);
	if (!sv_true_at(out->flags, "stat"))
		print_details(out, order, folds.count);
}
