#include "doc/quoted.h"

#include "base/buffer.h"
#include "base/text.h"
#include "doc/secrets.h"

/* What the name of a Go type, such as map[string]v1.Port, is made of. */
#define TYPE_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789[].*&"

/* The length of the words at `text` that lead up to a quoted value, or 0. */
static size_t lead_length(const char *text)
{
	static const char *const leads[] = {
		"Invalid value: ",
		"Unsupported value: ",
		"Duplicate value: ",
		"Not found: ",
		"{Value:",
		"parsing ",
		"!!str ",
		"!!int ",
		"!!float ",
		"unknown anchor ",
		"invalid map key: ",
	};
	for (size_t i = 0; i < SV_COUNT(leads); i++) {
		if (sv_starts(text, leads[i]))
			return strlen(leads[i]);
	}
	return 0;
}

/* Of a quoted text, or of a structure such as []string{"a"}; 0 for anything else. */
static size_t value_length(const char *text)
{
	size_t depth = 0, at = strspn(text, TYPE_BYTES);
	if (text[at] != '{' && (at || !*text || !strchr("\"'`", *text)))
		return strspn(text, "0123456789");
	for (char quote = '\0'; text[at];) {
		char byte = text[at++];
		if (quote == '"' && byte == '\\' && text[at])
			at++;
		else if (quote)
			quote = (char)(byte == quote ? '\0' : quote);
		else if (strchr("\"'`", byte))
			quote = byte;
		else
			depth += (size_t)(byte == '{') - (size_t)(byte == '}');
		if (!quote && !depth)
			break;
	}
	return at;
}

char *sv_mask_quoted_values(const char *message)
{
	struct sv_buffer masked = {0};
	while (*message) {
		size_t lead = lead_length(message);
		size_t value = lead ? value_length(message + lead) : 0;
		sv_buffer_add_bytes(&masked, message, lead ? lead : 1);
		if (value)
			sv_buffer_add(&masked, SV_MASK);
		message += lead ? lead + value : 1;
	}
	return sv_buffer_take(&masked);
}
