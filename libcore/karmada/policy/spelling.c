#include "karmada/policy/spelling.h"

#include "base/buffer.h"
#include "base/text.h"

/* A stand-in is a string of this control character and an index. */
#define STAND_IN "\"\\u0001"

/* The length of the string or number that `text` starts with; 1 for anything else. */
static size_t token_length(const char *text)
{
	if (*text != '"')
		return strchr("-" SV_DIGITS, *text) ? strspn(text, "+-.eE" SV_DIGITS) : 1;
	size_t length = 1;
	while (text[length] != '"')
		length += 1 + (text[length] == '\\');
	return length + 1;
}

static bool has_other_spellings(const char *token, size_t length)
{
	if (*token != '"')
		return length > 1;
	bool is_key = token[length + strspn(token + length, " \t\r\n")] == ':';
	return !is_key && memchr(token, '\\', length);
}

char *sv_spellings_set_aside(const char *text, json_t *spellings)
{
	struct sv_buffer out = {0};
	for (size_t length = 0; *text; text += length) {
		length = token_length(text);
		if (!has_other_spellings(text, length)) {
			sv_buffer_add_bytes(&out, text, length);
			continue;
		}
		sv_buffer_format(&out, STAND_IN "%zu\"", json_array_size(spellings));
		json_array_append_new(spellings, sv_json_bytes(text, length));
	}
	return sv_buffer_take(&out);
}

/* Go escapes these three even in what it only copies. */
static void add_spelling(struct sv_buffer *out, const char *spelling)
{
	for (; *spelling; spelling++) {
		if (strchr("<>&", *spelling))
			sv_buffer_format(out, "\\u%04x", (unsigned)*spelling);
		else
			sv_buffer_add_char(out, *spelling);
	}
}

char *sv_spellings_restore(const char *text, json_t *spellings)
{
	struct sv_buffer out = {0};
	for (size_t length = 0; *text; text += length) {
		length = token_length(text);
		size_t index = sv_starts(text, STAND_IN)
				       ? strtoul(text + strlen(STAND_IN), NULL, 10)
				       : json_array_size(spellings);
		const char *spelling = json_string_value(json_array_get(spellings, index));
		if (!spelling) {
			sv_buffer_add_bytes(&out, text, length);
			continue;
		}
		add_spelling(&out, spelling);
		/* A policy's values could otherwise repeat a long one without end. */
		json_array_set_new(spellings, index, json_null());
	}
	return sv_buffer_take(&out);
}
