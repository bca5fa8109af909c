/* The schemas of custom kinds, as the management cluster has them or a proposal brings them. */
#pragma once

#include "fleet/management_cache.h"

struct sv_definitions {
	struct sv_management_cache *cache;
	json_t *proposed; /* CRDs by "GROUP/Kind" */
	json_t *schemas;  /* by "API_VERSION Kind"; null when there is none to be had */
};

/* `objects` are the proposed ones. */
struct sv_definitions sv_definitions_of(struct sv_management_cache *cache, const json_t *objects);
void sv_definitions_clear(struct sv_definitions *definitions);

/* True only on proof that the kind is not served in this version, and no file defines it. */
bool sv_definitions_lack(const struct sv_definitions *definitions, struct sv_ref ref);
/*
 * From the CRD or, without the right to that, from OpenAPI. NULL for a built-in kind, and when
 * neither describes the fields.
 */
const json_t *sv_definitions_schema_peek(struct sv_definitions *definitions, struct sv_ref ref);
