/* Compares a wanted and a live object, which reads the live one's managedFields. */
#include <stdint.h>

#include "base/text.h"
#include "doc/yaml.h"
#include "judge/compare/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_error err = {0};
	json_auto_t *input = sv_yaml_parse((const char *)data, size, SV_YAML_INTEGERS, &err);
	const json_t *wanted = sv_at(input, "wanted");
	const json_t *live = sv_at(input, "live");
	if (!json_is_object(wanted) || !json_is_object(live))
		return 0;
	struct sv_compare_rules rules = {
		.helm = size & 1,
		.strict = size & 2,
		.source_changed = size & 4,
		.excluded = sv_at(input, "excluded"),
	};
	sv_auto_comparison comparison = sv_compare(wanted, live, &rules);
	json_decref(sv_comparison_predict(&comparison, live));
	return 0;
}
