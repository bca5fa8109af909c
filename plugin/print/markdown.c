#include "print/markdown.h"

#include <strings.h>

#define ZERO_WIDTH_SPACE "&#8203;"
#define BULLET_BYTES 1500

/* GitHub finds mentions, issue numbers, emoji and bare links after it has undone escapes. */
static bool starts_link(const char *text, const char *at)
{
	if (*at == '.')
		return at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0;
	if (*at == '-')
		return at - text >= 2 && strncasecmp(at - 2, "gh", 2) == 0 &&
		       strspn(at + 1, SV_DIGITS) &&
		       (at - text == 2 || !strchr(SV_ALPHANUMERIC, at[-3]));
	if (*at == ':')
		return at[1] == '/' || at[1 + strspn(at + 1, SV_ALPHANUMERIC "_+-")] == ':';
	return *at == '@' || *at == '#';
}

char *cli_markdown_text(const char *text)
{
	sv_auto_free char *inert = cli_inert(text);
	struct sv_buffer escaped = {0};
	const char *start = inert + strspn(inert, " ");
	const char *past_digits = start + strspn(start, SV_DIGITS);
	for (const char *at = start; *at; at++) {
		bool starts_block = at == past_digits && strchr(at == start ? "-+=" : ".)", *at);
		if (starts_block || strchr("\\`*_[]<>&|~#$!", *at))
			sv_buffer_add_char(&escaped, '\\');
		sv_buffer_add_char(&escaped, *at);
		if (starts_link(start, at))
			sv_buffer_add(&escaped, ZERO_WIDTH_SPACE);
	}
	return sv_buffer_take(&escaped);
}

void cli_markdown_fence(struct cli_out *out, const char *language, const char *text)
{
	sv_auto_buffer fence = {0};
	sv_buffer_add(&fence, "```");
	for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
		size_t run = strspn(at, "`");
		while (fence.length <= run)
			sv_buffer_add_char(&fence, '`');
		at += run;
	}
	cli_line(out, CLI_PLAIN, "%s%s", fence.data, language);
	cli_block(out, CLI_PLAIN, text);
	cli_line(out, CLI_PLAIN, "%s", fence.data);
}

void cli_markdown_bullet(struct cli_out *out, const char *label, const char *text)
{
	sv_auto_free char *escaped = cli_markdown_text(text);
	/* After escaping, which can make a text several times as long. */
	sv_auto_free char *shown = cli_cut(escaped, BULLET_BYTES);
	cli_print(out, CLI_PLAIN, *label ? "- **%s:** " : "- %s", label);
	cli_line(out, CLI_PLAIN, "%s", shown);
}

void cli_markdown_list(struct cli_out *out, const char *label, const json_t *texts, size_t most,
		       size_t bytes)
{
	size_t count = json_array_size(texts), shown = 0, limit = out->text.length + bytes;
	while (shown < count && shown < most && out->text.length < limit)
		cli_markdown_bullet(out, label, sv_json_text_peek(json_array_get(texts, shown++)));
	sv_auto_free char *rest = sv_format("and %zu more, left out here", count - shown);
	if (shown < count)
		cli_markdown_bullet(out, label, rest);
}
