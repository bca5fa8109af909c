#include "doc/masking/embedded.h"

#include <ctype.h>

#include "base/text.h"
#include "doc/masking/secret_data.h"
#include "doc/object.h"
#include "doc/yaml.h"

/* How deep manifests may nest in each other's strings; each level parses its text again. */
#define MAX_NESTING 8

bool sv_embedded_is_secret(const json_t *value)
{
	return sv_object_is_secret(value) && (sv_at(value, "data") || sv_at(value, "stringData"));
}

/* A quick look for "kind: Secret", so that few strings need parsing. */
static bool may_hold_secret(const char *text)
{
	static const char kind[] = "Secret", key[] = "kind";
	for (const char *found = text; (found = strstr(found, kind)); found++) {
		const char *end = found;
		while (end > text && strchr(" \t\"':\\", end[-1]))
			end--;
		if (!isalnum((unsigned char)found[strlen(kind)]) &&
		    end - text >= (long)strlen(key) && sv_starts(end - strlen(key), key))
			return strstr(text, "data") || strstr(text, "stringData");
	}
	return false;
}

/* The text up to the next "---" line, which starts the following part. */
static char *next_part(const char **text)
{
	const char *start = *text, *marker = strstr(start, "\n---");
	*text = marker ? marker + 1 : start + strlen(start);
	return sv_copy_bytes(start, (size_t)(*text - start));
}

static json_t *parse(const char *part)
{
	sv_auto_error ignored = {0};
	json_auto_t *documents = sv_yaml_parse_all(part, strlen(part), &ignored);
	json_t *document = json_array_size(documents) == 1 ? json_array_get(documents, 0) : NULL;
	return json_is_string(document) ? NULL : json_incref(document);
}

static void register_within(struct sv_secrets *secrets, const json_t *value, int nesting)
{
	if (sv_embedded_is_secret(value)) {
		sv_secrets_add_object(secrets, value);
		return;
	}
	sv_json_each(item, value)
		register_within(secrets, item, nesting);
	sv_json_each_member(key, member, value)
		register_within(secrets, member, nesting);
	const char *text = sv_json_text_peek(value);
	if (nesting == MAX_NESTING || !may_hold_secret(text))
		return;
	while (*text) {
		sv_auto_free char *part = next_part(&text);
		json_auto_t *document = may_hold_secret(part) ? parse(part) : NULL;
		register_within(secrets, document, nesting + 1);
	}
}

void sv_embedded_register(struct sv_secrets *secrets, const json_t *value)
{
	register_within(secrets, value, 0);
}

static enum sv_embedding worse(enum sv_embedding left, enum sv_embedding right)
{
	return left > right ? left : right;
}

static enum sv_embedding mask_tree(json_t *value)
{
	if (sv_embedded_is_secret(value)) {
		sv_secret_mask_data(value);
		return SV_EMBEDS_MASKED;
	}
	enum sv_embedding found =
		may_hold_secret(sv_json_text_peek(value)) ? SV_EMBEDS_ENTANGLED : SV_EMBEDS_NOTHING;
	sv_json_each(item, value)
		found = worse(found, mask_tree(item));
	sv_json_each_member(key, member, value)
		found = worse(found, mask_tree(member));
	return found;
}

static enum sv_embedding mask_part(struct sv_buffer *out, const char *part)
{
	json_auto_t *document = may_hold_secret(part) ? parse(part) : json_null();
	enum sv_embedding found = document ? mask_tree(document) : SV_EMBEDS_ENTANGLED;
	if (found == SV_EMBEDS_NOTHING) {
		sv_buffer_add(out, part);
		return found;
	}
	if (found == SV_EMBEDS_ENTANGLED || sv_contains(part, "{{"))
		return SV_EMBEDS_ENTANGLED;
	sv_buffer_add(out, sv_starts(part, "---") ? "---\n" : "");
	sv_yaml_write(out, document, SV_YAML_UNFOLDED);
	return found;
}

enum sv_embedding sv_embedded_mask(const char *text, char **masked)
{
	enum sv_embedding found = SV_EMBEDS_NOTHING;
	if (!may_hold_secret(text))
		return found;
	sv_auto_buffer out = {0};
	while (*text) {
		sv_auto_free char *part = next_part(&text);
		found = worse(found, mask_part(&out, part));
	}
	if (found == SV_EMBEDS_MASKED)
		*masked = sv_buffer_take(&out);
	return found;
}
