#include "print/output.h"

#include <stdio.h>

#include "doc/utf8.h"
#include "doc/yaml.h"

static const char *const sequences[] = {
	[CLI_PLAIN] = "\033[0m",         [CLI_BOLD] = "\033[1m",
	[CLI_DIM] = "\033[2m",           [CLI_GOOD] = "\033[32m",
	[CLI_WARN] = "\033[33m",         [CLI_BAD] = "\033[31m",
	[CLI_ACCENT] = "\033[36m",       [CLI_GOOD_MARKED] = "\033[7;32m",
	[CLI_BAD_MARKED] = "\033[7;31m",
};

const char *cli_style_sequence_peek(enum cli_style style)
{
	return (size_t)style < SV_COUNT(sequences) ? sequences[style] : NULL;
}

void cli_out_clear(struct cli_out *out)
{
	sv_buffer_clear(&out->text);
	json_decref(out->homonyms);
	out->homonyms = NULL;
}

static void add_rune(struct sv_buffer *to, uint32_t rune)
{
	bool separates_lines = rune == 0x2028 || rune == 0x2029;
	if (!sv_rune_is_control(rune) && !separates_lines)
		sv_utf8_add(to, rune);
	else if (rune == '\n')
		sv_buffer_add(to, "\\n");
	else if (rune == '\r')
		sv_buffer_add(to, "\\r");
	else if (rune == '\t')
		sv_buffer_add(to, "\\t");
	else
		sv_buffer_format(to, rune < 0x80 ? "\\x%02x" : "\\u%04x", rune);
}

static void add_inert(struct sv_buffer *to, const char *text, size_t length, bool keep_tabs)
{
	for (size_t at = 0; at < length;) {
		size_t plain = at;
		while (plain < length && ((text[plain] >= ' ' && text[plain] <= '~') ||
					  (keep_tabs && text[plain] == '\t')))
			plain++;
		sv_buffer_add_bytes(to, text + at, plain - at);
		if (plain == length)
			break;
		uint32_t rune;
		at = plain + sv_utf8_decode(text + plain, length - plain, &rune);
		add_rune(to, rune);
	}
}

char *cli_inert(const char *text)
{
	struct sv_buffer inert = {0};
	add_inert(&inert, text, strlen(text), false);
	return sv_buffer_take(&inert);
}

char *cli_cut(const char *text, size_t bytes)
{
	if (strlen(text) <= bytes)
		return sv_copy(text);
	size_t length = bytes;
	while (length > bytes / 2 && text[length - 1] != '\n')
		length--;
	if (length == bytes / 2)
		length = bytes;
	while (length && ((unsigned char)text[length] & 0xC0) == 0x80) /* within a character */
		length--;
	return sv_format("%.*s ... (cut short)%s", (int)length, text,
			 sv_ends(text, "\n") ? "\n" : "");
}

size_t cli_count_lines(const char *text)
{
	return sv_count_newlines(text, strlen(text));
}

static bool at_line_start(const struct cli_out *out)
{
	return !out->text.length || out->text.data[out->text.length - 1] == '\n';
}

static void add_styled(struct cli_out *out, enum cli_style style, const char *text, size_t length,
		       bool keep_tabs)
{
	if (!length)
		return;
	if (out->indent > 0 && at_line_start(out))
		sv_buffer_format(&out->text, "%*s", out->indent, "");
	bool styled = out->color && style != CLI_PLAIN;
	if (styled)
		sv_buffer_add(&out->text, sequences[style]);
	add_inert(&out->text, text, length, keep_tabs);
	if (styled)
		sv_buffer_add(&out->text, sequences[CLI_PLAIN]);
}

void cli_span(struct cli_out *out, enum cli_style style, const char *text, size_t length)
{
	add_styled(out, style, text, length, true);
}

void cli_print(struct cli_out *out, enum cli_style style, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	add_styled(out, style, text, strlen(text), false);
}

void cli_line(struct cli_out *out, enum cli_style style, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	add_styled(out, style, text, strlen(text), false);
	cli_newline(out);
}

void cli_newline(struct cli_out *out)
{
	sv_buffer_add_char(&out->text, '\n');
}

void cli_blank_line(struct cli_out *out)
{
	if (!at_line_start(out))
		cli_newline(out);
	if (out->text.length >= 2 && out->text.data[out->text.length - 2] != '\n')
		cli_newline(out);
}

void cli_block(struct cli_out *out, enum cli_style style, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");
		cli_span(out, style, text, length);
		cli_newline(out);
		text += length + (text[length] == '\n');
	}
}

void cli_yaml(struct cli_out *out, const json_t *value)
{
	sv_auto_free char *text = sv_yaml_dump(value, SV_YAML_IN_ORDER | SV_YAML_UNFOLDED);
	cli_block(out, CLI_PLAIN, text);
}

void cli_complain(const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);

	/* Later lines are indented, so that none can pass for a message of its own. */
	sv_auto_out out = {0};
	cli_print(&out, CLI_PLAIN, "error: ");
	out.indent = 2;
	cli_block(&out, CLI_PLAIN, sv_or(text, "unknown"));
	fputs(sv_buffer_peek(&out.text), stderr);
}

char *cli_cluster_name(const struct cli_out *out, const json_t *item)
{
	const char *cluster = sv_text_at(item, "cluster"), *type = sv_text_at(item, "clusterType");
	if (*type && sv_at(out->homonyms, cluster))
		return sv_format("%s/%s", type, cluster);
	return sv_copy(cluster);
}
