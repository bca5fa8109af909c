/* Whatever is read can be written, in each style, and then reads back the same. */
#include <stdint.h>

#include "base/text.h"
#include "doc/manifest.h"
#include "doc/yaml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool reads_back(const json_t *value, unsigned style)
{
	sv_auto_error err = {0};
	sv_auto_free char *written = sv_yaml_dump(value, style);
	json_auto_t *back = sv_yaml_parse(written, strlen(written), SV_YAML_INTEGERS, &err);
	/* Aliases are written out, which can make the text heavier than the reader takes. */
	return back ? sv_json_equal(value, back) : err.code == SV_LIMIT;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	sv_auto_error err = {0};
	json_decref(sv_manifest_split_section(text, size, &err));
	json_decref(sv_manifest_parse("input", text, size, &err));
	json_auto_t *value = sv_yaml_parse(text, size, SV_YAML_INTEGERS, &err);
	if (value && !reads_back(value, size & (SV_YAML_IN_ORDER | SV_YAML_UNFOLDED)))
		abort();
	return 0;
}
