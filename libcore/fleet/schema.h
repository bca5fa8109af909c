/* The fields that Sveltos' CRDs have gained since v1.0, and those that the server has. */
#pragma once

#include "fleet/management_cache.h"
#include "fleet/version.h"

const json_t *sv_crd_schema_peek(const json_t *crd, const char *api_version);
/* A custom kind's schema: from its CRD or, without the right to that, from OpenAPI. Or NULL. */
json_t *sv_schema_of_kind(struct sv_management_cache *cache, const char *api_version,
			  const char *kind, const char *resource);
/* That of a ClusterSummary, which holds that of a profile's spec. NULL if it has no fields. */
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
