#include "report/log_tail.h"

#include "base/text.h"
#include "doc/utf8.h"

#define MOST_LINES 20
#define MOST_LINE_BYTES 500
#define ESCAPE '\x1b'

/* Of the sequence that begins with this escape. None takes a line break with it. */
static size_t sequence_length(const char *text)
{
	if (text[1] == '[') {
		size_t end = 2 + strspn(text + 2, SV_DIGITS ";:<=>?");
		return end + (text[end] >= '@' && text[end] <= '~');
	}
	if (text[1] && strchr("]P^_X", text[1])) {
		size_t end = 2 + strcspn(text + 2, "\a\x1b\n");
		return end + (text[end] == '\a');
	}
	if (text[1] == '(' && text[2] == 'B')
		return 3;
	return text[1] && strchr("\\78=>c", text[1]) ? 2 : 1;
}

/* Keeps line breaks and tabs. */
static char *without_controls(const char *text)
{
	struct sv_buffer plain = {0};
	for (const char *end = text + strlen(text); text < end;) {
		uint32_t rune = 0;
		size_t width = sv_utf8_decode(text, (size_t)(end - text), &rune);
		if (rune == '\n' || rune == '\t' || !sv_rune_is_control(rune))
			sv_utf8_add(&plain, rune);
		else if (rune == '\r' && text[1] && text[1] != '\n')
			sv_buffer_add_char(&plain, ' ');
		text += *text == ESCAPE ? sequence_length(text) : width;
	}
	return sv_buffer_take(&plain);
}

static char *whole_lines(const struct sv_buffer *log, bool cut)
{
	size_t length = log->length;
	while (cut && length && log->data[length - 1] != '\n')
		length--;
	struct sv_buffer text = {0};
	for (size_t i = 0; i < length; i++)
		if (log->data[i])
			sv_buffer_add_char(&text, log->data[i]);
	return sv_buffer_take(&text);
}

static char *take_line(const char **text)
{
	size_t length = strcspn(*text, "\n");
	char *line = sv_copy_bytes(*text, length);
	*text += length + ((*text)[length] == '\n');
	return line;
}

static json_t *shortened(const char *line)
{
	sv_auto_buffer shown = {0};
	for (const char *end = line + strlen(line); line < end && shown.length < MOST_LINE_BYTES;) {
		uint32_t rune = 0;
		line += sv_utf8_decode(line, (size_t)(end - line), &rune);
		if (rune == '\t')
			sv_buffer_add(&shown, "    ");
		else
			sv_utf8_add(&shown, rune);
	}
	sv_buffer_add(&shown, *line ? "..." : "");
	return sv_json_string(sv_buffer_peek(&shown));
}

/*
 * A colour may split a secret, and a secret may hold a control, so the log is searched both with
 * and without them. Lines are dropped and shortened only after that.
 */
json_t *sv_log_tail(const struct sv_buffer *log, bool cut, struct sv_secrets *secrets)
{
	sv_auto_free char *raw = whole_lines(log, cut);
	sv_auto_free char *plain = without_controls(raw);
	sv_auto_free char *scrubbed_plain = sv_secrets_scrub_text(secrets, plain);
	sv_auto_free char *scrubbed_raw = sv_secrets_scrub_text(secrets, raw);
	sv_auto_free char *other = without_controls(scrubbed_raw);
	const char *rest[] = {plain, scrubbed_plain, other};
	json_t *lines = json_array();
	while (*rest[0]) {
		sv_auto_free char *line = take_line(&rest[0]);
		sv_auto_free char *first = take_line(&rest[1]);
		sv_auto_free char *second = take_line(&rest[2]);
		const char *best = sv_equal(second, line) || sv_equal(second, first) ? first
				   : sv_equal(first, line)                           ? second
										     : SV_MASK;
		/* The shortest values are found only as a whole text. */
		sv_auto_free char *shown = sv_secrets_scrub_text(secrets, best);
		if (shown[strspn(shown, " \t")])
			json_array_append_new(lines, shortened(shown));
		if (json_array_size(lines) > MOST_LINES)
			json_array_remove(lines, 0);
	}
	if (cut)
		json_array_append_new(lines,
				      json_string("... (its later lines were too long to read)"));
	return lines;
}
