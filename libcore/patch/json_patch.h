/* JSON Patch (RFC 6902), as lenient as Kustomize's. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* The weight that all patches may put into one object, or into one manifest. */
#define SV_PATCH_BUDGET ((size_t)64 << 20)

/* Takes the weight of a value that is put in at `depth` from `*budget`. */
bool sv_patch_afford(const json_t *value, size_t depth, size_t *budget, struct sv_error *err);

/*
 * Applies one operation in place and takes its cost from `*budget`. Replacing a missing member
 * adds it, and a negative index counts from the end.
 */
bool sv_json_patch_apply(json_t *object, const json_t *operation, size_t *budget,
			 struct sv_error *err);
