#include "print/unified.h"

#include <ctype.h>

struct diff_line {
	const char *text;
	size_t length;
};

static struct diff_line line_at(const char *text)
{
	return (struct diff_line){text, strcspn(text, "\n")};
}

static const char *after(struct diff_line line)
{
	return line.text + line.length + (line.text[line.length] == '\n');
}

/* Bytes past ASCII count as letters, so that no character is cut in two. */
static bool in_word(struct diff_line line, size_t at)
{
	unsigned char byte = at < line.length ? (unsigned char)line.text[at] : 0;
	return byte >= 0x80 || isalnum(byte);
}

static bool splits_word(struct diff_line line, size_t at)
{
	return in_word(line, at - 1) && in_word(line, at);
}

/* Marks what lies between the words that `line` and `other` start and end with. */
static void print_against(struct cli_out *out, struct diff_line line, struct diff_line other)
{
	size_t shorter = line.length < other.length ? line.length : other.length;
	size_t head = 1, tail = 0;
	while (head < shorter && line.text[head] == other.text[head])
		head++;
	while (splits_word(line, head) || splits_word(other, head))
		head--;
	while (head + tail < shorter &&
	       line.text[line.length - 1 - tail] == other.text[other.length - 1 - tail])
		tail++;
	while (tail &&
	       (splits_word(line, line.length - tail) || splits_word(other, other.length - tail)))
		tail--;

	bool added = line.text[0] == '+';
	enum cli_style style = added ? CLI_GOOD : CLI_BAD;
	enum cli_style marked = added ? CLI_GOOD_MARKED : CLI_BAD_MARKED;
	bool unrelated = !tail && head <= 1 + strspn(line.text + 1, " ");
	cli_span(out, style, line.text, head);
	cli_span(out, unrelated ? style : marked, line.text + head, line.length - head - tail);
	cli_span(out, style, line.text + line.length - tail, tail);
	cli_newline(out);
}

static const char *skip_run(const char *text, char sign, size_t *count)
{
	for (*count = 0; *text == sign; ++*count)
		text = after(line_at(text));
	return text;
}

/* `others` is the run to compare with line by line, or NULL. */
static void print_run(struct cli_out *out, const char *text, size_t count, const char *others)
{
	for (; count; count--) {
		struct diff_line line = line_at(text);
		if (others) {
			print_against(out, line, line_at(others));
			others = after(line_at(others));
		} else {
			cli_span(out, *text == '+' ? CLI_GOOD : CLI_BAD, text, line.length);
			cli_newline(out);
		}
		text = after(line);
	}
}

static const char *print_change(struct cli_out *out, const char *removed)
{
	size_t removed_count, added_count;
	const char *added = skip_run(removed, '-', &removed_count);
	const char *end = skip_run(added, '+', &added_count);
	bool paired = removed_count == added_count;
	print_run(out, removed, removed_count, paired ? added : NULL);
	print_run(out, added, added_count, paired ? removed : NULL);
	return end;
}

void cli_print_unified(struct cli_out *out, const char *diff)
{
	bool in_hunks = false;
	while (*diff) {
		bool starts_hunk = sv_starts(diff, "@@");
		in_hunks |= starts_hunk;
		if (in_hunks && (*diff == '-' || *diff == '+')) {
			diff = print_change(out, diff);
			continue;
		}
		struct diff_line line = line_at(diff);
		enum cli_style style = in_hunks ? CLI_PLAIN : CLI_BOLD;
		cli_span(out, starts_hunk ? CLI_ACCENT : style, line.text, line.length);
		cli_newline(out);
		diff = after(line);
	}
}
