/* The CRDs of Sveltos v1.14, for the kinds that decide what is deployed where. */
#pragma once

#include "doc/object.h"

/* The OpenAPI schema of a whole object. NULL for other kinds and versions. */
json_t *sv_known_schema(struct sv_ref ref);
