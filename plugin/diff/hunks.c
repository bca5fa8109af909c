#include "diff/hunks.h"

#include "options/flags.h"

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

/* Under these, the same `value:` or `cpu:` is another setting. */
static bool gives_meaning(const char *line)
{
	line += strspn(line, " ");
	for (const char *const *start =
		     SV_WORDS("- name: ", "limits:", "requests:", "livenessProbe:",
			      "readinessProbe:", "startupProbe:");
	     *start; start++)
		if (sv_starts(line, *start))
			return true;
	return false;
}

static size_t depth(const char *line)
{
	return strspn(line + 1, " ");
}

char *diff_edit(const char *diff)
{
	struct sv_buffer edit = {0};
	const char *parent = NULL;
	for (const char *line = past_header(diff); *line; line = next_line(line)) {
		if (sv_starts(line, "@@") || (parent && depth(line) <= depth(parent)))
			parent = NULL;
		if (*line == ' ' && gives_meaning(line))
			parent = line;
		if (*line == ' ' || sv_starts(line, "@@"))
			continue;
		if (parent)
			add_line(&edit, parent);
		parent = NULL;
		add_line(&edit, line);
	}
	return sv_buffer_take(&edit);
}

char *diff_edit_keys(const char *edit)
{
	struct sv_buffer keys = {0};
	for (const char *line = edit; *line; line = next_line(line)) {
		size_t length = strcspn(line, *line == ' ' ? "\n" : ":=\n");
		bool has_key = *line == ' ' || line[length] != '\n';
		sv_buffer_add_bytes(&keys, line, has_key ? length : 1 + depth(line));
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

static char *without_line_numbers(const char *diff)
{
	struct sv_buffer shape = {0};
	for (const char *line = diff; *line; line = next_line(line))
		add_line(&shape, *line == '@' ? "@" : line);
	return sv_buffer_take(&shape);
}

struct cli_folds diff_fold_clusters(const json_t *report)
{
	json_auto_t *items = json_array();
	sv_json_each(item, sv_at(report, "items")) {
		json_t *copy = json_copy(item);
		sv_auto_free char *shape = without_line_numbers(sv_text_at(item, "diff"));
		sv_json_set_text(copy, "shape", shape);
		json_array_append_new(items, copy);
	}
	return cli_fold(items, SV_WORDS("diff", "location"));
}
