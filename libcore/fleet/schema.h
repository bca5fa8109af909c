/* The fields that Sveltos' CRDs have gained since v1.0, and those that the server has. */
#pragma once

#include "fleet/management_cache.h"
#include "fleet/version.h"

/*
 * The schema of a ClusterSummary, which holds that of a profile's spec. It is read from the CRD or,
 * without the right to that, from OpenAPI. NULL when neither describes the fields.
 */
json_t *sv_schema_read(struct sv_management_cache *cache);
/* Whether it has a field of a profile's spec, such as "policyRefs.tier". */
bool sv_schema_has(const json_t *schema, const char *field);

/* The releases that ship this schema: from `first` up to, but not, `before`. */
struct sv_schema_age {
	int64_t first;
	int64_t before;
};

struct sv_schema_age sv_schema_age(const json_t *schema);

/* The fields of `spec` that v1.0 lacked, as {"policyRefs.tier": the first release to have it}. */
json_t *sv_spec_later_fields(const json_t *spec);
void sv_spec_drop_field(json_t *spec, const char *field);
/* Takes out the fields that came after `release`, which its controller does not see. */
void sv_spec_drop_later_fields(json_t *spec, int64_t release);
