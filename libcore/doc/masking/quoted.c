#include "doc/masking/quoted.h"

#include "base/buffer.h"
#include "base/text.h"
#include "doc/masking/secrets.h"
#include "doc/object.h"

/* What the name of a Go type, such as map[string]v1.Port, is made of. */
#define TYPE_BYTES SV_ALPHANUMERIC "[].*&"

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
	for (size_t i = 0; i < SV_COUNT(leads); i++)
		if (sv_starts(text, leads[i]))
			return strlen(leads[i]);
	return 0;
}

/* The length of a quoted text, a number or a structure such as []string{"a"}; otherwise 0. */
static size_t value_length(const char *text)
{
	size_t depth = 0, at = strspn(text, TYPE_BYTES);
	if (text[at] != '{' && (at || !*text || !strchr("\"'`", *text)))
		return strspn(text, SV_DIGITS);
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

char *sv_mask_message_about(const json_t *object, const char *message)
{
	json_auto_t *values = json_deep_copy(object);
	json_auto_t *identity = sv_ref_to_json(sv_ref_of(object));
	json_object_del(values, "apiVersion");
	json_object_del(values, "kind");
	json_object_del(sv_at(values, "metadata"), "namespace");
	json_object_del(sv_at(values, "metadata"), "name");
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add_object(secrets, object);
	sv_secrets_add_leaves(secrets, values);
	sv_secrets_spare_names(secrets, identity);
	/* Further lines are a diff against the live object, whose values are not known here. */
	sv_auto_free char *line = sv_copy_bytes(message, strcspn(message, "\n"));
	sv_auto_free char *unquoted = sv_mask_quoted_values(line);
	return sv_secrets_scrub_text(secrets, unquoted);
}
