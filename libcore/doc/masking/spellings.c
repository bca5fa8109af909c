#include "doc/masking/spellings.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/utf8.h"

/* From this length on a text is unlikely to occur by chance. */
#define DISTINCTIVE_LENGTH 8
#define MIN_WORD_LENGTH 4

static enum sv_reach reach_of(const char *bytes, size_t length)
{
	if (length > SV_PHRASE_MAX_DELIMITED)
		return SV_REACH_ANYWHERE;
	sv_auto_free char *text = sv_copy_bytes(bytes, length);
	sv_auto_free char *lower = sv_lower(text);
	if (length == 1 || (length < MIN_WORD_LENGTH && strspn(text, SV_DIGITS) == length) ||
	    sv_one_of(lower, "true", "false", "yes", "no", "on", "off", "null", "{}", "[]"))
		return SV_REACH_WHOLE;
	if (length < MIN_WORD_LENGTH ||
	    sv_one_of(lower, "admin", "always", "auto", "cluster", "debug", "default", "disabled",
		      "enabled", "error", "helm", "http", "https", "ifnotpresent", "info",
		      "kube-system", "kubernetes", "latest", "local", "localhost", "main", "name",
		      "namespace", "never", "none", "password", "prod", "production", "profile",
		      "root", "secret", "server", "service", "staging", "sveltos", "system", "test",
		      "token", "user", "username", "value"))
		return SV_REACH_VALUE;
	return length < DISTINCTIVE_LENGTH ? SV_REACH_WORD : SV_REACH_ANYWHERE;
}

static void add_phrase(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	sv_phrases_add(phrases, bytes, length, reach_of(bytes, length));
}

/* Inside longer base64 a value has three alignments, and its edge digits are not known. */
static void add_base64(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	sv_auto_buffer shifted = {0};
	sv_buffer_add(&shifted, "  ");
	sv_buffer_add_bytes(&shifted, bytes, length);
	for (size_t shift = 0; shift < 3; shift++) {
		sv_auto_free char *text =
			sv_base64_encode(shifted.data + 2 - shift, length + shift);
		size_t start = (shift * 8 + 5) / 6;
		size_t end = (shift + length) * 8 / 6;
		if (shift == 0)
			add_phrase(phrases, text, strlen(text));
		if (end >= start + SV_PHRASE_MIN_ANYWHERE)
			sv_phrases_add(phrases, text + start, end - start, SV_REACH_ANYWHERE);
	}
}

/* Go's %q, without the quotes. */
static char *quote_as_go(const char *bytes, size_t length)
{
	static const char named[] = "\a\b\f\n\r\t\v\\\"";
	struct sv_buffer out = {0};
	for (size_t at = 0, width = 0; at < length; at += width) {
		uint32_t rune = 0;
		width = sv_utf8_decode(bytes + at, length - at, &rune);
		const char *found = bytes[at] ? strchr(named, bytes[at]) : NULL;
		if (found)
			sv_buffer_format(&out, "\\%c", "abfnrtv\\\""[found - named]);
		else if (width == 1 && (rune < ' ' || rune > '~'))
			sv_buffer_format(&out, "\\x%02x", (unsigned char)bytes[at]);
		else if (sv_rune_is_control(rune))
			sv_buffer_format(&out, "\\u%04x", rune);
		else
			sv_buffer_add_bytes(&out, bytes + at, width);
	}
	return sv_buffer_take(&out);
}

