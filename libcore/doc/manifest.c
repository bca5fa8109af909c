#include "doc/manifest.h"

#include "base/file.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/number.h"
#include "doc/object.h"
#include "doc/weight.h"
#include "doc/yaml.h"

#define SEPARATOR "---"

static size_t blank_length(const char *text, size_t length)
{
	size_t count = 0;
	while (count < length && text[count] && strchr(" \t\r\n", text[count]))
		count++;
	return count;
}

/* With its line break. */
static size_t line_length(const char *text, size_t length)
{
	const char *end = memchr(text, '\n', length);
	return end ? (size_t)(end - text) + 1 : length;
}

static bool check_is_object(const json_t *value, struct sv_error *err)
{
	if (!json_is_object(value))
		return sv_fail(err, SV_INVALID, "a document is %s, not a Kubernetes object",
			       json_is_array(value) ? "a list" : "empty or plain text");
	return *sv_object_kind(value) ||
	       sv_fail(err, SV_INVALID, "a document has no kind, so it is not a Kubernetes object");
}

struct intake {
	json_t *objects;
	size_t budget; /* of weight, for all the documents of a section */
};

static bool add_section_object(struct intake *intake, json_t *value, struct sv_error *err)
{
	if (!value || !check_is_object(value, err) || !sv_weight_spend(value, &intake->budget, err))
		return false;
	sv_number_restore_integers(value);
	return json_array_append(intake->objects, value) == 0;
}

static bool add_section_document(struct intake *intake, json_t *document, struct sv_error *err)
{
	if (!json_is_string(json_array_get(document, 0)))
		return add_section_object(intake, document, err);
	sv_json_each(manifest, document) {
		json_auto_t *value =
			sv_yaml_parse(sv_json_text_peek(manifest), json_string_length(manifest),
				      SV_YAML_DOUBLES, err);
		if (!add_section_object(intake, value, err))
			return sv_fail_within(err, "in a list of manifests");
	}
	return true;
}

/* Sveltos does not see "## x" as a comment. */
static bool has_only_comments(const char *text, size_t length)
{
	for (size_t at = blank_length(text, length); at < length;) {
		if (text[at] != '#' || at + 1 == length || text[at + 1] == '#')
			return false;
		at += line_length(text + at, length - at);
		at += blank_length(text + at, length - at);
	}
	return true;
}

/* The document lies between the offsets `start` and `end`. */
static bool add_part(struct intake *intake, const char *text, size_t start, size_t end,
		     struct sv_error *err)
{
	json_auto_t *document = sv_yaml_parse(text + start, end - start, SV_YAML_DOUBLES, err);
	if (json_is_null(document) || (document && add_section_document(intake, document, err)))
		return true;
	size_t lines_before = sv_count_newlines(text, start);
	if (document)
		return sv_fail_within(err, "line %zu", lines_before + 1);
	/* Parse again after blank lines, so that the error has the section's line number. */
	sv_auto_buffer padded = {0};
	while (padded.length < lines_before)
		sv_buffer_add_char(&padded, '\n');
	sv_buffer_add_bytes(&padded, text + start, end - start);
	json_decref(sv_yaml_parse(padded.data, padded.length, SV_YAML_DOUBLES, err));
	return false;
}

static bool add_parts(struct intake *intake, const char *section, size_t length,
		      struct sv_error *err)
{
	sv_auto_buffer text = {0};
	sv_buffer_add_bytes(&text, section, length);
	if (section[length - 1] != '\n')
		sv_buffer_add_char(&text, '\n');
	size_t start = 0;
	for (size_t at = 0; at < text.length; at += line_length(text.data + at, text.length - at)) {
		if (!sv_starts(text.data + at, SEPARATOR))
			continue;
		const char *rest = text.data + at + strlen(SEPARATOR);
		rest += strspn(rest, " \t\r");
		if (*rest != '\n' && *rest != '#')
			return sv_fail(err, SV_INVALID,
				       "line %zu: only a comment may follow the separator ---",
				       sv_count_newlines(text.data, at) + 1);
		if (!add_part(intake, text.data, start, at, err))
			return false;
		start = at + line_length(text.data + at, text.length - at);
	}
	return add_part(intake, text.data, start, text.length, err);
}

