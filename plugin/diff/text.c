#include "diff/text.h"

#include "diff/blocks.h"
#include "diff/external.h"
#include "diff/remarks.h"
#include "diff/stat.h"
#include "diff/subjects.h"
#include "print/report.h"
#include "print/unified.h"

/* Up to this many objects that share a diff each have a heading. */
#define MOST_HEADINGS 3
#define LIST_WIDTH 96

static void print_heading(struct cli_out *out, const json_t *items)
{
	const json_t *item = json_array_get(items, 0);
	const char *action = cli_verdict_peek(item);
	sv_auto_free char *subject = diff_subject(items);
	sv_auto_free char *clusters = diff_clusters(out, items);
	cli_print(out, cli_verdict_style(action), "%s", action);
	cli_print(out, CLI_BOLD, " %s", subject);
	cli_print(out, CLI_PLAIN, " in %s", clusters);
	if (out->wide)
		cli_print(out, CLI_DIM, " (%s%sbasis: %s)", sv_text_at(item, "feature"),
			  sv_at(item, "feature") ? ", " : "", sv_text_at(item, "basis"));
	cli_newline(out);
}

/* Breaks after commas, and indents all lines but the first. */
static void print_list(struct cli_out *out, const char *text)
{
	for (const char *line = text; *line;) {
		size_t length = 0;
		while (line[length]) {
			const char *comma = strstr(line + length, ", ");
			size_t further = comma ? (size_t)(comma - line) + 1 : strlen(line);
			if (length && further > LIST_WIDTH)
				break;
			length = further;
		}
		cli_line(out, CLI_PLAIN, "%s%.*s", line == text ? "" : " ", (int)length, line);
		line += length;
	}
}

static void print_objects(struct cli_out *out, const json_t *items, bool with_diff)
{
	json_auto_t *objects = diff_by_object(items);
	if (!with_diff || json_array_size(objects) <= MOST_HEADINGS) {
		sv_json_each(object, objects)
			print_heading(out, object);
		return;
	}
	print_heading(out, items);
	sv_auto_free char *everywhere = diff_clusters(out, items);
	json_auto_t *rows = diff_rows(items);
	out->indent += 2;
	sv_json_each(row, rows) {
		sv_auto_free char *names = diff_names(row, SIZE_MAX);
		sv_auto_free char *clusters = diff_clusters(out, row);
		sv_auto_free char *text = sv_equal(clusters, everywhere)
						  ? sv_copy(names)
						  : sv_format("%s in %s", names, clusters);
		print_list(out, text);
	}
	out->indent -= 2;
}

static void print_block(struct cli_out *out, const json_t *block, bool with_diffs)
{
	const json_t *model = diff_block_model_peek(block), *members = sv_at(block, "members");
	const json_t *variants = sv_at(block, "variants");
	bool with_diff = with_diffs && sv_at(model, "diff");
	sv_auto_free char *locations = diff_locations(out, members);
	sv_auto_free char *message = diff_message(model);
	sv_auto_free char *caveat = diff_block_caveat(out, block);
	json_auto_t *notes = diff_block_notes(out, block);
	print_objects(out, members, sv_at(model, "diff"));
	out->indent += 2;
	if (*locations && (out->wide || diff_is_fault(model)))
		cli_line(out, CLI_ACCENT, "at %s", locations);
	cli_block(out, CLI_PLAIN, message);
	sv_json_each(note, notes)
		cli_line(out, CLI_DIM, "note: %s", json_string_value(note));
	if (with_diff || *message)
		cli_block(out, CLI_WARN, caveat);
	if (with_diff)
		cli_print_unified(out, sv_text_at(model, "diff"));
	for (size_t i = 1; (with_diff || *message) && i < json_array_size(variants); i++) {
		sv_auto_free char *text =
			diff_variant_text(out, block, json_array_get(variants, i));
		cli_print_unified(out, text);
	}
	if (with_diff)
		cli_blank_line(out);
	out->indent -= 2;
}

void diff_print_text(struct cli_out *out, const json_t *report)
{
	if (sv_true_at(out->flags, "stat")) {
		diff_print_stat(out, report);
		return;
	}
	bool external = sv_true_at(out->flags, "external");
	json_auto_t *blocks = diff_blocks(report);
	json_auto_t *sections = json_object();
	sv_json_each(block, blocks) {
		sv_auto_free char *profiles = diff_profiles(out, sv_at(block, "members"));
		const char *other = sv_at(diff_block_model_peek(block), "clusterType") ? "No policy"
										       : "Proposed";
		json_array_append(sv_json_ensure_array_peek(sections, sv_or(profiles, other)),
				  block);
	}
	sv_json_each_member(title, section, sections) {
		cli_blank_line(out);
		cli_line(out, CLI_BOLD, "%s", title);
		out->indent += 2;
		sv_json_each(block, section)
			print_block(out, block, !external);
		out->indent -= 2;
	}
	if (external)
		diff_print_external(out, report);
}
