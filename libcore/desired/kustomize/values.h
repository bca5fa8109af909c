#pragma once

#include "desired/pass/pass.h"

/* The `values` and `valuesFrom` of an entry of kustomizationRefs, rendered, as one flat map. */
const json_t *sv_kustomize_values_peek(struct sv_pass *pass, const json_t *entry,
				       struct sv_error *err);
