#include "diff/remarks.h"

#include "diff/blocks.h"
#include "diff/hunks.h"
#include "diff/subjects.h"
#include "print/alike.h"

static void add_note(json_t *notes, json_t *item, const char *text)
{
	json_t *note = json_copy(item);
	sv_json_set_text(note, "message", text);
	json_array_append_new(notes, note);
}

/* A copy of an item for each of its notes, which is the copy's message. */
static json_t *notes_of(const json_t *items)
{
	json_t *notes = json_array();
	sv_json_each(item, items) {
		sv_json_each(text, sv_at(item, "notes"))
			add_note(notes, item, sv_json_text_peek(text));
		/* The message of an override that fails names it already. */
		if (!sv_at(item, "overrides") || sv_at(item, "message"))
			continue;
		sv_auto_free char *policies = sv_json_join(sv_at(item, "overrides"), ", then ");
		sv_auto_free char *text = sv_format("overridden by %s", policies);
		add_note(notes, item, text);
	}
	return notes;
}

json_t *diff_block_notes(const struct cli_out *out, const json_t *block)
{
	const json_t *members = sv_at(block, "members");
	json_auto_t *notes = notes_of(members);
	json_auto_t *groups = (out->wide ? cli_group : cli_group_alike)(notes, cli_message_key);
	json_t *texts = json_array();
	sv_json_each(group, groups) {
		sv_auto_buffer text = {0};
		if (json_array_size(group) < json_array_size(members)) {
			sv_auto_free char *scope = diff_subject_in_clusters(out, group);
			sv_buffer_format(&text, "%s: ", scope);
		}
		if (cli_group_varies(group, cli_message_key))
			sv_buffer_add(&text, "for example: ");
		sv_buffer_add(&text, sv_text_at(json_array_get(group, 0), "message"));
		json_array_append_new(texts, sv_json_string(sv_buffer_peek(&text)));
	}
	return texts;
}

static char *variant_place(const struct cli_out *out, const json_t *variant)
{
	sv_auto_free char *place = diff_subject_in_clusters(out, variant);
	if (!diff_variant_names_clusters(variant))
		return sv_copy(place);
	sv_auto_free char *cluster = cli_cluster_name(out, json_array_get(variant, 0));
	return sv_format("%s, each with its own name for that of %s", place, cluster);
}

char *diff_block_caveat(const struct cli_out *out, const json_t *block)
{
	const json_t *variants = sv_at(block, "variants");
	if (json_array_size(variants) > 1) {
		sv_auto_free char *place = variant_place(out, json_array_get(variants, 0));
		return sv_format("There are %zu variants. The first is for %s; "
				 "of the others, only the lines that differ follow.",
				 json_array_size(variants), place);
	}
	if (!diff_variant_names_clusters(json_array_get(variants, 0)))
		return sv_copy("");
	sv_auto_free char *cluster = cli_cluster_name(out, diff_block_model_peek(block));
	return sv_format("Shown for %s; the other clusters have their own names in its place.",
			 cluster);
}

char *diff_variant_text(const struct cli_out *out, const json_t *block, const json_t *variant)
{
	const json_t *model = diff_block_model_peek(block), *item = json_array_get(variant, 0);
	sv_auto_free char *place = variant_place(out, variant);
	sv_auto_free char *usual_message = diff_message(model);
	sv_auto_free char *message = diff_message(item);
	sv_auto_free char *usual_edit = diff_edit(sv_text_at(model, "diff"));
	sv_auto_free char *edit = diff_edit(sv_text_at(item, "diff"));
	sv_auto_free char *lines = diff_edit_beyond(edit, usual_edit);

	sv_auto_out text = {0};
	cli_line(&text, CLI_PLAIN, "@@ %s @@", place);
	if (!sv_equal(message, usual_message))
		cli_line(&text, CLI_PLAIN, " %s", message);
	sv_buffer_add(&text.text, lines);
	return sv_buffer_take(&text.text);
}
