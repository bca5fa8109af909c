/* What the API server does to a custom resource by the OpenAPI schema of its CRD. */
#pragma once

#include "doc/json.h"

/* Takes out nulls, and fills in defaults. */
void sv_validation_default(json_t *value, const json_t *schema);

/*
 * Adds the faults of a defaulted object, its metadata and status aside. The fault of an unknown
 * field has that as its "field", without list indexes. `old` is the defaulted live object, or
 * NULL: the server lets pass what stays as it is.
 */
void sv_validate(const json_t *object, const json_t *old, const json_t *schema, json_t *faults);
