#include <float.h>
#include <math.h>
#include <stdio.h>
#include <yaml.h>

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/number.h"
#include "doc/weight.h"
#include "doc/yaml.h"
#include "doc/yaml_scalar.h"

#define CORE_TAG "tag:yaml.org,2002:"
#define NO_BREAK_SPACE "\xC2\xA0"
/* The weight that aliases may add, in all and per byte of text, so that short texts stay light. */
#define MAX_ALIAS_WEIGHT ((size_t)64 << 20)
#define MAX_ALIAS_RATIO 500

struct yaml_reader {
	yaml_parser_t parser;
	yaml_event_t event;
	const char *text;
	size_t length;
	enum sv_yaml_numbers numbers;
	struct sv_parse_rules rules;
	json_t *anchors; /* name: [value, weight, height] */
	size_t weight;   /* of all values so far */
	size_t alias_weight;
	size_t depth;
	size_t deepest; /* within the value being read */
	struct sv_error *err;
};

static json_t *read_value(struct yaml_reader *reader);

#define refuse(reader, code, format, ...)                                                          \
	sv_error_set((reader)->err, code, "line %zu: " format,                                     \
		     (reader)->event.start_mark.line + 1, ##__VA_ARGS__)

static void open_reader(struct yaml_reader *reader, const char *text, size_t length)
{
	if (!yaml_parser_initialize(&reader->parser))
		sv_out_of_memory();
	reader->text = length ? text : "";
	reader->length = length;
	yaml_parser_set_input_string(&reader->parser, (const unsigned char *)reader->text, length);
	reader->anchors = json_object();
}

static void close_reader(struct yaml_reader *reader)
{
	yaml_event_delete(&reader->event);
	yaml_parser_delete(&reader->parser);
	json_decref(reader->anchors);
}

/* Advice on typing and pasting mistakes that libyaml's messages do not name; or "". */
static const char *hint_peek(const struct yaml_reader *reader)
{
	const yaml_char_t *at = reader->parser.buffer.pointer;
	if (at && *at == '\t')
		return "; indent with spaces, not tabs";
	if (memmem(reader->text, reader->length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)))
		return "; the text has no-break spaces (U+00A0), which YAML does not take for "
		       "spaces";
	if ((at && *at == '`') || memmem(reader->text, reader->length, "\n```", strlen("\n```")))
		return "; remove any Markdown fence (```) that was pasted with it";
	return "";
}

static bool advance(struct yaml_reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	yaml_event_delete(&reader->event);
	if (yaml_parser_parse(&reader->parser, &reader->event))
		return true;
	/* Only a failed allocation comes without a description. */
	const char *problem = sv_need((void *)parser->problem);
	if (parser->error == YAML_READER_ERROR) {
		size_t line = 1 + sv_count_newlines(reader->text, parser->problem_offset);
		return sv_fail(reader->err, SV_INVALID, "line %zu: %s; save the text as UTF-8",
			       line, problem);
	}
	if (!parser->context)
		return sv_fail(reader->err, SV_INVALID, "line %zu: %s%s",
			       parser->problem_mark.line + 1, problem, hint_peek(reader));
	return sv_fail(reader->err, SV_INVALID, "line %zu: %s (%s from line %zu)%s",
		       parser->problem_mark.line + 1, problem, parser->context,
		       parser->context_mark.line + 1, hint_peek(reader));
}

static const char *scalar_text(const struct yaml_reader *reader)
{
	return (const char *)reader->event.data.scalar.value;
}

/* "int" for !!int; "" for no tag or a foreign one. */
static const char *core_tag(const struct yaml_reader *reader)
{
	const char *tag = (const char *)reader->event.data.scalar.tag;
	return sv_starts(tag, CORE_TAG) ? tag + strlen(CORE_TAG) : "";
}

