#include "doc/line_diff/headings.h"

#include "base/text.h"

/* A file in a ConfigMap is read like the rest, and may have anything before a colon. */
#define LONGEST_WORD 80
#define MOST_LEVELS 64

/* A key, or an item of a list. */
struct sv_heading {
	size_t parent;
	size_t column;
	bool is_item;
	const char *word; /* the key, or the item's name */
	size_t length;
	size_t name_line;
	bool follows_item;
	bool has_items;
};

static size_t key_length(const char *text)
{
	for (size_t at = 1; at <= LONGEST_WORD && text[at - 1] && text[at - 1] != '\n'; at++)
		if (text[at] == ':' && strchr(" \n", text[at + 1]))
			return at;
	return 0;
}

/* An item may stand in the column of its list's key, and yet is under it. */
static size_t parent_of(const struct sv_headings *headings, size_t open, size_t column,
			bool is_item)
{
	for (; open; open = headings->all[open].parent) {
		const struct sv_heading *above = &headings->all[open];
		if (above->column < column ||
		    (above->column == column && is_item && !above->is_item))
			break;
	}
	return open;
}

static size_t add(struct sv_headings *headings, struct sv_heading heading)
{
	heading.follows_item = headings->all[heading.parent].has_items;
	headings->all[heading.parent].has_items |= heading.is_item;
	*SV_APPEND(headings->all, headings->count) = heading;
	return headings->count - 1;
}

/* Takes and gives the innermost heading that later lines may stand under. */
static size_t read_line(struct sv_headings *headings, size_t open, const char *line)
{
	const char *text = line + strspn(line, " ");
	if (*text != '\n')
		open = parent_of(headings, open, (size_t)(text - line), sv_starts(text, "- "));
	*SV_APPEND(headings->of_line, headings->line_count) = open;
	for (; sv_starts(text, "- "); text += strlen("- "))
		open = add(headings, (struct sv_heading){open, (size_t)(text - line), true});
	struct sv_heading *item = &headings->all[open];
	if (item->is_item && sv_starts(text, "name: ")) {
		item->word = text + strlen("name: ");
		item->name_line = headings->line_count - 1;
		item->length = strcspn(item->word, "\n");
	}
	size_t length = key_length(text);
	return length ? add(headings,
			    (struct sv_heading){open, (size_t)(text - line), false, text, length})
		      : open;
}

struct sv_headings sv_headings_read(const char *text)
{
	struct sv_headings headings = {0};
	*SV_APPEND(headings.all, headings.count) = (struct sv_heading){0};
	for (size_t open = 0; *text; text += *text == '\n') {
		open = read_line(&headings, open, text);
		text += strcspn(text, "\n");
	}
	return headings;
}

void sv_headings_write(struct sv_buffer *out, const struct sv_headings *headings, size_t line,
		       struct sv_shown_lines shown)
{
	size_t path[MOST_LEVELS], depth = 0;
	for (size_t at = headings->of_line[line]; at && depth < MOST_LEVELS;
	     at = headings->all[at].parent)
		path[depth++] = at;
	size_t start = out->length;
	while (depth--) {
		const struct sv_heading *heading = &headings->all[path[depth]];
		int length = heading->length <= LONGEST_WORD ? (int)heading->length : 0;
		if (!heading->is_item)
			sv_buffer_format(out, "%s%.*s", out->length > start ? "." : "", length,
					 heading->word);
		else if (length && heading->follows_item &&
			 (heading->name_line < shown.first || heading->name_line >= shown.end))
			sv_buffer_format(out, "[name=%.*s]", length, heading->word);
	}
}

void sv_headings_clear(struct sv_headings *headings)
{
	free(headings->all);
	free(headings->of_line);
}
