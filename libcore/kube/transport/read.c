#include "kube/transport/read.h"

#include "base/text.h"
#include "doc/selector.h"

#define NOT_FOUND "NotFound"

static json_t *read_of(const struct sv_kind *kind, const char *namespace, const char *name)
{
	return sv_ref_to_json((struct sv_ref){kind->api_version, kind->kind, namespace, name});
}

json_t *sv_read_of_list(const struct sv_listing *listing)
{
	json_t *read = read_of(listing->kind, listing->namespace, "");
	sv_json_set_text(read, "labelSelector", listing->list->label_selector);
	sv_json_set_text(read, "fieldSelector", listing->list->field_selector);
	if (listing->list->metadata_only)
		json_object_set_new(read, "metadataOnly", json_true());
	return read;
}

json_t *sv_read_of_get(const struct sv_calling *calling)
{
	return read_of(calling->kind, calling->namespace, calling->call->ref.name);
}

json_t *sv_read_of_path(const char *path, const char *base64_body)
{
	json_t *read = json_object();
	sv_json_set_text(read, "path", path);
	sv_json_set_text(read, "body", base64_body);
	return read;
}

/* The next requirement of a selector; a comma inside parentheses ends none. */
static char *next_requirement(const char **selector)
{
	const char *start = *selector, *end = start;
	for (bool inside = false; *end && (inside || *end != ','); end++)
		inside = *end == '(' || (inside && *end != ')');
	*selector = end + (*end == ',');
	sv_auto_free char *text = sv_copy_bytes(start, (size_t)(end - start));
	return sv_trim(text);
}

/* Equal text, or "key=value" and "key in (...)" for a bare "key". */
static bool implies(const char *narrow, const char *wide)
{
	if (!sv_starts(narrow, wide))
		return false;
	const char *rest = narrow + strlen(wide);
	return !*rest || (!strpbrk(wide, "=! ") && (*rest == '=' || sv_starts(rest, " in ")));
}

static bool selector_covers(const char *wide, const char *narrow)
{
	while (*wide) {
		sv_auto_free char *needed = next_requirement(&wide);
		bool found = false;
		for (const char *rest = narrow; *rest && !found;) {
			sv_auto_free char *given = next_requirement(&rest);
			found = implies(given, needed);
		}
		if (!found)
			return false;
	}
	return true;
}

bool sv_read_covers(const json_t *saved, const json_t *wanted)
{
	static const char *const narrowing[] = {"apiVersion", "kind", "namespace", "name", "path"};
	for (size_t i = 0; i < SV_COUNT(narrowing); i++) {
		const json_t *value = sv_at(saved, narrowing[i]);
		if (value && !json_equal(value, sv_at(wanted, narrowing[i])))
			return false;
	}
	sv_auto_free char *fields = sv_at(wanted, "name")
					    ? sv_name_selector(sv_text_at(wanted, "name"))
					    : sv_copy(sv_text_at(wanted, "fieldSelector"));
	return selector_covers(sv_text_at(saved, "fieldSelector"), fields) &&
	       selector_covers(sv_text_at(saved, "labelSelector"),
			       sv_text_at(wanted, "labelSelector"));
}

json_t *sv_read_error_to_json(const struct sv_error *error)
{
	const char *reason =
		error->code == SV_NOT_FOUND ? NOT_FOUND : sv_code_reason_peek(error->code);
	return json_pack("{ss so}", "reason", reason, "message", sv_json_string(error->text));
}

void sv_read_error_from_json(const json_t *saved, struct sv_error *err)
{
	const char *reason = sv_text_at(saved, "reason");
	enum sv_code code =
		sv_equal(reason, NOT_FOUND) ? SV_NOT_FOUND : sv_code_from_reason(reason);
	sv_error_set(err, code ? code : SV_NOT_IN_SNAPSHOT, "%s",
		     sv_or(sv_text_at(saved, "message"), "the snapshot holds a gap here"));
}