static bool add_section(struct intake *intake, const char *text, size_t length,
			struct sv_error *err)
{
	if (has_only_comments(text, length))
		return true;
	if (!memmem(text, length, SEPARATOR, strlen(SEPARATOR))) {
		json_auto_t *first = sv_yaml_parse(text, length, SV_YAML_DOUBLES, err);
		return add_section_document(intake, first, err);
	}
	sv_auto_error cause = {0};
	json_auto_t *values =
		sv_json_parse_stream(text, length, (struct sv_parse_rules){0}, NULL, &cause);
	if (cause.code == SV_LIMIT)
		return sv_fail_from(err, &cause);
	if (!values)
		return add_parts(intake, text, length, err);
	/* As in Sveltos, each goes through YAML, which makes doubles of its numbers. */
	sv_json_each(value, values) {
		if (!sv_weight_spend(value, &(size_t){intake->budget}, err))
			return false;
		sv_auto_free char *yaml = sv_yaml_dump(value, SV_YAML_IN_ORDER);
		if (!add_part(intake, yaml, 0, strlen(yaml), err))
			return false;
	}
	return true;
}

json_t *sv_manifest_split_section(const char *text, size_t length, struct sv_error *err)
{
	json_auto_t *objects = json_array();
	struct intake intake = {objects, SV_MAX_WEIGHT};
	return add_section(&intake, text, length, err) ? json_incref(objects) : NULL;
}

static bool add_file_document(json_t *objects, json_t *document, struct sv_error *err)
{
	if (json_is_null(document) || (json_is_object(document) && !json_object_size(document)))
		return true;
	if (!check_is_object(document, err))
		return false;
	const char *kind = sv_object_kind(document);
	const char *api_version = sv_text_at(document, "apiVersion");
	const json_t *items = sv_at(document, "items");
	if (!sv_ends(kind, "List") || (!items && !sv_equal(kind, "List"))) {
		if (!*api_version)
			return sv_fail(err, SV_INVALID, "this %s has no apiVersion", kind);
		return json_array_append(objects, document) == 0;
	}
	if (items && !json_is_array(items) && !json_is_null(items))
		return sv_fail(err, SV_INVALID, "the items of this %s are not a list", kind);
	sv_json_each(item, items) {
		/* An API server leaves these out of the items of a typed list. */
		if (json_object_size(item) && !sv_at(item, "kind") && !sv_at(item, "apiVersion")) {
			json_object_set_new(item, "kind",
					    sv_json_bytes(kind, strlen(kind) - strlen("List")));
			sv_json_set_text(item, "apiVersion", api_version);
		}
		if (!add_file_document(objects, item, err))
			return false;
	}
	return true;
}

static json_t *entries_of(const char *name, const json_t *documents, const json_t *lines,
			  struct sv_error *err)
{
	json_auto_t *entries = json_array();
	for (size_t i = 0; i < json_array_size(documents); i++) {
		json_int_t line = json_integer_value(json_array_get(lines, i));
		json_auto_t *objects = json_array();
		if (!add_file_document(objects, json_array_get(documents, i), err)) {
			sv_error_wrap(err, "%s: line %" JSON_INTEGER_FORMAT, name, line);
			return NULL;
		}
		sv_json_each(object, objects)
			json_array_append_new(entries,
					      json_pack("{sOsosI}", "object", object, "file",
							sv_json_string(name), "line", line));
	}
	return json_incref(entries);
}

json_t *sv_manifest_read(const char *path, enum sv_document_kind kind, struct sv_error *err)
{
	json_auto_t *lines = json_array();
	json_auto_t *documents = sv_document_read(path, kind, lines, err);
	if (documents && !json_array_size(documents) && kind == SV_DOCUMENT_SNAPSHOT) {
		sv_error_set(err, SV_INVALID, "%s is empty, where an empty cluster has a List",
			     path);
		return NULL;
	}
	return documents ? entries_of(sv_file_name_peek(path), documents, lines, err) : NULL;
}

json_t *sv_manifest_parse(const char *name, const char *text, size_t length, struct sv_error *err)
{
	json_auto_t *lines = json_array();
	json_auto_t *documents = sv_document_parse(text, length, SV_DOCUMENT_MANIFEST, lines, err);
	if (documents)
		return entries_of(name, documents, lines, err);
	sv_error_wrap(err, "%s", name);
	return NULL;
}

json_t *sv_manifest_objects_of(const json_t *entries)
{
	json_t *objects = entries ? json_array() : NULL;
	sv_json_each(entry, entries)
		json_array_append(objects, sv_at(entry, "object"));
	return objects;
}

json_t *sv_manifest_objects(const char *name, const char *text, size_t length, struct sv_error *err)
{
	json_auto_t *entries = sv_manifest_parse(name, text, length, err);
	return sv_manifest_objects_of(entries);
}
