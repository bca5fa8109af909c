/*
 * The fields and types that server-side apply demands, before any default or webhook. A shape is a
 * schema for sv_validate().
 */
#pragma once

#include "doc/object.h"

/* From a CRD's schema. */
json_t *sv_shape_of_schema(const json_t *schema);
/* From `components.schemas` of an OpenAPI v3 document. NULL if that does not describe the kind. */
json_t *sv_shape_of_kind(const json_t *components, struct sv_ref ref);
/* Whether `known` has each field of `value`, with the same type. */
bool sv_shape_is_within(const json_t *value, const json_t *known);
