#include "diff/comment.h"

#include "diff/blocks.h"
#include "diff/comment_block.h"
#include "diff/comment_risks.h"
#include "diff/verdict.h"
#include "doc/prose/phrases.h"
#include "print/markdown.h"
#include "print/notes.h"
#include "print/report.h"

/* GitHub refuses a comment of more than 65,536 characters; the rest is left to the caller. */
#define COMMENT_BYTES 60000
/* For the tags around the later blocks, and for saying what was left out. */
#define CLOSING_BYTES 400
/* Further variants are shown while the comment stays this short. */
#define COMMENT_LINES 140
#define GAP_BYTES 8000
#define NOTE_BYTES 5000
#define MOST_NOTES 15
/* Later blocks are collapsed, unless they are grave. */
#define OPEN_BLOCKS 10

struct passage {
	const json_t *block;
	char *head; /* NULL if it is left out */
	char *body; /* likewise */
	bool grave;
};

struct passages {
	struct passage *all;
	size_t count;
	size_t bytes; /* before fit() */
	size_t lines; /* likewise, with those of the rest of the comment */
	size_t lost_heads;
	size_t lost_bodies; /* under heads that are shown */
};

static void passages_clear(struct passages *passages)
{
	for (size_t i = 0; i < passages->count; i++) {
		free(passages->all[i].head);
		free(passages->all[i].body);
	}
	free(passages->all);
}

static struct passages passages_of(const struct cli_out *out, const json_t *blocks)
{
	struct passages passages = {0};
	sv_json_each(block, blocks) {
		struct passage passage = {block, diff_block_head(out, block),
					  sv_true_at(out->flags, "stat")
						  ? sv_copy("")
						  : diff_block_body(out, block, 0),
					  diff_is_grave(diff_block_model_peek(block))};
		passages.bytes += strlen(passage.head) + 1 + strlen(passage.body);
		passages.lines += cli_count_lines(passage.head) + 1 + cli_count_lines(passage.body);
		*SV_APPEND(passages.all, passages.count) = passage;
	}
	return passages;
}

static void drop(char **text)
{
	free(*text);
	*text = NULL;
}

/* To name a change matters more than to show it, but some room is kept for the rarest diffs. */
static void fit(struct passages *passages, size_t room)
{
	if (passages->bytes <= room)
		return;
	size_t used = 0;
	for (size_t i = 0; i < passages->count; i++) {
		struct passage *passage = &passages->all[i];
		size_t size = strlen(passage->head) + 1;
		if (used + size <= (passage->grave ? room : room / 2)) {
			used += size;
			continue;
		}
		drop(&passage->head);
		passages->lost_heads++;
	}
	for (size_t i = 0; i < passages->count; i++) {
		struct passage *passage = &passages->all[i];
		if (passage->head && used + strlen(passage->body) <= room) {
			used += strlen(passage->body);
			continue;
		}
		drop(&passage->body);
		passages->lost_bodies += passage->head != NULL;
	}
}

/* Gives the room that is left to the variants that were left out. */
static void widen(struct passages *passages, const struct cli_out *out, size_t room)
{
	for (size_t i = 0; i < passages->count && passages->lines < COMMENT_LINES; i++) {
		struct passage *passage = &passages->all[i];
		size_t own = cli_count_lines(passage->body);
		if (!own)
			continue;
		char *wider =
			diff_block_body(out, passage->block, own + COMMENT_LINES - passages->lines);
		size_t total = passages->bytes - strlen(passage->body) + strlen(wider);
		if (total > room) {
			free(wider);
			continue;
		}
		passages->bytes = total;
		passages->lines = passages->lines - own + cli_count_lines(wider);
		free(passage->body);
		passage->body = wider;
	}
}

static void print_passages(struct cli_out *out, const struct passages *passages)
{
	size_t shown = 0;
	bool collapsed = false;
	for (size_t i = 0; i < passages->count; i++) {
		const struct passage *passage = &passages->all[i];
		if (!passage->head)
			continue;
		cli_blank_line(out);
		if (!collapsed && !passage->grave && shown >= OPEN_BLOCKS) {
			size_t rest = passages->count - passages->lost_heads - shown;
			cli_line(out, CLI_PLAIN, "<details><summary>%zu more change%s</summary>",
				 rest, sv_plural_peek(rest));
			cli_newline(out);
			collapsed = true;
		}
		sv_buffer_add(&out->text, passage->head);
		sv_buffer_add(&out->text, sv_or(passage->body, ""));
		shown++;
	}
	if (collapsed) {
		cli_blank_line(out);
		cli_line(out, CLI_PLAIN, "</details>");
	}
}

static void print_losses(struct cli_out *out, const struct passages *passages)
{
	size_t heads = passages->lost_heads, bodies = passages->lost_bodies;
	if (!heads && !bodies)
		return;
	cli_blank_line(out);
	cli_print(out, CLI_PLAIN, "**Left out** for lack of room: ");
	if (heads)
		cli_print(out, CLI_PLAIN, "%zu more change%s%s", heads, sv_plural_peek(heads),
			  bodies ? ", and " : "");
	if (bodies)
		cli_print(out, CLI_PLAIN, "the diffs of %zu above", bodies);
	cli_line(out, CLI_PLAIN, ". The same command without -o shows everything.");
}

/* Gaps stand at the top: a comment must never look more complete than it is. */
static void print_gaps(struct cli_out *out, const json_t *report)
{
	sv_auto_out gaps = {0};
	cli_out_begin(&gaps, report);
	cli_print_gaps(&gaps, report);
	sv_auto_free char *text = cli_cut(sv_buffer_peek(&gaps.text), GAP_BYTES);
	if (*text) {
		cli_blank_line(out);
		cli_markdown_fence(out, "text", text);
	}
}

void diff_print_comment(struct cli_out *out, const json_t *report)
{
	sv_auto_free char *verdict = diff_verdict(out, report);
	cli_line(out, CLI_PLAIN, "### Sveltos diff: %s", verdict);
	sv_auto_out risks = {.homonyms = json_incref(out->homonyms)};
	diff_print_risks(&risks, report);
	if (risks.text.length)
		sv_buffer_format(&out->text, "\n%s", risks.text.data);
	print_gaps(out, report);

	json_auto_t *texts = cli_note_texts(out, report, "");
	sv_auto_out notes = {0};
	cli_markdown_list(&notes, "", texts, MOST_NOTES, NOTE_BYTES);
	size_t taken = out->text.length + notes.text.length + CLOSING_BYTES;
	size_t room = taken < COMMENT_BYTES ? COMMENT_BYTES - taken : 0;
	json_auto_t *blocks = diff_blocks(report);
	sv_auto(passages_clear) struct passages passages = passages_of(out, blocks);
	passages.lines += cli_count_lines(sv_buffer_peek(&out->text)) +
			  cli_count_lines(sv_buffer_peek(&notes.text));
	widen(&passages, out, room);
	fit(&passages, room);
	print_passages(out, &passages);
	print_losses(out, &passages);
	if (notes.text.length)
		sv_buffer_format(&out->text, "\n**Notes**\n%s", notes.text.data);
}

void diff_print_failure_comment(struct cli_out *out, const char *message)
{
	sv_auto_free char *text = cli_cut(message, GAP_BYTES);
	cli_line(out, CLI_PLAIN, "### Sveltos diff: Incomplete: the gate could not run");
	cli_blank_line(out);
	cli_markdown_fence(out, "text", text);
}
