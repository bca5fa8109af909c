#include <stdint.h>

#include "base/text.h"
#include "doc/manifest.h"
#include "doc/yaml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	sv_auto_error err = {0};
	json_decref(sv_manifest_split_section(text, size, &err));
	json_decref(sv_manifest_parse("input", text, size, &err));
	json_auto_t *value = sv_yaml_parse(text, size, SV_YAML_INTEGERS, &err);
	if (value)
		free(sv_yaml_dump(value, SV_YAML_GO));
	return 0;
}
