#include "doc/lines/outline.h"

#include <yaml.h>

#include "base/text.h"
#include "doc/pointer.h"
#include "doc/yaml.h"

struct outliner {
	yaml_parser_t parser;
	yaml_event_t event;
};

static bool advance(struct outliner *outliner)
{
	yaml_event_delete(&outliner->event);
	return yaml_parser_parse(&outliner->parser, &outliner->event) &&
	       outliner->event.type != YAML_STREAM_END_EVENT;
}

static void describe_scalar(json_t *outline, const yaml_event_t *event)
{
	json_object_set_new(
		outline, "text",
		sv_json_bytes((const char *)event->data.scalar.value, event->data.scalar.length));
	if (event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE)
		json_object_set_new(outline, "body",
				    json_integer((json_int_t)event->start_mark.line + 2));
}

/* Reads from the current event through the last one of its value. */
static json_t *read_outline(struct outliner *outliner, size_t depth)
{
	const yaml_event_t *event = &outliner->event;
	json_auto_t *outline = json_pack("{sI}", "line", (json_int_t)event->start_mark.line + 1);
	bool is_map = event->type == YAML_MAPPING_START_EVENT;
	if (event->type == YAML_SCALAR_EVENT)
		describe_scalar(outline, event);
	if (!is_map && event->type != YAML_SEQUENCE_START_EVENT)
		return json_incref(outline);
	json_t *parts = is_map ? json_object() : json_array();
	json_object_set_new(outline, "parts", parts);
	while (depth < SV_YAML_MAX_DEPTH && advance(outliner)) {
		if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
			return json_incref(outline);
		json_auto_t *key = is_map ? read_outline(outliner, depth + 1) : NULL;
		if (is_map && (!key || !advance(outliner)))
			break;
		json_auto_t *part = read_outline(outliner, depth + 1);
		if (!part)
			break;
		if (is_map) {
			sv_json_copy_member(part, key, "line");
			json_object_set(parts, sv_text_at(key, "text"), part);
		} else {
			json_array_append(parts, part);
		}
	}
	return NULL;
}

json_t *sv_outline_read(const char *text, size_t length)
{
	struct outliner outliner = {0};
	if (!yaml_parser_initialize(&outliner.parser))
		sv_out_of_memory();
	yaml_parser_set_input_string(&outliner.parser, (const unsigned char *)(length ? text : ""),
				     length);
	json_t *outlines = json_array();
	while (advance(&outliner)) {
		if (outliner.event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		json_t *outline = advance(&outliner) ? read_outline(&outliner, 0) : NULL;
		if (!outline)
			break;
		json_array_append_new(outlines, outline);
	}
	yaml_event_delete(&outliner.event);
	yaml_parser_delete(&outliner.parser);
	return outlines;
}

const json_t *sv_outline_find_peek(const json_t *outline, const char *pointer, bool *exact)
{
	json_auto_t *steps = sv_pointer_split(pointer);
	*exact = false;
	sv_json_each(step, steps) {
		const json_t *part =
			sv_pointer_step_peek(sv_at(outline, "parts"), json_string_value(step));
		if (!part)
			return outline;
		outline = part;
	}
	*exact = steps && outline;
	return outline;
}

const char *sv_outline_text_peek(const json_t *outline, const char *pointer)
{
	bool exact;
	const json_t *found = sv_outline_find_peek(outline, pointer, &exact);
	return exact ? sv_text_at(found, "text") : "";
}

json_int_t sv_outline_line_within(const json_t *outline, json_int_t line)
{
	const char *text = sv_text_at(outline, "text");
	if (line < 1 || !*text || !sv_at(outline, "body"))
		return sv_integer_at(outline, "line");
	/* What is left open is found only past the last line. */
	json_int_t last = 1 + (json_int_t)sv_count_newlines(text, strlen(text) - 1);
	return sv_integer_at(outline, "body") + (line < last ? line : last) - 1;
}
