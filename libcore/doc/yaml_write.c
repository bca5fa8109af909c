/* go-yaml's emitter is a port of libyaml's, so only the order and styles are chosen here. */
#include <limits.h>
#include <math.h>
#include <yaml.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/number.h"
#include "doc/utf8.h"
#include "doc/yaml.h"
#include "doc/yaml_scalar.h"

#define FOLD_COLUMN 80

static void write_value(yaml_emitter_t *emitter, const json_t *value, unsigned style);

static bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte)
{
	return (byte & 0x80) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static bool follows_nonzero_digit(const char *key, size_t at)
{
	while (at > 0 && key[at - 1] == '0')
		at--;
	return at > 0 && is_digit(key[at - 1]);
}

/* Appends the leading digits to `*number`, which overflows as Go's does, and gives their count. */
static size_t read_digits(const char *text, int64_t *number)
{
	size_t count = 0;
	for (; is_digit(text[count]); count++)
		*number = (int64_t)((uint64_t)*number * 10 + (uint64_t)(text[count] - '0'));
	return count;
}

/* Symbols, then numbers by value, then letters. */
static int compare_naturally(const void *left_member, const void *right_member)
{
	const char *left = ((const struct sv_member *)left_member)->key;
	const char *right = ((const struct sv_member *)right_member)->key;
	size_t at = 0;
	while (left[at] && left[at] == right[at])
		at++;
	int bytewise = (unsigned char)left[at] - (unsigned char)right[at];
	if (!left[at] || !right[at] || (is_letter(left[at]) && is_letter(right[at])))
		return bytewise;
	if (is_letter(left[at]) || is_letter(right[at]))
		return is_letter(left[at]) ? 1 : -1;

	int64_t left_number =
		(left[at] == '0' || right[at] == '0') && follows_nonzero_digit(left, at);
	int64_t right_number = left_number;
	size_t left_digits = read_digits(left + at, &left_number);
	size_t right_digits = read_digits(right + at, &right_number);
	if (left_number != right_number)
		return left_number < right_number ? -1 : 1;
	if (left_digits != right_digits)
		return left_digits < right_digits ? -1 : 1;
	return bytewise;
}

/* With events in order and a sink that cannot fail, only memory can run out. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialized)
{
	if (!initialized || !yaml_emitter_emit(emitter, event))
		sv_out_of_memory();
}

static void write_scalar(yaml_emitter_t *emitter, const char *text, size_t length,
			 yaml_scalar_style_t style)
{
	yaml_event_t event;
	emit(emitter, &event,
	     length <= INT_MAX &&
		     yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text,
						  (int)length, true, true, style));
}

static bool has_controls(const char *text, size_t length)
{
	for (size_t at = 0; at < length;) {
		uint32_t rune;
		at += sv_utf8_decode(text + at, length - at, &rune);
		if (rune != '\n' && sv_rune_is_control(rune))
			return true;
	}
	return false;
}

static void write_string(yaml_emitter_t *emitter, const char *text, size_t length, unsigned layout)
{
	/* libyaml refuses bytes that are not UTF-8; Go's JSON step has replaced them by now. */
	json_auto_t *repaired = sv_utf8_is_valid(text, length) ? NULL : sv_json_bytes(text, length);
	if (repaired) {
		text = json_string_value(repaired);
		length = json_string_length(repaired);
	}
	yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE;
	/* Some releases of libyaml take a tab or U+0085 for printable; Go does not. */
	if (strchr(text, '\t') || strstr(text, "\xC2\x85") || sv_scalar_is_look_alike(text))
		style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	else if (memchr(text, '\n', length))
		style = YAML_LITERAL_SCALAR_STYLE;
	/* Printing escapes bidirectional marks, and YAML reads escapes only in double quotes. */
	if (layout != SV_YAML_GO && has_controls(text, length))
		style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	write_scalar(emitter, text, length, style);
}

/* Go passes numbers through JSON text, so a whole one that fits 64 bits becomes an integer. */
static void write_real(yaml_emitter_t *emitter, double value)
{
	char text[SV_NUMBER_TEXT_SIZE];
	if (value == trunc(value) && value > -0x1p63 && value < 0x1p64)
		sv_number_format_json(text, value == 0 ? 0 : value);
	else
		sv_number_format_general(text, value);
	write_scalar(emitter, text, strlen(text), YAML_PLAIN_SCALAR_STYLE);
}

static void write_array(yaml_emitter_t *emitter, const json_t *array, unsigned style)
{
	yaml_event_t event;
	emit(emitter, &event,
	     yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
						  YAML_BLOCK_SEQUENCE_STYLE));
	sv_json_each(item, array)
		write_value(emitter, item, style);
	emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
}

static void write_object(yaml_emitter_t *emitter, const json_t *object, unsigned style)
{
	size_t count = json_object_size(object);
	sv_auto_free struct sv_member *members = sv_json_members(object);
	if (!(style & SV_YAML_IN_ORDER))
		qsort(members, count, sizeof(*members), compare_naturally);
	yaml_event_t event;
	emit(emitter, &event,
	     yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
						 YAML_BLOCK_MAPPING_STYLE));
	for (size_t i = 0; i < count; i++) {
		write_string(emitter, members[i].key, members[i].length, style);
		write_value(emitter, members[i].value, style);
	}
	emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
}

static void write_value(yaml_emitter_t *emitter, const json_t *value, unsigned style)
{
	if (json_is_object(value)) {
		write_object(emitter, value, style);
	} else if (json_is_array(value)) {
		write_array(emitter, value, style);
	} else if (json_is_string(value)) {
		write_string(emitter, json_string_value(value), json_string_length(value), style);
	} else if (json_is_real(value)) {
		write_real(emitter, json_real_value(value));
	} else {
		sv_auto_free char *text = sv_json_dump(value, SV_JSON_GO);
		write_scalar(emitter, text, strlen(text), YAML_PLAIN_SCALAR_STYLE);
	}
}

static int add_output(void *out, unsigned char *bytes, size_t length)
{
	sv_buffer_add_bytes(out, bytes, length);
	return true;
}

void sv_yaml_write(struct sv_buffer *out, const json_t *value, unsigned style)
{
	yaml_emitter_t emitter;
	yaml_event_t event;
	if (!yaml_emitter_initialize(&emitter))
		sv_out_of_memory();
	yaml_emitter_set_output(&emitter, add_output, out);
	yaml_emitter_set_unicode(&emitter, true);
	yaml_emitter_set_width(&emitter, style & SV_YAML_UNFOLDED ? -1 : FOLD_COLUMN);
	emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
	emit(&emitter, &event,
	     yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true));
	write_value(&emitter, value, style);
	/* This flushes. Ending the stream too could add a "..." line, which Go leaves out. */
	emit(&emitter, &event, yaml_document_end_event_initialize(&event, true));
	yaml_emitter_delete(&emitter);
}

char *sv_yaml_dump(const json_t *value, unsigned style)
{
	struct sv_buffer out = {0};
	sv_yaml_write(&out, value, style);
	return sv_buffer_take(&out);
}
