#include "print/notes.h"

#include "print/alike.h"
#include "print/fold.h"

const struct cli_topic cli_topics[] = {
	{"Contents", "Also deleted"},
	{"HandEdit", "Hand edit"},
	{"Setting", "Setting"},
	{"Hold", "Waiting"},
	{"", "Note"},
};

static json_t *note_text(const struct cli_out *out, const json_t *notes)
{
	const json_t *first = json_array_get(notes, 0);
	sv_auto_free char *clusters = cli_clusters_text(out, notes);
	return sv_json_format("%s%s%s%s", clusters, *clusters ? ": " : "",
			      cli_group_varies(notes, cli_message_key) ? "for example: " : "",
			      sv_text_at(first, "message"));
}

/* What happens to a profile matters more than how the report came about. */
static int most_notable_first(const json_t *left, const json_t *right)
{
	int order = !sv_at(json_array_get(left, 0), "profile") -
		    !sv_at(json_array_get(right, 0), "profile");
	return order ? order : cli_smaller_first(left, right);
}

json_t *cli_note_texts(const struct cli_out *out, const json_t *report, const char *topic)
{
	json_auto_t *chosen = json_array();
	sv_json_each(note, sv_at(report, "notes"))
		if (sv_equal(sv_text_at(note, "topic"), topic))
			json_array_append(chosen, note);
	json_auto_t *groups = (out->wide ? cli_group : cli_group_alike)(chosen, cli_message_key);
	sv_json_sort(groups, most_notable_first);
	json_t *texts = json_array();
	sv_json_each(notes, groups)
		json_array_append_new(texts, note_text(out, notes));
	return texts;
}

json_t *cli_limit_texts(const json_t *report)
{
	json_t *texts = json_array();
	sv_json_each(limit, sv_at(report, "limits")) {
		const char *message = sv_text_at(limit, "message");
		sv_auto_free char *flag = sv_format("--%s", sv_text_at(limit, "flag"));
		json_array_append_new(texts, sv_contains(message, flag)
						     ? sv_json_string(message)
						     : sv_json_format("%s (%s)", message, flag));
	}
	return texts;
}

/* Takes over `texts`. */
static void print_labelled(struct cli_out *out, enum cli_style style, const char *label,
			   json_t *texts)
{
	json_auto_t *owned = texts;
	if (json_array_size(owned))
		cli_blank_line(out);
	sv_json_each(text, owned)
		cli_line(out, style, "%s: %s", label, json_string_value(text));
}

void cli_print_notes(struct cli_out *out, const json_t *report)
{
	for (size_t i = SV_COUNT(cli_topics); i--;)
		print_labelled(out, *cli_topics[i].name ? CLI_WARN : CLI_DIM, cli_topics[i].label,
			       cli_note_texts(out, report, cli_topics[i].name));
	print_labelled(out, CLI_BAD, "Over the limit", cli_limit_texts(report));
}