static bool is_untagged_plain(const struct yaml_reader *reader)
{
	return !reader->event.data.scalar.tag &&
	       reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool resolve(const struct yaml_reader *reader, struct sv_scalar *scalar)
{
	static const char *const tags[] = {"str", "null", "bool", "int", "float"};
	const char *tag = core_tag(reader);
	bool typed = *tag && sv_one_of(tag, "null", "bool", "int", "float");
	*scalar = (struct sv_scalar){SV_SCALAR_STRING};
	if (typed || is_untagged_plain(reader))
		*scalar = sv_scalar_resolve(scalar_text(reader));
	if (!typed || sv_equal(tag, tags[scalar->type]) ||
	    (scalar->type == SV_SCALAR_INTEGER && sv_equal(tag, "float")))
		return true;
	refuse(reader, SV_INVALID, "cannot decode a !!%s as a !!%s", tags[scalar->type], tag);
	return false;
}

static json_t *read_string(const struct yaml_reader *reader)
{
	size_t length = reader->event.data.scalar.length;
	if (!sv_equal(core_tag(reader), "binary"))
		return json_stringn_nocheck(scalar_text(reader), length);
	sv_auto_buffer bytes = {0};
	if (sv_base64_decode(&bytes, scalar_text(reader), length, reader->err))
		return sv_json_bytes(bytes.data, bytes.length);
	refuse(reader, SV_INVALID, "a !!binary value is not base64");
	return NULL;
}

/* Numbers keep the type that they were written in, which a key's spelling depends on. */
static json_t *read_scalar(const struct yaml_reader *reader)
{
	struct sv_scalar scalar;
	if (!resolve(reader, &scalar))
		return NULL;
	switch (scalar.type) {
	case SV_SCALAR_NULL:
		return json_null();
	case SV_SCALAR_BOOLEAN:
		return json_boolean(scalar.integer);
	case SV_SCALAR_INTEGER:
		return json_integer(scalar.integer);
	case SV_SCALAR_REAL:
		if (!isfinite(scalar.real))
			refuse(reader, SV_INVALID, "%s is not a JSON number; quote it",
			       scalar_text(reader));
		return json_real(scalar.real);
	default:
		return read_string(reader);
	}
}

/* Reads a value, with its number in the form that was asked for. */
static json_t *read_content(struct yaml_reader *reader)
{
	json_t *value = read_value(reader);
	if (!json_is_number(value) || json_is_real(value) == (reader->numbers == SV_YAML_DOUBLES))
		return value;
	double number = json_number_value(value);
	json_decref(value);
	return reader->numbers == SV_YAML_DOUBLES ? json_real(number) : sv_number_to_json(number);
}

/* Go spells a real key with the fewest digits that tell it apart as a float32. */
static json_t *spell_real_key(double value)
{
	float narrow = (float)value;
	char text[SV_NUMBER_TEXT_SIZE];
	if (isinf(narrow))
		return json_string(narrow < 0 ? "-.inf" : ".inf");
	for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, narrow);
		if (strtof(text, NULL) == narrow)
			break;
	}
	sv_number_format_general(text, strtod(text, NULL));
	return json_string(text);
}

static json_t *read_key(struct yaml_reader *reader)
{
	json_auto_t *key = read_value(reader);
	if (!key)
		return NULL;
	reader->weight -= SV_VALUE_WEIGHT; /* a key weighs only its text */
	if (json_is_string(key))
		return json_incref(key);
	if (json_is_real(key))
		return spell_real_key(json_real_value(key));
	if (json_is_integer(key) || json_is_boolean(key)) {
		sv_auto_free char *text = sv_json_dump(key, SV_JSON_GO);
		return json_string(text);
	}
	refuse(reader, SV_INVALID, "a key is %s; quote it",
	       json_is_null(key) ? "null" : "a map or a list, as an unquoted {{ template }} is");
	return NULL;
}

static bool merge(const struct yaml_reader *reader, json_t *object, const json_t *written,
		  json_t *source)
{
	json_auto_t *members = json_object();
	bool merged = json_is_array(source) || json_object_update(members, source) == 0;
	/* Backwards, because the earlier maps of a list win. */
	for (size_t i = json_array_size(source); merged && i > 0; i--)
		merged = json_object_update(members, json_array_get(source, i - 1)) == 0;
	if (!merged)
		refuse(reader, SV_INVALID, "<< needs a map or a list of maps");
	sv_json_each_member(key, value, members)
		if (!json_object_get(written, key))
			json_object_set_nocheck(object, key, value);
	return merged;
}

static bool note_key(const struct yaml_reader *reader, json_t *written, const json_t *key)
{
	const char *text = json_string_value(key);
	size_t length = json_string_length(key);
	if (!json_object_getn(written, text, length))
		return json_object_setn_nocheck(written, text, length, json_null()) == 0;
	refuse(reader, SV_CONFLICT, SV_REPEATED_KEY, (int)length, text);
	return false;
}

/* `written` is NULL unless keys must be unique; then << does not replace them either. */
static bool read_member(struct yaml_reader *reader, json_t *object, json_t *written)
{
	bool merges = reader->event.type == YAML_SCALAR_EVENT &&
		      sv_equal(scalar_text(reader), "<<") &&
		      (is_untagged_plain(reader) || sv_equal(core_tag(reader), "merge"));
	json_auto_t *key = read_key(reader);
	if (key && written && !merges && !note_key(reader, written, key))
		return false;
	json_auto_t *value = key && advance(reader) ? read_content(reader) : NULL;
	if (!value)
		return false;
	if (merges)
		return merge(reader, object, written, value);
	return json_object_setn_nocheck(object, json_string_value(key), json_string_length(key),
					value) == 0;
}

static bool reach_depth(struct yaml_reader *reader, size_t depth)
{
	if (depth > reader->deepest)
		reader->deepest = depth;
	if (depth > SV_YAML_MAX_DEPTH)
		refuse(reader, SV_LIMIT, "nested more than %d levels deep", SV_YAML_MAX_DEPTH);
	return depth <= SV_YAML_MAX_DEPTH;
}

