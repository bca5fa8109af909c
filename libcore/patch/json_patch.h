/* JSON Patch (RFC 6902), as lenient as Kustomize's. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* What all its patches may put into one object: bytes of text, and 100 for each value. */
#define SV_JSON_PATCH_BUDGET ((size_t)64 << 20)

/*
 * Applies one operation in place and takes its cost from `*budget`. Replacing a missing member
 * adds it, and a negative index counts from the end.
 */
bool sv_json_patch_apply(json_t *object, const json_t *operation, size_t *budget,
			 struct sv_error *err);
