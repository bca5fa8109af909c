#include "doc/lines/file_lines.h"

#include <pthread.h>

#include "base/file.h"
#include "base/text.h"
#include "doc/lines/outline.h"
#include "doc/lines/patterns.h"

/* Stands for a template's action; a plain scalar may start with it, unlike with "*". */
#define ANYTHING "ANYTHING"

struct sv_file_lines {
	pthread_mutex_t lock;
	json_t *files;    /* by name: the outlines of its objects, by object_key() */
	json_t *sections; /* by outline: the objects in its text, from index_section() */
};

struct sv_file_lines *sv_file_lines_new(void)
{
	struct sv_file_lines *lines = sv_alloc(1, sizeof(*lines));
	*lines = (struct sv_file_lines){PTHREAD_MUTEX_INITIALIZER, json_object(), json_object()};
	return lines;
}

void sv_file_lines_free(struct sv_file_lines *lines)
{
	if (!lines)
		return;
	json_decref(lines->files);
	json_decref(lines->sections);
	free(lines);
}

static struct sv_ref ref_of(const json_t *outline)
{
	return (struct sv_ref){"", sv_outline_text_peek(outline, "/kind"),
			       sv_outline_text_peek(outline, "/metadata/namespace"),
			       sv_outline_text_peek(outline, "/metadata/name")};
}

static char *object_key(json_int_t line, struct sv_ref ref)
{
	return sv_format("%" JSON_INTEGER_FORMAT "/%s/%s/%s", line, ref.kind, ref.namespace,
			 ref.name);
}

/* A file may leave the namespace to -n, and a source to Sveltos. */
static const json_t *look_up_peek(const json_t *index, json_int_t line, struct sv_ref ref)
{
	sv_auto_free char *whole = object_key(line, ref);
	ref.namespace = "";
	sv_auto_free char *bare = object_key(line, ref);
	return sv_at(index, sv_at(index, whole) ? whole : bare);
}

static void index_object(json_t *index, json_int_t line, json_t *outline)
{
	sv_auto_free char *key = object_key(line, ref_of(outline));
	json_object_set(index, key, outline);
	if (sv_ends(ref_of(outline).kind, "List"))
		sv_json_each(item, sv_at(outline, "parts", "items", "parts"))
			index_object(index, line, item);
}

static json_t *index_file(const char *file)
{
	sv_auto_buffer text = {0};
	sv_auto_error ignored = {0}; /* the line of the whole object then has to do */
	sv_file_read(file, SV_FILE_LIMIT, &text, &ignored);
	json_auto_t *outlines = sv_outline_read(text.data, text.length);
	json_t *index = json_object();
	sv_json_each(outline, outlines)
		index_object(index, sv_integer_at(outline, "line"), outline);
	return index;
}

static const json_t *value_peek(struct sv_file_lines *lines, struct sv_written written,
				const char *pointer, bool *exact)
{
	if (!sv_at(lines->files, written.file))
		json_object_set_new(lines->files, written.file, index_file(written.file));
	const json_t *object =
		look_up_peek(sv_at(lines->files, written.file), written.line, written.ref);
	/* The server moves a Secret's stringData into its data. */
	if (sv_equal(written.ref.kind, "Secret") && sv_starts(pointer, "/data/")) {
		sv_auto_free char *plain = sv_format("/stringData%s", pointer + strlen("/data"));
		const json_t *value = sv_outline_find_peek(object, plain, exact);
		if (*exact)
			return value;
	}
	return sv_outline_find_peek(object, pointer, exact);
}

json_int_t sv_file_line_of_value(struct sv_file_lines *lines, struct sv_written written,
				 const char *pointer, json_int_t line)
{
	bool exact;
	pthread_mutex_lock(&lines->lock);
	const json_t *value = value_peek(lines, written, pointer, &exact);
	json_int_t found = value ? sv_outline_line_within(value, exact ? line : 0) : written.line;
	pthread_mutex_unlock(&lines->lock);
	return found;
}

/*
 * Makes YAML of a template, and keeps its lines in place. An action at the start of a line mostly
 * steers or adds whole lines, so it is left out.
 */
static char *without_actions(const char *text)
{
	struct sv_buffer plain = {0};
	bool at_line_start = true;
	while (*text) {
		if (!sv_starts(text, "{{")) {
			at_line_start = *text == '\n' || (at_line_start && *text == ' ');
			sv_buffer_add_char(&plain, *text++);
			continue;
		}
		const char *end = strstr(text, "}}");
		if (!end)
			break;
		sv_buffer_add(&plain, at_line_start ? "" : ANYTHING);
		for (; text < end + strlen("}}"); text++)
			if (*text == '\n')
				sv_buffer_add_char(&plain, '\n');
	}
	return sv_buffer_take(&plain);
}

static char *pattern_of(const char *key)
{
	struct sv_buffer pattern = {0};
	for (const char *at; (at = strstr(key, ANYTHING)); key = at + strlen(ANYTHING))
		sv_buffer_format(&pattern, "%.*s*", (int)(at - key), key);
	sv_buffer_add(&pattern, key);
	return sv_buffer_take(&pattern);
}

/* {"named": lines by object_key(), "templated": an index of patterns of those}. */
static json_t *index_section(const json_t *section)
{
	sv_auto_free char *text = without_actions(sv_text_at(section, "text"));
	json_auto_t *outlines = sv_outline_read(text, strlen(text));
	json_t *index = json_object();
	json_int_t body = sv_integer_at(section, "body");
	sv_json_each(outline, outlines) {
		struct sv_ref ref = ref_of(outline);
		if (sv_contains(ref.namespace, ANYTHING))
			ref.namespace = "";
		sv_auto_free char *key = object_key(0, ref);
		sv_auto_free char *pattern = pattern_of(key);
		json_t *lines = sv_json_ensure_object_peek(
			index, sv_equal(key, pattern) ? "named" : "templated");
		json_object_set_new(lines, pattern,
				    json_integer(body + sv_integer_at(outline, "line") - 1));
	}
	json_object_set_new(index, "templated", sv_patterns_index(sv_at(index, "templated")));
	return index;
}

static json_int_t line_in_section(const json_t *index, struct sv_ref held)
{
	const json_t *named = look_up_peek(sv_at(index, "named"), 0, held);
	if (named)
		return sv_json_integer(named);
	sv_auto_free char *whole = object_key(0, held);
	held.namespace = "";
	sv_auto_free char *bare = object_key(0, held);
	json_int_t line = sv_patterns_find(sv_at(index, "templated"), whole);
	return line ? line : sv_patterns_find(sv_at(index, "templated"), bare);
}

json_int_t sv_file_line_of_held(struct sv_file_lines *lines, struct sv_written written,
				const char *pointer, struct sv_ref held)
{
	bool exact;
	const json_t *index = NULL;
	pthread_mutex_lock(&lines->lock);
	const json_t *section = value_peek(lines, written, pointer, &exact);
	if (exact && sv_at(section, "body")) {
		sv_auto_free char *key = sv_format("%p", (const void *)section);
		if (!sv_at(lines->sections, key))
			json_object_set_new(lines->sections, key, index_section(section));
		index = sv_at(lines->sections, key);
	}
	pthread_mutex_unlock(&lines->lock);
	/* An outline or an index never changes once it is made. */
	json_int_t found = line_in_section(index, held);
	if (found)
		return found;
	return section ? sv_integer_at(section, "line") : written.line;
}
