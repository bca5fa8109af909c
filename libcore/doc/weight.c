#include "doc/weight.h"

#include <string.h>

#include "doc/json_text.h"

/* From about here on, YAML gives every word an indented line of its own. */
#define STEEP_DEPTH 64

bool sv_weight_afford(const json_t *value, size_t depth, size_t *budget)
{
	size_t weight = SV_VALUE_WEIGHT + json_string_length(value);
	if (depth > STEEP_DEPTH)
		weight += (json_string_length(value) + 2) * depth;
	if (weight > *budget || depth > SV_JSON_MAX_DEPTH)
		return false;
	*budget -= weight;
	sv_json_each(item, value)
		if (!sv_weight_afford(item, depth + 1, budget))
			return false;
	sv_json_each_member(key, member, value) {
		*budget -= strnlen(key, *budget);
		if (!sv_weight_afford(member, depth + 1, budget))
			return false;
	}
	return true;
}

bool sv_weight_spend(const json_t *value, size_t *budget, struct sv_error *err)
{
	return sv_weight_afford(value, 0, budget) || sv_weight_refuse(err);
}

bool sv_weight_refuse(struct sv_error *err)
{
	return sv_fail(err, SV_LIMIT, "the values would take more than %zu MiB; split the text",
		       SV_MAX_WEIGHT >> 20);
}
