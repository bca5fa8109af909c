/*
 * jansson's own parser refuses what Go and the API server accept (integers past int64, lone
 * surrogates, NUL in keys), and takes most of the time of a fleet-wide run.
 */
#include <errno.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/utf8.h"
#include "doc/weight.h"

struct json_reader {
	const char *start;
	const char *at;
	const char *end;
	const char *omitted;
	const char *outlined;
	int outline_depth; /* that of the object whose members are being skipped, or 0 */
	int depth;
	struct sv_error *err;
	json_t *empty; /* if set, stands for every {} */
	struct sv_parse_rules rules;
	size_t weight; /* of all values so far */
	bool unlimited;
};

/* Points into the input, or into `decoded` when that differs. */
struct string {
	const char *bytes;
	size_t length;
	struct sv_buffer decoded;
};

static void clear_string(struct string *string)
{
	if (string->decoded.data)
		sv_buffer_clear(&string->decoded);
}

static json_t *read_value(struct json_reader *reader, bool is_metadata);

static size_t current_line(const struct json_reader *reader)
{
	return 1 + sv_count_newlines(reader->start, (size_t)(reader->at - reader->start));
}

static bool add_weight(struct json_reader *reader, size_t weight)
{
	reader->weight += weight;
	if (reader->weight <= SV_MAX_WEIGHT || reader->unlimited)
		return true;
	sv_weight_refuse(reader->err);
	return sv_fail_within(reader->err, "line %zu", current_line(reader));
}

static void complain(const struct json_reader *reader, const char *problem)
{
	sv_error_set(reader->err, SV_INVALID, "line %zu: invalid JSON: %s", current_line(reader),
		     reader->at < reader->end ? problem : "it ends too early");
}

#define refuse(reader, problem) (complain(reader, problem), false)

static int peek(const struct json_reader *reader)
{
	return reader->at < reader->end ? (unsigned char)*reader->at : -1;
}

static bool take(struct json_reader *reader, char byte)
{
	if (peek(reader) != byte)
		return false;
	reader->at++;
	return true;
}

static void skip_space(struct json_reader *reader)
{
	while (take(reader, ' ') || take(reader, '\n') || take(reader, '\t') || take(reader, '\r'))
		;
}

static bool take_token(struct json_reader *reader, char token)
{
	if (take(reader, token))
		return true;
	skip_space(reader);
	return take(reader, token);
}

static bool take_word(struct json_reader *reader, const char *word)
{
	size_t length = strlen(word);
	if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, word, length) != 0)
		return false;
	reader->at += length;
	return true;
}

static bool take_code_unit(struct json_reader *reader, uint32_t *unit)
{
	if (reader->end - reader->at < 6 || reader->at[0] != '\\' || reader->at[1] != 'u')
		return false;
	char digits[5] = {0};
	memcpy(digits, reader->at + 2, 4);
	if (strspn(digits, "0123456789abcdefABCDEF") != 4)
		return false;
	*unit = (uint32_t)strtoul(digits, NULL, 16);
	reader->at += 6;
	return true;
}

static bool read_escape(struct json_reader *reader, struct sv_buffer *out)
{
	static const char names[] = "\"\\/bfnrt";
	uint32_t rune = 0;
	if (take_code_unit(reader, &rune)) {
		const char *after = reader->at;
		uint32_t low = 0;
		if (rune >> 10 == 0x36 && take_code_unit(reader, &low) && low >> 10 == 0x37)
			rune = 0x10000 + ((rune & 0x3FF) << 10 | (low & 0x3FF));
		else
			reader->at = after;
		sv_utf8_add(out, rune);
		return true;
	}
	reader->at++;
	const char *name = peek(reader) > 0 ? strchr(names, *reader->at) : NULL;
	if (!name)
		return refuse(reader, "unknown escape in a string");
	sv_buffer_add_char(out, "\"\\/\b\f\n\r\t"[name - names]);
	reader->at++;
	return true;
}

