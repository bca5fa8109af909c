/* Whether a kind is namespaced, where no server can say. */
#pragma once

#include "doc/json.h"

enum sv_scope {
	SV_SCOPE_UNKNOWN,
	SV_SCOPE_NAMESPACED,
	SV_SCOPE_CLUSTER,
};

/* If `object` is a CRD, notes its kind's scope in `defined`, a JSON object. */
void sv_scope_learn(json_t *defined, const json_t *object);
/* From those notes, or from the kinds that Kubernetes and Sveltos bring. */
enum sv_scope sv_scope_infer(const json_t *defined, const json_t *object);
