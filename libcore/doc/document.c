#include "doc/document.h"

#include "base/file.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

#define MARK_LENGTH (sizeof(SV_BYTE_ORDER_MARK) - 1)

static const struct {
	size_t size_limit;
	struct sv_parse_rules rules;
} kinds[] = {
	[SV_DOCUMENT_MANIFEST] = {SV_FILE_LIMIT},
	[SV_DOCUMENT_KUBECONFIG] = {(size_t)64 << 20},
	[SV_DOCUMENT_SETTINGS] = {(size_t)16 << 20, {.unique_keys = true}},
	[SV_DOCUMENT_SNAPSHOT] = {(size_t)2 << 30, {.unique_keys = true, .weigh_items = true}},
};

/* Concatenating files saved on Windows leaves byte order marks at the start of later lines too. */
static void drop_marks(struct sv_buffer *text)
{
	size_t kept = 0;
	for (size_t at = 0; at < text->length;) {
		if (sv_starts(text->data + at, SV_BYTE_ORDER_MARK))
			at += MARK_LENGTH;
		const char *next = memmem(text->data + at, text->length - at,
					  "\n" SV_BYTE_ORDER_MARK, MARK_LENGTH + 1);
		size_t end = next ? (size_t)(next - text->data) + 1 : text->length;
		memmove(text->data + kept, text->data + at, end - at);
		kept += end - at;
		at = end;
	}
	sv_buffer_set_length(text, kept);
}

/* JSON is tried first, as by kubectl: YAML has neither surrogate escapes nor unseparated values. */
static json_t *parse(struct sv_buffer *buffer, struct sv_parse_rules rules, json_t *lines,
		     struct sv_error *err)
{
	drop_marks(buffer);
	const char *text = sv_buffer_peek(buffer);
	sv_auto_error cause = {0};
	json_t *documents = sv_json_parse_stream(text, buffer->length, rules, lines, &cause);
	if (documents)
		return documents;
	if (cause.code == SV_INVALID)
		return sv_yaml_parse_stream(text, buffer->length, rules, lines, err);
	sv_error_copy(err, &cause);
	return NULL;
}

json_t *sv_document_parse(const char *text, size_t length, enum sv_document_kind kind,
			  json_t *lines, struct sv_error *err)
{
	sv_auto_buffer copy = {0};
	sv_buffer_add_bytes(&copy, text, length);
	return parse(&copy, kinds[kind].rules, lines, err);
}

json_t *sv_document_read(const char *path, enum sv_document_kind kind, json_t *lines,
			 struct sv_error *err)
{
	sv_auto_buffer text = {0};
	if (!sv_file_read(path, kinds[kind].size_limit, &text, err))
		return NULL;
	json_t *documents = parse(&text, kinds[kind].rules, lines, err);
	if (!documents)
		sv_error_wrap(err, "%s", sv_file_name_peek(path));
	return documents;
}
