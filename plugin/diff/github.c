#include "diff/github.h"

#include <stdio.h>

#include "base/file.h"
#include "diff/blocks.h"
#include "diff/comment.h"
#include "diff/hunks.h"
#include "diff/remarks.h"
#include "diff/subjects.h"
#include "diff/verdict.h"
#include "print/alike.h"
#include "print/annotations.h"
#include "print/fold.h"
#include "print/notes.h"
#include "print/report.h"

#define NAMED_OF_A_KIND 10

static enum cli_level level_of(const struct cli_out *out, const json_t *item)
{
	if (!diff_is_grave(item))
		return CLI_NOTICE;
	bool fails = diff_is_fault(item) || diff_action_fails(out, cli_verdict_peek(item));
	return fails ? CLI_ERROR : CLI_WARNING;
}

static char *explain(const struct cli_out *out, json_t *items)
{
	const json_t *first = json_array_get(items, 0);
	sv_auto_free char *message = diff_message(first);
	sv_auto_free char *place = diff_subject_in_clusters(out, items);
	sv_auto_free char *profiles = diff_profiles(out, items);
	sv_auto_free char *edit = diff_edit(sv_text_at(first, "diff"));
	struct sv_buffer text = {0};
	sv_buffer_add(&text, message);
	sv_buffer_join(&text, "\n", place);
	if (*profiles)
		sv_buffer_format(&text, ", by %s", profiles);
	json_auto_t *objects = diff_by_object(items);
	json_auto_t *kinds = json_array_size(objects) > 1 ? diff_by_kind(items) : NULL;
	sv_json_each(kind, kinds) {
		sv_auto_free char *names = diff_names(kind, NAMED_OF_A_KIND);
		sv_buffer_join(&text, "\n", names);
	}
	json_auto_t *block = json_pack("{sO}", "members", items);
	json_auto_t *notes = diff_block_notes(out, block);
	sv_json_each(note, notes)
		sv_buffer_format(&text, "\nnote: %s", json_string_value(note));
	if (*edit && json_array_size(items) > 1)
		sv_buffer_add(&text, "\nfor example:");
	if (*edit)
		sv_buffer_join(&text, "\n", edit);
	return sv_buffer_take(&text);
}

static char *file_of(const json_t *item)
{
	return sv_copy(sv_text_at(item, "location", "file"));
}

/* Each line at fault has its own; a plain change has one for each file. */
static void add_block(struct cli_annotations *annotations, const struct cli_out *out,
		      const json_t *block)
{
	const json_t *model = diff_block_model_peek(block);
	if (sv_equal(cli_verdict_peek(model), "NoAction"))
		return;
	json_auto_t *groups =
		cli_group(sv_at(block, "members"), diff_is_grave(model) ? diff_location : file_of);
	sv_json_each(items, groups) {
		sv_auto_free char *subject = diff_subject(items);
		sv_auto_free char *title = sv_format("%s: %s", cli_verdict_peek(model), subject);
		sv_auto_free char *text = explain(out, items);
		cli_annotate(annotations, level_of(out, model),
			     sv_at(json_array_get(items, 0), "location"), title, text);
	}
}

/* Takes over `texts`. */
static void add_texts(struct cli_annotations *annotations, enum cli_level level, const char *title,
		      json_t *texts)
{
	json_auto_t *owned = texts;
	sv_json_each(text, owned)
		cli_annotate(annotations, level, NULL, title, json_string_value(text));
}

static void add_gaps(struct cli_annotations *annotations, const struct cli_out *out,
		     const json_t *report)
{
	sv_auto_out gaps = {.homonyms = json_incref(out->homonyms)};
	cli_print_gaps(&gaps, report);
	if (gaps.text.length)
		cli_annotate(annotations,
			     out->status < SVELTOS_INCOMPLETE ? CLI_WARNING : CLI_ERROR, NULL,
			     "Could not see everything", gaps.text.data);
}

static bool append_to_file(const char *path, const struct sv_buffer *text, struct sv_error *err)
{
	FILE *file = fopen(path, "ae");
	bool written = file && fputs(sv_buffer_peek(text), file) >= 0;
	if (file && fclose(file) == 0 && written)
		return true;
	sv_file_error(err, "write", path);
	return false;
}

static void write_summary(struct cli_out *out, const struct cli_out *comment)
{
	const char *path = sv_environment_peek("GITHUB_STEP_SUMMARY");
	sv_auto_error err = {0};
	if (!*path || append_to_file(path, &comment->text, &err))
		return;
	cli_complain("GITHUB_STEP_SUMMARY: %s", err.text);
	out->failed = true;
}

void diff_print_github(struct cli_out *out, const json_t *report)
{
	sv_auto(cli_annotations_clear) struct cli_annotations annotations = {0};
	/* First, since no number of errors may crowd out that something was not seen. */
	add_gaps(&annotations, out, report);
	add_texts(&annotations, CLI_ERROR, "Over the limit", cli_limit_texts(report));
	json_auto_t *blocks = diff_blocks(report);
	sv_json_each(block, blocks)
		add_block(&annotations, out, block);
	for (const struct cli_topic *topic = cli_topics; *topic->name; topic++)
		add_texts(&annotations, CLI_WARNING, topic->label,
			  cli_note_texts(out, report, topic->name));
	add_texts(&annotations, CLI_NOTICE, "Note", cli_note_texts(out, report, ""));
	cli_print_annotations(out, &annotations);

	sv_auto_free char *verdict = diff_verdict(out, report);
	cli_line(out, CLI_PLAIN, "Sveltos diff: %s", verdict);
	sv_auto_out comment = {.flags = out->flags, .status = out->status};
	cli_out_begin(&comment, report);
	diff_print_comment(&comment, report);
	write_summary(out, &comment);
}

void diff_print_github_failure(struct cli_out *out, const char *message)
{
	sv_auto(cli_annotations_clear) struct cli_annotations annotations = {0};
	cli_annotate(&annotations, CLI_ERROR, NULL, "The gate could not run", message);
	cli_print_annotations(out, &annotations);
	sv_auto_out comment = {0};
	diff_print_failure_comment(&comment, message);
	write_summary(out, &comment);
}
