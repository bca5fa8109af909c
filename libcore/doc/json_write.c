#include <stdio.h>
#include <string.h>

#include "doc/json_text.h"
#include "doc/number.h"
#include "doc/utf8.h"

static void write_value(struct sv_buffer *out, const json_t *value, unsigned style, size_t depth);

static bool needs_escape(uint32_t rune, unsigned style)
{
	if (rune < ' ' || rune == '"' || rune == '\\' || rune == 0x2028 || rune == 0x2029)
		return true;
	if (rune == '<' || rune == '>' || rune == '&')
		return !(style & SV_JSON_RAW_HTML);
	return rune >= 0x7F && (style & SV_JSON_INERT) && sv_rune_is_control(rune);
}

static void write_escape(struct sv_buffer *out, uint32_t rune)
{
	static const char named[] = "\"\\\b\f\n\r\t";
	const char *found = rune && rune < 0x80 ? strchr(named, (int)rune) : NULL;
	if (found)
		sv_buffer_add_bytes(out, (const char[]){'\\', "\"\\bfnrt"[found - named]}, 2);
	else
		sv_buffer_format(out, "\\u%04x", rune);
}

static void write_string(struct sv_buffer *out, const char *text, size_t length, unsigned style)
{
	sv_buffer_add_char(out, '"');
	size_t written = 0;
	for (size_t at = 0; at < length;) {
		uint32_t rune = (unsigned char)text[at];
		size_t width = rune < 0x80 ? 1 : sv_utf8_decode(text + at, length - at, &rune);
		if (needs_escape(rune, style) || (rune == SV_UTF8_REPLACEMENT && width == 1)) {
			sv_buffer_add_bytes(out, text + written, at - written);
			write_escape(out, rune);
			written = at + width;
		}
		at += width;
	}
	sv_buffer_add_bytes(out, text + written, length - written);
	sv_buffer_add_char(out, '"');
}

static void start_line(struct sv_buffer *out, unsigned style, size_t depth)
{
	if (!(style & SV_JSON_INDENTED))
		return;
	sv_buffer_add_char(out, '\n');
	memset(sv_buffer_reserve(out, depth * 2), ' ', depth * 2);
	sv_buffer_set_length(out, out->length + depth * 2);
}

static void write_array(struct sv_buffer *out, const json_t *array, unsigned style, size_t depth)
{
	size_t count = json_array_size(array);
	sv_buffer_add_char(out, '[');
	for (size_t i = 0; i < count; i++) {
		if (i)
			sv_buffer_add_char(out, ',');
		start_line(out, style, depth + 1);
		write_value(out, json_array_get(array, i), style, depth + 1);
	}
	if (count)
		start_line(out, style, depth);
	sv_buffer_add_char(out, ']');
}

static void write_object(struct sv_buffer *out, const json_t *object, unsigned style, size_t depth)
{
	size_t count = json_object_size(object);
	sv_auto_free struct sv_member *members =
		style & SV_JSON_IN_ORDER ? sv_json_members(object) : sv_json_sorted_members(object);
	sv_buffer_add_char(out, '{');
	for (size_t i = 0; i < count; i++) {
		if (i)
			sv_buffer_add_char(out, ',');
		start_line(out, style, depth + 1);
		write_string(out, members[i].key, members[i].length, style);
		sv_buffer_add(out, style & SV_JSON_INDENTED ? ": " : ":");
		write_value(out, members[i].value, style, depth + 1);
	}
	if (count)
		start_line(out, style, depth);
	sv_buffer_add_char(out, '}');
}

static void write_value(struct sv_buffer *out, const json_t *value, unsigned style, size_t depth)
{
	char number[SV_NUMBER_TEXT_SIZE];
	switch (value ? json_typeof(value) : JSON_NULL) {
	case JSON_OBJECT:
		write_object(out, value, style, depth);
		break;
	case JSON_ARRAY:
		write_array(out, value, style, depth);
		break;
	case JSON_STRING:
		write_string(out, json_string_value(value), json_string_length(value), style);
		break;
	case JSON_INTEGER:
		snprintf(number, sizeof(number), "%" JSON_INTEGER_FORMAT,
			 json_integer_value(value));
		sv_buffer_add(out, number);
		break;
	case JSON_REAL:
		sv_number_format_json(number, json_real_value(value));
		sv_buffer_add(out, number);
		break;
	case JSON_TRUE:
		sv_buffer_add(out, "true");
		break;
	case JSON_FALSE:
		sv_buffer_add(out, "false");
		break;
	case JSON_NULL:
		sv_buffer_add(out, "null");
		break;
	}
}

void sv_json_write(struct sv_buffer *out, const json_t *value, unsigned style)
{
	write_value(out, value, style, 0);
}

char *sv_json_dump(const json_t *value, unsigned style)
{
	struct sv_buffer out = {0};
	sv_json_write(&out, value, style);
	return sv_buffer_take(&out);
}
