#include "diff/comment_block.h"

#include "diff/blocks.h"
#include "diff/remarks.h"
#include "diff/subjects.h"
#include "doc/prose/phrases.h"
#include "print/alike.h"
#include "print/markdown.h"
#include "print/report.h"

#define MOST_ROWS 20
#define NAMES_IN_A_ROW 6
#define NAMES_IN_A_GRAVE_ROW 25
#define MOST_NOTES 8
#define LIST_BYTES 4000
#define MESSAGE_BYTES 1000
#define DIFF_BYTES 8000
/* Around a diff: the caveat, the fences, and what was left out. */
#define FRAME_LINES 5
#define VARIANT_BYTES 500
#define VARIANTS_BYTES 4000
/* This many variants are shown even in a long comment. */
#define MOST_VARIANTS 25
/* Of those, how many may be just another cluster's values. */
#define MOST_REPEATS 3

static void print_title(struct cli_out *part, const struct cli_out *out, const json_t *block)
{
	const json_t *model = diff_block_model_peek(block), *members = sv_at(block, "members");
	sv_auto_free char *subject = diff_subject_in_clusters(out, members);
	sv_auto_free char *profiles = diff_profiles(out, members);
	sv_auto_free char *locations = diff_locations(out, members);
	sv_auto_buffer text = {0};
	sv_buffer_add(&text, subject);
	if (*profiles)
		sv_buffer_format(&text, ", by %s", profiles);
	if (*locations && diff_is_fault(model))
		sv_buffer_format(&text, ", at %s", locations);
	sv_auto_free char *escaped = cli_markdown_text(text.data);
	cli_line(part, CLI_PLAIN, "**%s** %s", cli_verdict_peek(model), escaped);
}

/* One line for each kind; with its clusters, unless every object is in every one. */
static json_t *object_lines(const struct cli_out *out, const json_t *block)
{
	const json_t *members = sv_at(block, "members");
	json_auto_t *objects = diff_by_object(members);
	if (json_array_size(objects) == 1)
		return NULL;
	json_auto_t *exact = diff_rows(members);
	bool scattered = json_array_size(exact) > MOST_ROWS;
	json_auto_t *rows = scattered ? diff_by_kind(members) : json_incref(exact);
	bool grave = diff_is_grave(diff_block_model_peek(block));
	sv_auto_free char *everywhere = diff_clusters(out, members);
	json_t *lines = json_array();
	sv_json_each(row, rows) {
		sv_auto_free char *names =
			diff_names(row, grave ? NAMES_IN_A_GRAVE_ROW : NAMES_IN_A_ROW);
		sv_auto_free char *clusters = diff_clusters(out, row);
		json_array_append_new(lines, !scattered && sv_equal(clusters, everywhere)
						     ? sv_json_string(names)
						     : sv_json_format("%s %s %s", names,
								      scattered ? "across" : "in",
								      clusters));
	}
	return lines;
}

static void print_caveat(struct cli_out *part, const struct cli_out *out, const json_t *block)
{
	sv_auto_free char *caveat = diff_block_caveat(out, block);
	sv_auto_free char *escaped = cli_markdown_text(caveat);
	if (*escaped) {
		cli_newline(part);
		cli_line(part, CLI_PLAIN, "%s", escaped);
	}
}

char *diff_block_head(const struct cli_out *out, const json_t *block)
{
	json_auto_t *objects = object_lines(out, block);
	json_auto_t *notes = diff_block_notes(out, block);
	sv_auto_free char *message = diff_message(diff_block_model_peek(block));
	sv_auto_free char *said = cli_cut(message, MESSAGE_BYTES);
	sv_auto_out part = {0};
	print_title(&part, out, block);
	cli_markdown_list(&part, "", objects, MOST_ROWS, LIST_BYTES);
	cli_markdown_list(&part, "Note", notes, MOST_NOTES, LIST_BYTES);
	if (*said) {
		print_caveat(&part, out, block);
		cli_markdown_fence(&part, "text", said);
	}
	return sv_buffer_take(&part.text);
}

static char *variant_lines(const struct cli_out *out, const json_t *block, size_t index)
{
	sv_auto_free char *whole =
		diff_variant_text(out, block, json_array_get(sv_at(block, "variants"), index));
	return cli_cut(whole, VARIANT_BYTES);
}

/* Adds every variant but the first, or none if they would take more than `most` lines. */
static bool add_all_variants(struct sv_buffer *text, const struct cli_out *out, const json_t *block,
			     size_t most)
{
	sv_auto_buffer all = {0};
	size_t used = 0;
	for (size_t i = 1; used <= most && i < json_array_size(sv_at(block, "variants")); i++) {
		sv_auto_free char *lines = variant_lines(out, block, i);
		used += cli_count_lines(lines);
		sv_buffer_add(&all, lines);
	}
	if (used <= most)
		sv_buffer_add(text, sv_buffer_peek(&all));
	return used <= most;
}

/* Whether it is anything but a further object in the first variant's cluster. */
static bool is_repeat(json_t *seen, const json_t *variant)
{
	sv_auto_free char *object = cli_object_name(json_array_get(variant, 0));
	sv_auto_free char *cluster = cli_cluster_key(json_array_get(variant, 0));
	bool repeat = sv_at(seen, object) || !sv_at(seen, cluster);
	json_object_set_new(seen, object, json_true());
	if (json_object_size(seen) == 1)
		json_object_set_new(seen, cluster, json_true());
	return repeat;
}

/* Adds the oddest, and further objects as long as `most` lines last. Says how many it left out. */
static size_t add_some_variants(struct sv_buffer *text, const struct cli_out *out,
				const json_t *block, size_t most)
{
	const json_t *variants = sv_at(block, "variants");
	json_auto_t *seen = json_object();
	is_repeat(seen, json_array_get(variants, 0));
	size_t shown = 1, repeats = 0, used = 0, limit = text->length + VARIANTS_BYTES;
	for (size_t i = 1; i < json_array_size(variants); i++) {
		if (is_repeat(seen, json_array_get(variants, i)) && repeats++ >= MOST_REPEATS)
			continue;
		sv_auto_free char *lines = variant_lines(out, block, i);
		used += cli_count_lines(lines);
		if (used > most && (shown >= MOST_VARIANTS || text->length > limit))
			break;
		sv_buffer_add(text, lines);
		shown++;
	}
	return json_array_size(variants) - shown;
}

char *diff_block_body(const struct cli_out *out, const json_t *block, size_t lines)
{
	const json_t *model = diff_block_model_peek(block);
	sv_auto_free char *message = diff_message(model);
	sv_auto_free char *diff = cli_cut(sv_text_at(model, "diff"), DIFF_BYTES);
	sv_auto_buffer text = {0};
	sv_buffer_add(&text, diff);
	size_t taken = cli_count_lines(diff) + FRAME_LINES;
	size_t variant_room = lines > taken ? lines - taken : 0;
	size_t left_out = add_all_variants(&text, out, block, variant_room)
				  ? 0
				  : add_some_variants(&text, out, block, variant_room);
	sv_auto_out part = {0};
	if (!*message)
		print_caveat(&part, out, block);
	if (text.length)
		cli_markdown_fence(&part, "diff", text.data);
	if (left_out)
		cli_line(&part, CLI_PLAIN, "Left out: %zu more variant%s.", left_out,
			 sv_plural_peek(left_out));
	return sv_buffer_take(&part.text);
}
