/* Strategic merge patches, as Kustomize applies them. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/*
 * A patched copy of `object`, or JSON null when the patch deletes it. The object keeps its own
 * apiVersion, kind, name and namespace.
 */
json_t *sv_strategic_merge(const json_t *object, const json_t *patch, struct sv_error *err);