/* YAML's single quotes. */
static char *double_apostrophes(const char *text)
{
	struct sv_buffer out = {0};
	for (; *text; text++)
		sv_buffer_add_bytes(&out, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
	return sv_buffer_take(&out);
}

/* Go's urlquery. */
static char *escape_as_query(const char *text)
{
	sv_auto_free char *encoded = sv_percent_encode(text);
	struct sv_buffer out = {0};
	for (const char *at = encoded; *at; at += sv_starts(at, "%20") ? strlen("%20") : 1)
		sv_buffer_add_char(&out, (char)(sv_starts(at, "%20") ? '+' : *at));
	return sv_buffer_take(&out);
}

static void add_quoted(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	json_auto_t *string = sv_json_bytes(bytes, length);
	add_phrase(phrases, json_string_value(string), json_string_length(string));
	for (int raw = 0; raw < 2; raw++) {
		sv_auto_free char *json = sv_json_dump(string, raw ? SV_JSON_RAW_HTML : SV_JSON_GO);
		add_phrase(phrases, json + 1, strlen(json) - 2);
	}
	char *others[] = {quote_as_go(bytes, length), double_apostrophes(json_string_value(string)),
			  sv_percent_encode(json_string_value(string)),
			  escape_as_query(json_string_value(string))};
	for (size_t i = 0; i < SV_COUNT(others); i++) {
		if (*others[i])
			add_phrase(phrases, others[i], strlen(others[i]));
		free(others[i]);
	}
}

static void add_forms(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	if (length == 0)
		return;
	add_phrase(phrases, bytes, length);
	add_base64(phrases, bytes, length);
	add_quoted(phrases, bytes, length);
}

bool sv_names_a_credential(const char *key)
{
	static const char *const endings[] = {"password", "passwd", "pass",   "passphrase",
					      "secret",   "token",  "apikey", "accesskey",
					      "_key",     "-key",   "auth",   "key-data"};
	sv_auto_free char *lower = sv_lower(key);
	for (size_t i = 0; i < SV_COUNT(endings); i++)
		if (sv_ends(lower, endings[i]))
			return true;
	return false;
}

static char *copy_without(const char *text, size_t length, const char *edges)
{
	while (length && strchr(edges, text[length - 1]))
		length--;
	for (; length && strchr(edges, *text); length--)
		text++;
	return sv_copy_bytes(text, length);
}

/* A template can pick the password out of "password: x" or "DB_PASSWORD=x". */
static void add_assigned_credential(struct sv_phrases *phrases, const char *line)
{
	size_t split = strcspn(line, ":=");
	sv_auto_free char *key = copy_without(line, split, " \"'");
	if (!line[split] || !sv_names_a_credential(key))
		return;
	sv_auto_free char *value =
		copy_without(line + split + 1, strlen(line + split + 1), " \"',");
	add_forms(phrases, value, strlen(value));
}

static void add_json_credentials(struct sv_phrases *phrases, const json_t *value)
{
	sv_json_each(item, value)
		add_json_credentials(phrases, item);
	sv_json_each_member(key, member, value) {
		if (json_is_string(member) && sv_names_a_credential(key))
			add_forms(phrases, json_string_value(member), json_string_length(member));
		add_json_credentials(phrases, member);
	}
}

/* Lines that every manifest or certificate has. */
static bool is_scaffolding(const char *line)
{
	return strlen(line) < MIN_WORD_LENGTH || (sv_ends(line, ":") && !strchr(line, ' ')) ||
	       sv_starts(line, "apiVersion: ") || sv_starts(line, "kind: ") ||
	       sv_starts(line, "-----");
}

void sv_spellings_add(struct sv_phrases *phrases, const char *bytes, size_t length)
{
	if (length == 0 || !sv_phrases_first_sight(phrases, bytes, length))
		return;
	add_forms(phrases, bytes, length);
	if (!sv_utf8_is_valid(bytes, length))
		return;

	sv_auto_error ignored = {0};
	json_auto_t *json = *bytes == '{' ? sv_json_parse(bytes, length, &ignored) : NULL;
	add_json_credentials(phrases, json);

	sv_auto_free char *text = sv_copy_bytes(bytes, length);
	json_auto_t *lines = sv_json_split(text, '\n');
	sv_json_each(item, lines) {
		const char *line = json_string_value(item);
		if (strlen(line) < length && (json_array_size(lines) == 1 || !is_scaffolding(line)))
			add_forms(phrases, line, strlen(line));
		add_assigned_credential(phrases, line);
	}
}
