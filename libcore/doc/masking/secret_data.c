#include "doc/masking/secret_data.h"

#include "base/encoding.h"
#include "doc/object.h"
#include <string.h>

static json_t *secret_or_null(json_t *object)
{
	return sv_object_is_secret(object) ? object : NULL;
}

static void mask_member(json_t *holder, const char *key)
{
	json_t *value = sv_at(holder, key);
	sv_json_each_member(inner, member, value)
		json_object_set_new(value, inner, json_string(SV_MASK));
	if (value && !json_is_object(value) && !json_is_null(value))
		json_object_set_new(holder, key, json_string(SV_MASK));
}

void sv_secret_mask_data(json_t *object)
{
	json_t *secret = secret_or_null(object);
	mask_member(secret, "data");
	mask_member(secret, "stringData");
	mask_member(sv_at(secret, "metadata", "annotations"), SV_LAST_APPLIED);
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
