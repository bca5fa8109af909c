#include "browse/text.h"

#include <wchar.h>

#include "doc/utf8.h"

#define HANGING_INDENT 2

struct typesetter {
	struct browse_text *text;
	size_t columns;
	struct browse_line line; /* the printer's line, before it is broken */
};

static void add_line(struct browse_text *text, size_t indent, const struct browse_glyph *glyphs,
		     size_t count)
{
	struct browse_line *line = SV_APPEND(text->lines, text->count);
	line->count = indent + count;
	line->glyphs = sv_alloc(line->count + 1, sizeof(*glyphs));
	for (size_t i = 0; i < line->count; i++)
		line->glyphs[i] =
			i < indent ? (struct browse_glyph){' ', 1, CLI_PLAIN} : glyphs[i - indent];
}

/* How many of the glyphs go on a line with this much room; at least one. */
static size_t fitting(const struct browse_glyph *glyphs, size_t count, size_t room)
{
	size_t fit = 0;
	for (size_t cells = 0; fit < count && (cells += glyphs[fit].cells) <= room;)
		fit++;
	if (fit == count)
		return count;
	for (size_t cut = fit + 1; cut > fit / 2; cut--) /* a space may hang over the edge */
		if (glyphs[cut - 1].rune == ' ')
			return cut;
	return fit ? fit : 1;
}

static void end_line(struct typesetter *setter)
{
	const struct browse_line *line = &setter->line;
	size_t hanging = 0;
	while (hanging < line->count && line->glyphs[hanging].rune == ' ')
		hanging++;
	hanging = hanging + HANGING_INDENT < setter->columns / 2 ? hanging + HANGING_INDENT : 0;
	if (!line->count)
		add_line(setter->text, 0, NULL, 0);
	for (size_t at = 0; at < line->count;) {
		size_t indent = at ? hanging : 0;
		size_t count =
			fitting(line->glyphs + at, line->count - at, setter->columns - indent);
		add_line(setter->text, indent, line->glyphs + at, count);
		at += count;
	}
	free(setter->line.glyphs);
	setter->line = (struct browse_line){0};
}

/* Cluster text is inert by now, so every escape sequence is one of the styles. */
static size_t read_style(const char *at, enum cli_style *style)
{
	const char *sequence;
	for (enum cli_style known = 0; (sequence = cli_style_sequence_peek(known)); known++) {
		if (sv_starts(at, sequence)) {
			*style = known;
			return strlen(sequence);
		}
	}
	return 1;
}

/* Curses goes by the locale's widths, and cannot show what the locale does not know. */
static struct browse_glyph glyph_of(uint32_t rune, enum cli_style style)
{
	if (rune == '\t')
		rune = ' ';
	int cells = wcwidth((wchar_t)rune);
	if (cells < 0)
		return (struct browse_glyph){'?', 1, style};
	return (struct browse_glyph){rune, (uint8_t)cells, style};
}

void browse_text_set(struct browse_text *text, const struct cli_out *out, size_t columns)
{
	browse_text_clear(text);
	struct typesetter setter = {.text = text, .columns = columns};
	enum cli_style style = CLI_PLAIN;
	for (size_t at = 0; at < out->text.length;) {
		if (out->text.data[at] == '\033') {
			at += read_style(out->text.data + at, &style);
			continue;
		}
		uint32_t rune;
		at += sv_utf8_decode(out->text.data + at, out->text.length - at, &rune);
		if (rune == '\n')
			end_line(&setter);
		else
			*SV_APPEND(setter.line.glyphs, setter.line.count) = glyph_of(rune, style);
	}
	if (setter.line.count)
		end_line(&setter);
}

void browse_text_clear(struct browse_text *text)
{
	for (size_t i = 0; i < text->count; i++)
		free(text->lines[i].glyphs);
	free(text->lines);
	*text = (struct browse_text){0};
}
