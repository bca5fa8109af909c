/*
 * Compares a wanted and a live object, which reads the live one's managedFields. Neither is changed
 * by that, and equal objects are clean whoever is said to own their fields.
 */
#include <stdint.h>

#include "base/text.h"
#include "doc/yaml.h"
#include "judge/compare/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool equals_itself(const json_t *object, const struct sv_compare_rules *rules)
{
	/* A server folds stringData into data, so no live Secret has it. */
	json_auto_t *live = json_deep_copy(object);
	json_object_del(live, "stringData");
	json_auto_t *wanted = json_deep_copy(live);
	json_object_del(sv_at(wanted, "metadata"), "managedFields");
	sv_auto_comparison comparison = sv_compare(wanted, live, rules);
	return comparison.count == 0;
}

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
	json_auto_t *before = json_deep_copy(input);
	sv_auto_comparison comparison = sv_compare(wanted, live, &rules);
	json_decref(sv_comparison_predict(&comparison, live));
	if (!json_equal(input, before) || !equals_itself(wanted, &rules) ||
	    !equals_itself(live, &rules))
		abort();
	return 0;
}
