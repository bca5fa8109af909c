/* However a list is cut into pieces, the splitter must agree with parsing it whole. */
#include <stdint.h>

#include "doc/json_text.h"
#include "kube/http/splitter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void collect(void *items, const char *text, size_t length)
{
	sv_auto_error ignored = {0};
	json_t *item = sv_json_parse(text, length, &ignored);
	json_array_append_new(items, item ? item : json_null());
}

static json_t *split(const char *text, size_t length, size_t piece)
{
	json_auto_t *items = json_array();
	sv_auto_error err = {0};
	sv_auto(sv_splitter_reset) struct sv_splitter splitter = {collect, items};
	for (size_t at = 0; at < length; at += piece)
		if (!sv_splitter_feed(&splitter, text + at,
				      piece < length - at ? piece : length - at, &err))
			return NULL;
	json_auto_t *envelope = sv_splitter_finish(&splitter, &err);
	return envelope ? json_incref(items) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	json_auto_t *items = split(text, size, size);
	json_auto_t *pieced = split(text, size, 1 + size % 5);
	if (!sv_json_equal(items, pieced))
		abort();
	bool valid = items != NULL;
	sv_json_each(item, items)
		valid = valid && !json_is_null(item);
	sv_auto_error ignored = {0};
	json_auto_t *whole = sv_json_parse(text, size, &ignored);
	/* With "items" given twice, the splitter yields both. */
	if (valid && size < SV_JSON_MAX_DEPTH &&
	    (!whole || json_array_size(sv_at(whole, "items")) > json_array_size(items)))
		abort();
	return 0;
}
