#include "doc/line_diff/unified.h"

#include <string.h>

#include "base/buffer.h"
#include "doc/json.h"
#include "doc/line_diff/headings.h"
#include "doc/line_diff/myers.h"

struct row {
	char mark; /* ' ', '-' or '+' */
	const char *line;
	size_t before; /* lines of each side above this row */
	size_t after;
};

/* With its line break. */
static size_t line_length(const char *line)
{
	size_t length = strcspn(line, "\n");
	return length + (line[length] == '\n');
}

/* `numbers` gives equal lines one number. */
static struct sv_sequence number_lines(const char *text, json_t *numbers)
{
	struct sv_sequence lines = {0};
	while (*text) {
		size_t length = line_length(text);
		json_t *number = json_object_getn(numbers, text, length);
		if (!number) {
			number = json_integer((json_int_t)json_object_size(numbers));
			json_object_setn_new_nocheck(numbers, text, length, number);
		}
		*SV_APPEND(lines.symbols, lines.count) = (size_t)json_integer_value(number);
		text += length;
	}
	lines.changed = sv_alloc(lines.count, sizeof(bool));
	return lines;
}

static void clear_sequence(struct sv_sequence *lines)
{
	free(lines->symbols);
	free(lines->changed);
}

/* Ends with one further row, which holds only the totals. */
static struct row *compare(const char *old_text, const char *new_text, size_t *count)
{
	json_auto_t *numbers = json_object();
	sv_auto(clear_sequence) struct sv_sequence before = number_lines(old_text, numbers);
	sv_auto(clear_sequence) struct sv_sequence after = number_lines(new_text, numbers);
	sv_myers_compare(&before, &after, json_object_size(numbers));

	struct row *rows = sv_alloc(before.count + after.count + 1, sizeof(*rows));
	struct row row = {0};
	for (*count = 0; row.before < before.count || row.after < after.count;) {
		bool deleted = row.before < before.count && before.changed[row.before];
		bool inserted = !deleted && row.after < after.count && after.changed[row.after];
		row.mark = (char)(deleted ? '-' : inserted ? '+' : ' ');
		row.line = inserted ? new_text : old_text;
		rows[(*count)++] = row;
		if (!inserted) {
			old_text += line_length(old_text);
			row.before++;
		}
		if (!deleted) {
			new_text += line_length(new_text);
			row.after++;
		}
	}
	rows[*count] = row;
	return rows;
}

static void write_range(struct sv_buffer *out, char sign, size_t above, size_t count)
{
	sv_buffer_format(out, " %c%zu", sign, above + (count > 0));
	if (count != 1)
		sv_buffer_format(out, ",%zu", count);
}

static void write_hunk(struct sv_buffer *out, const struct row *first, const struct row *end,
		       const char *heading)
{
	sv_buffer_add(out, "@@");
	write_range(out, '-', first->before, end->before - first->before);
	write_range(out, '+', first->after, end->after - first->after);
	sv_buffer_format(out, " @@%s%s\n", *heading ? " " : "", heading);
	for (const struct row *row = first; row < end; row++) {
		sv_buffer_add_char(out, row->mark);
		sv_buffer_add_bytes(out, row->line, line_length(row->line));
		if (out->data[out->length - 1] != '\n')
			sv_buffer_add(out, "\n\\ No newline at end of file\n");
	}
}

/* A line break in a name must not start a line of the diff. */
static void write_label(struct sv_buffer *out, const char *prefix, const char *label)
{
	sv_buffer_add(out, prefix);
	for (; *label; label++)
		sv_buffer_add_char(out, (char)(*label == '\n' ? ' ' : *label));
	sv_buffer_add_char(out, '\n');
}

char *sv_unified_diff(struct sv_unified_side before, struct sv_unified_side after, size_t context)
{
	struct sv_buffer out = {0};
	if (strcmp(before.text, after.text) == 0)
		return sv_buffer_take(&out);
	write_label(&out, "--- ", before.label);
	write_label(&out, "+++ ", after.label);

	size_t count = 0;
	sv_auto_free struct row *rows = compare(before.text, after.text, &count);
	sv_auto(sv_headings_clear) struct sv_headings old_headings =
		sv_headings_read(before.is_yaml ? before.text : "");
	sv_auto(sv_headings_clear) struct sv_headings new_headings =
		sv_headings_read(after.is_yaml ? after.text : "");
	if (context > count)
		context = count;
	for (size_t first = 0; first < count; first++) {
		if (rows[first].mark == ' ')
			continue;
		size_t last = first;
		for (size_t next = first; next < count && next <= last + 2 * context + 1; next++)
			if (rows[next].mark != ' ')
				last = next;
		const struct row *top = &rows[first > context ? first - context : 0];
		const struct row *end =
			&rows[last + 1 + context < count ? last + 1 + context : count];
		sv_auto_buffer heading = {0};
		if (rows[first].mark == '-' && before.is_yaml)
			sv_headings_write(&heading, &old_headings, rows[first].before,
					  (struct sv_shown_lines){top->before, end->before});
		else if (rows[first].mark == '+' && after.is_yaml)
			sv_headings_write(&heading, &new_headings, rows[first].after,
					  (struct sv_shown_lines){top->after, end->after});
		write_hunk(&out, top, end, sv_buffer_peek(&heading));
		first = last;
	}
	return sv_buffer_take(&out);
}
