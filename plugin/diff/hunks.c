#include "diff/hunks.h"

#include "diff/bearings.h"
#include "options/flags.h"

/* In an edit, the keys that a hunk is under stand as a comment before its lines. */
#define HEADING " # "

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + (*line == '\n');
}

static void add_line(struct sv_buffer *text, const char *line)
{
	sv_buffer_add_bytes(text, line, strcspn(line, "\n"));
	sv_buffer_add_char(text, '\n');
}

static const char *next_hunk(const char *line)
{
	while (*line && !sv_starts(line, "@@"))
		line = next_line(line);
	return line;
}

/* What follows the line numbers in a hunk's first line, up to the end of the text. */
static const char *heading_of(const char *line)
{
	line += strspn(line, "@");
	line += strcspn(line, "@\n");
	return line + strspn(line, "@ ");
}

/* Text without hunks is taken whole, so that different texts never pass for the same edit. */
static const char *past_header(const char *diff)
{
	return sv_or(next_hunk(diff), diff);
}

struct diff_stat diff_stat_of(const json_t *item)
{
	struct diff_stat stat = {0};
	for (const char *line = next_hunk(sv_text_at(item, "diff")); *line;
	     line = next_line(line)) {
		stat.added += *line == '+';
		stat.removed += *line == '-';
	}
	return stat;
}

json_t *diff_split(const char *diff)
{
	json_t *parts = json_array();
	for (const char *end = next_hunk(diff); *diff; diff = end, end = next_hunk(next_line(end)))
		json_array_append_new(parts, sv_json_bytes(diff, (size_t)(end - diff)));
	return parts;
}

json_t *diff_lines(const char *text)
{
	json_t *lines = json_array();
	for (; *text; text = next_line(text))
		json_array_append_new(lines, sv_json_bytes(text, strcspn(text, "\n")));
	return lines;
}

char *diff_edit(const char *diff)
{
	struct sv_buffer edit = {0};
	json_auto_t *hunks = diff_split(past_header(diff));
	sv_json_each(hunk, hunks) {
		const char *text = json_string_value(hunk);
		bool numbered = sv_starts(text, "@@");
		if (numbered && strcspn(heading_of(text), "\n")) {
			sv_buffer_add(&edit, HEADING);
			add_line(&edit, heading_of(text));
		}
		json_auto_t *lines = diff_lines(numbered ? next_line(text) : text);
		json_auto_t *telling = diff_with_bearings(lines);
		sv_json_each(line, telling)
			add_line(&edit, json_string_value(line));
	}
	return sv_buffer_take(&edit);
}

/* How much of a line is left without a value that is the object's name or namespace. */
static size_t length_without_name(const char *line, const json_t *object)
{
	const char *colon = strstr(line, ": ");
	bool own = *line == ' ' && colon &&
		   sv_one_of(colon + strlen(": "), sv_text_at(object, "name"),
			     sv_text_at(object, "namespace"));
	return own ? (size_t)(colon - line) + strlen(": ") : strlen(line);
}

/* Leaves out of a heading the list items called `name`, or all of them if that is NULL. */
static void add_heading_without(struct sv_buffer *text, const char *line, const char *name)
{
	sv_auto_free char *item = name ? sv_format("[name=%s]", name) : sv_copy("[name=");
	for (; *line && *line != '\n'; line++) {
		size_t length = strcspn(line, "]\n");
		if (sv_starts(line, item) && line[length] == ']')
			line += length;
		else
			sv_buffer_add_char(text, *line);
	}
}

char *diff_edit_anywhere(const char *diff, const json_t *object)
{
	sv_auto_free char *edit = diff_edit(diff);
	json_auto_t *lines = diff_lines(edit);
	struct sv_buffer nameless = {0};
	sv_json_each(line, lines) {
		const char *text = json_string_value(line);
		if (sv_starts(text, HEADING))
			add_heading_without(&nameless, text, sv_text_at(object, "name"));
		else
			sv_buffer_add_bytes(&nameless, text, length_without_name(text, object));
		sv_buffer_add_char(&nameless, '\n');
	}
	return sv_buffer_take(&nameless);
}

char *diff_edit_keys(const char *edit)
{
	struct sv_buffer keys = {0};
	for (const char *line = edit; *line; line = next_line(line)) {
		size_t length = strcspn(line, ":=\n");
		size_t margin = *line == '\n' ? 0 : 1 + strspn(line + 1, " ");
		if (sv_starts(line, HEADING))
			add_heading_without(&keys, line, NULL);
		else
			sv_buffer_add_bytes(&keys, line, line[length] == '\n' ? margin : length);
		sv_buffer_add_char(&keys, '\n');
	}
	return sv_buffer_take(&keys);
}

char *diff_edit_beyond(const char *edit, const char *model)
{
	struct sv_buffer lines = {0};
	for (; *edit; edit = next_line(edit), model = next_line(model))
		if (strncmp(edit, model, (size_t)(next_line(edit) - edit)) != 0)
			add_line(&lines, edit);
	return sv_buffer_take(&lines);
}

char *diff_shape(const char *diff)
{
	struct sv_buffer shape = {0};
	for (const char *line = past_header(diff); *line; line = next_line(line)) {
		sv_buffer_add(&shape, *line == '@' ? "@" : "");
		add_line(&shape, *line == '@' ? heading_of(line) : line);
	}
	return sv_buffer_take(&shape);
}

struct cli_folds diff_fold_clusters(const json_t *report)
{
	json_auto_t *items = json_array();
	sv_json_each(item, sv_at(report, "items")) {
		json_t *copy = json_copy(item);
		sv_auto_free char *shape = diff_shape(sv_text_at(item, "diff"));
		sv_json_set_text(copy, "shape", shape);
		json_array_append_new(items, copy);
	}
	return cli_fold(items, SV_WORDS("diff", "location"));
}