static size_t skip_plain_ascii(struct json_reader *reader)
{
	const char *at = reader->at;
	while (at < reader->end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
		at++;
	size_t length = (size_t)(at - reader->at);
	reader->at = at;
	return length;
}

/* Starts after the opening quote. */
static bool read_string(struct json_reader *reader, struct string *string)
{
	string->bytes = reader->at;
	string->length = skip_plain_ascii(reader);
	if (take(reader, '"'))
		return true;

	struct sv_buffer *out = &string->decoded;
	sv_buffer_add_bytes(out, string->bytes, string->length);
	while (!take(reader, '"')) {
		if (peek(reader) < ' ')
			return refuse(reader, "a control character or line break in a string");
		if (peek(reader) != '\\') {
			uint32_t rune = 0;
			reader->at += sv_utf8_decode(reader->at, (size_t)(reader->end - reader->at),
						     &rune);
			sv_utf8_add(out, rune);
		} else if (!read_escape(reader, out)) {
			return false;
		}
		const char *plain = reader->at;
		sv_buffer_add_bytes(out, plain, skip_plain_ascii(reader));
	}
	string->bytes = out->data;
	string->length = out->length;
	return true;
}

static bool string_is(const struct string *string, const char *text)
{
	return string->length == strlen(text) && memcmp(string->bytes, text, string->length) == 0;
}

static bool take_digits(struct json_reader *reader)
{
	const char *start = reader->at;
	while (peek(reader) >= '0' && peek(reader) <= '9')
		reader->at++;
	return reader->at > start;
}

static bool take_number(struct json_reader *reader, bool *whole)
{
	take(reader, '-');
	if (!take(reader, '0') && !take_digits(reader))
		return false;
	const char *integer_end = reader->at;
	if (take(reader, '.') && !take_digits(reader))
		return false;
	if (take(reader, 'e') || take(reader, 'E')) {
		if (!take(reader, '+'))
			take(reader, '-');
		if (!take_digits(reader))
			return false;
	}
	*whole = reader->at == integer_end;
	return true;
}

static json_t *read_number(struct json_reader *reader)
{
	const char *start = reader->at;
	bool whole = false;
	if (!take_number(reader, &whole)) {
		complain(reader, "expected a value");
		return NULL;
	}
	sv_auto_free char *text = sv_copy_bytes(start, (size_t)(reader->at - start));
	errno = 0;
	long long integer = strtoll(text, NULL, 10);
	if (whole && !errno)
		return json_integer(integer);
	json_t *real = json_real(strtod(text, NULL));
	if (!real) {
		reader->at = start;
		complain(reader, "a number is out of range");
	}
	return real;
}

/* Finds only where the value ends: what is dropped need not be checked. */
static bool skip_value(struct json_reader *reader)
{
	size_t depth = 0;
	bool quoted = false;
	for (; reader->at < reader->end; reader->at++) {
		char byte = *reader->at;
		if (byte == '"')
			quoted = !quoted;
		else if (quoted)
			reader->at += byte == '\\' && reader->at + 1 < reader->end;
		else if (depth == 0 && (byte == ',' || byte == '}'))
			return true;
		else
			depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
	}
	return refuse(reader, "");
}

static bool read_member(struct json_reader *reader, json_t *object, bool is_metadata)
{
	sv_auto(clear_string) struct string key = {0};
	if (!take_token(reader, '"'))
		return refuse(reader, "expected a key in double quotes");
	if (!read_string(reader, &key))
		return false;
	if (!take_token(reader, ':'))
		return refuse(reader, "expected ':' after a key");
	if (is_metadata && string_is(&key, reader->omitted))
		return skip_value(reader);
	if (reader->depth == reader->outline_depth)
		return skip_value(reader) &&
		       json_object_setn_new_nocheck(object, key.bytes, key.length, json_true()) ==
			       0;
	if (reader->rules.unique_keys && json_object_getn(object, key.bytes, key.length))
		return sv_fail(reader->err, SV_CONFLICT, "line %zu: " SV_REPEATED_KEY,
			       current_line(reader), (int)key.length, key.bytes);
	reader->weight += key.length;
	if (reader->outlined && string_is(&key, reader->outlined))
		reader->outline_depth = reader->depth + 1;
	json_t *value = read_value(reader, reader->omitted && string_is(&key, "metadata"));
	reader->outline_depth = 0;
	return value && json_object_setn_new_nocheck(object, key.bytes, key.length, value) == 0;
}

static bool read_members(struct json_reader *reader, json_t *object, bool is_metadata)
{
	if (take_token(reader, '}'))
		return true;
	do {
		if (!read_member(reader, object, is_metadata))
			return false;
	} while (take_token(reader, ','));
	return take(reader, '}') || refuse(reader, "expected ',' or '}'");
}

static bool read_elements(struct json_reader *reader, json_t *array)
{
	if (take_token(reader, ']'))
		return true;
	do {
		if (json_array_append_new(array, read_value(reader, false)) != 0)
			return false;
	} while (take_token(reader, ','));
	return take(reader, ']') || refuse(reader, "expected ',' or ']'");
}

static json_t *read_container(struct json_reader *reader, bool is_metadata)
{
	if (++reader->depth > SV_JSON_MAX_DEPTH) {
		sv_error_set(reader->err, SV_LIMIT, "JSON is nested more than %d levels deep",
			     SV_JSON_MAX_DEPTH);
		return NULL;
	}
	size_t weight_before = reader->weight;
	bool is_object = *reader->at++ == '{';
	json_t *container = is_object ? json_object() : json_array();
	bool complete = is_object ? read_members(reader, container, is_metadata)
				  : read_elements(reader, container);
	if (--reader->depth == SV_ITEM_DEPTH && reader->rules.weigh_items)
		reader->weight = weight_before;
	if (complete)
		return container;
	json_decref(container);
	return NULL;
}

static json_t *read_value(struct json_reader *reader, bool is_metadata)
{
	if (!add_weight(reader, SV_VALUE_WEIGHT))
		return NULL;
	if (take_token(reader, '"')) {
		sv_auto(clear_string) struct string string = {0};
		return read_string(reader, &string) && add_weight(reader, string.length)
			       ? json_stringn_nocheck(string.bytes, string.length)
			       : NULL;
	}
	if (reader->empty && take_word(reader, "{}"))
		return json_incref(reader->empty);
	if (peek(reader) == '{' || peek(reader) == '[')
		return read_container(reader, is_metadata);
	if (take_word(reader, "true"))
		return json_true();
	if (take_word(reader, "false"))
		return json_false();
	if (take_word(reader, "null"))
		return json_null();
	return read_number(reader);
}

json_t *sv_json_parse_stream(const char *text, size_t length, struct sv_parse_rules rules,
			     json_t *lines, struct sv_error *err)
{
	struct json_reader reader = {text, text, text + length, .err = err, .rules = rules};
	skip_space(&reader);
	if (peek(&reader) != '{') {
		complain(&reader, "expected an object");
		return NULL;
	}
	json_auto_t *values = json_array();
	json_auto_t *starts = json_array();
	size_t line = 1;
	for (const char *counted = text; reader.at < reader.end; skip_space(&reader)) {
		line += sv_count_newlines(counted, (size_t)(reader.at - counted));
		counted = reader.at;
		if (json_array_append_new(values, read_value(&reader, false)) != 0)
			return NULL;
		json_array_append_new(starts, json_integer((json_int_t)line));
	}
	if (lines)
		json_array_extend(lines, starts);
	return json_incref(values);
}

static json_t *read_all(const char *text, size_t length, struct json_reader reader)
{
	reader.start = reader.at = text ? text : "";
	reader.end = reader.start + length;
	json_t *value = read_value(&reader, false);
	skip_space(&reader);
	if (!value || reader.at == reader.end)
		return value;
	json_decref(value);
	complain(&reader, "text follows the value");
	return NULL;
}

json_t *sv_json_parse(const char *text, size_t length, struct sv_error *err)
{
	return read_all(text, length, (struct json_reader){.err = err});
}

json_t *sv_json_parse_own(const char *text, size_t length, struct sv_error *err)
{
	return read_all(text, length, (struct json_reader){.err = err, .unlimited = true});
}

json_t *sv_json_parse_without(const char *text, size_t length, const char *omitted,
			      struct sv_error *err)
{
	return read_all(text, length, (struct json_reader){.err = err, .omitted = omitted});
}

json_t *sv_json_parse_outlining(const char *text, size_t length, const char *outlined,
				struct sv_error *err)
{
	return read_all(text, length, (struct json_reader){.err = err, .outlined = outlined});
}

json_t *sv_json_parse_compact(const char *text, size_t length, struct sv_error *err)
{
	json_auto_t *empty = json_object();
	return read_all(text, length, (struct json_reader){.err = err, .empty = empty});
}

/* Moves from the start of an object to the value of its member `name`. */
static bool enter_member(struct json_reader *reader, const char *name)
{
	if (!take_token(reader, '{'))
		return false;
	do {
		sv_auto(clear_string) struct string key = {0};
		if (!take_token(reader, '"') || !read_string(reader, &key) ||
		    !take_token(reader, ':'))
			return false;
		if (string_is(&key, name))
			return true;
	} while (skip_value(reader) && take(reader, ','));
	return false;
}

json_t *sv_json_pick(const char *text, size_t length, const char *const *keys)
{
	sv_auto_error ignored = {0};
	struct json_reader reader = {text, text, text + length, .err = &ignored};
	for (; *keys; keys++)
		if (!enter_member(&reader, *keys))
			return NULL;
	return read_value(&reader, false);
}
