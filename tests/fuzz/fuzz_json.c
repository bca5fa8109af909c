#include <stdint.h>

#include "base/text.h"
#include "doc/json_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	sv_auto_error err = {0};
	json_decref(sv_json_parse_without(text, size, "managedFields", &err));
	json_decref(sv_json_parse_outlining(text, size, "fieldsV1", &err));
	json_auto_t *value = sv_json_parse(text, size, &err);
	if (!value)
		return 0;
	sv_auto_free char *written = sv_json_dump(value, SV_JSON_GO);
	json_auto_t *back = sv_json_parse(written, strlen(written), &err);
	if (!back)
		abort();
	return 0;
}