static json_t *read_container(struct yaml_reader *reader)
{
	bool is_object = reader->event.type == YAML_MAPPING_START_EVENT;
	yaml_event_type_t end = is_object ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
	json_auto_t *container = is_object ? json_object() : json_array();
	json_auto_t *written = is_object && reader->rules.unique_keys ? json_object() : NULL;
	bool going = reach_depth(reader, ++reader->depth);
	while (going && advance(reader)) {
		if (reader->event.type == end) {
			reader->depth--;
			return json_incref(container);
		}
		going = is_object ? read_member(reader, container, written)
				  : json_array_append_new(container, read_content(reader)) == 0;
	}
	return NULL;
}

static json_t *read_alias(struct yaml_reader *reader)
{
	const char *name = (const char *)reader->event.data.alias.anchor;
	const json_t *anchor = json_object_get(reader->anchors, name);
	if (!anchor) {
		/* The anchor is not quoted: it may be a password that starts with a star. */
		refuse(reader, SV_INVALID, "unknown anchor; quote a text that starts with *");
		return NULL;
	}
	size_t weight = (size_t)json_integer_value(json_array_get(anchor, 1));
	size_t height = (size_t)json_integer_value(json_array_get(anchor, 2));
	reader->weight += weight;
	reader->alias_weight += weight;
	if (reader->alias_weight > MAX_ALIAS_WEIGHT ||
	    reader->alias_weight / MAX_ALIAS_RATIO > reader->length) {
		refuse(reader, SV_LIMIT, "aliases expand to more than %zu MiB or %d times the text",
		       MAX_ALIAS_WEIGHT >> 20, MAX_ALIAS_RATIO);
		return NULL;
	}
	if (!reach_depth(reader, reader->depth + height))
		return NULL;
	return json_deep_copy(json_array_get(anchor, 0));
}

static char *anchor_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return sv_copy((const char *)event->data.scalar.anchor);
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return sv_copy((const char *)event->data.sequence_start.anchor);
	return sv_copy((const char *)event->data.mapping_start.anchor);
}

/* Reads from the current event through the last one of its value. */
static json_t *read_value(struct yaml_reader *reader)
{
	if (reader->event.type == YAML_ALIAS_EVENT)
		return read_alias(reader);
	sv_auto_free char *anchor = anchor_of(&reader->event);
	bool is_scalar = reader->event.type == YAML_SCALAR_EVENT;
	size_t weight_before = reader->weight;
	size_t deepest_before = reader->deepest;
	reader->deepest = reader->depth;
	reader->weight += SV_VALUE_WEIGHT + (is_scalar ? reader->event.data.scalar.length : 0);
	if (reader->weight > SV_MAX_WEIGHT) {
		sv_weight_refuse(reader->err);
		sv_error_wrap(reader->err, "line %zu", reader->event.start_mark.line + 1);
		return NULL;
	}

	json_t *value = is_scalar ? read_scalar(reader) : read_container(reader);
	if (value && anchor)
		json_object_set_new(reader->anchors, anchor,
				    json_pack("[OII]", value,
					      (json_int_t)(reader->weight - weight_before),
					      (json_int_t)(reader->deepest - reader->depth)));
	if (!is_scalar && reader->depth == SV_ITEM_DEPTH && reader->rules.weigh_items)
		reader->weight = weight_before + SV_VALUE_WEIGHT;
	if (deepest_before > reader->deepest)
		reader->deepest = deepest_before;
	return value;
}

/* Gives JSON null, too, when the stream has ended. */
static json_t *read_document(struct yaml_reader *reader, size_t *line)
{
	do {
		if (!advance(reader))
			return NULL;
		if (reader->event.type == YAML_STREAM_END_EVENT)
			return json_null();
	} while (reader->event.type != YAML_DOCUMENT_START_EVENT);
	json_object_clear(reader->anchors);
	if (!advance(reader))
		return NULL;
	*line = reader->event.start_mark.line + 1;
	return read_content(reader);
}

json_t *sv_yaml_parse(const char *text, size_t length, enum sv_yaml_numbers numbers,
		      struct sv_error *err)
{
	sv_auto(close_reader) struct yaml_reader reader = {.numbers = numbers, .err = err};
	open_reader(&reader, text, length);
	json_auto_t *document = read_document(&reader, &(size_t){0});
	return document && advance(&reader) ? json_incref(document) : NULL;
}

static json_t *read_documents(struct yaml_reader *reader, json_t *lines)
{
	json_auto_t *documents = json_array();
	while (reader->event.type != YAML_STREAM_END_EVENT) {
		size_t line = 0;
		json_t *document = read_document(reader, &line);
		if (!document)
			return NULL;
		if (json_is_null(document))
			continue;
		json_array_append_new(documents, document);
		if (lines)
			json_array_append_new(lines, json_integer((json_int_t)line));
	}
	return json_incref(documents);
}

json_t *sv_yaml_parse_stream(const char *text, size_t length, struct sv_parse_rules rules,
			     json_t *lines, struct sv_error *err)
{
	sv_auto(close_reader) struct yaml_reader reader = {.rules = rules, .err = err};
	open_reader(&reader, text, length);
	return read_documents(&reader, lines);
}

json_t *sv_yaml_parse_all(const char *text, size_t length, struct sv_error *err)
{
	return sv_yaml_parse_stream(text, length, (struct sv_parse_rules){0}, NULL, err);
}
