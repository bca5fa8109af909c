#include "doc/mask.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/object.h"
#include "doc/pointer.h"

bool sv_mask_covers(const char *pointer)
{
	static const char last_applied[] =
		"/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";
	return sv_pointer_within(pointer, "/data") || sv_pointer_within(pointer, "/stringData") ||
	       sv_pointer_within(last_applied, pointer);
}

static json_t *secret_or_null(json_t *object)
{
	return sv_object_is_secret(object) ? object : NULL;
}

static void mask_member(json_t *before, json_t *after, const char *key)
{
	const json_t *old = json_object_get(before, key);
	const json_t *new = json_object_get(after, key);
	bool changed = old && new && !sv_json_equal(old, new);
	if (old)
		json_object_set_new(before, key, json_string(changed ? SV_MASK_BEFORE : SV_MASK));
	if (new)
		json_object_set_new(after, key, json_string(changed ? SV_MASK_AFTER : SV_MASK));
}

static void mask_if_malformed(json_t *secret, const char *field)
{
	const json_t *values = sv_at(secret, field);
	if (values && !json_is_object(values) && !json_is_null(values))
		json_object_set_new(secret, field, json_string(SV_MASK));
}

static void mask_field(json_t *before, json_t *after, const char *field)
{
	mask_if_malformed(before, field);
	mask_if_malformed(after, field);
	json_t *old = sv_at(before, field);
	json_t *new = sv_at(after, field);
	sv_json_each_member(key, value, old)
		mask_member(old, new, key);
	sv_json_each_member(key, value, new)
		if (!json_object_get(old, key))
			mask_member(NULL, new, key);
}

void sv_mask_pair(json_t *before, json_t *after)
{
	before = secret_or_null(before);
	after = secret_or_null(after);
	mask_field(before, after, "data");
	mask_field(before, after, "stringData");
	mask_member(sv_at(before, "metadata", "annotations"),
		    sv_at(after, "metadata", "annotations"), SV_LAST_APPLIED);
}

json_t *sv_mask_copy(const json_t *object)
{
	json_t *copy = json_deep_copy(object);
	sv_mask_pair(copy, NULL);
	return copy;
}

void sv_secret_fold_string_data(json_t *object)
{
	const json_t *texts = sv_at(secret_or_null(object), "stringData");
	if (!texts)
		return;
	sv_json_each_member(key, text, texts) {
		sv_auto_free char *encoded =
			sv_base64_encode(sv_json_text_peek(text), json_string_length(text));
		json_object_set_new(sv_json_ensure_object_peek(object, "data"), key,
				    json_string(encoded));
	}
	json_object_del(object, "stringData");
}
