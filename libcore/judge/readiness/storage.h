/* PersistentVolumeClaims. */
#pragma once

#include "judge/readiness/state.h"

/* `classes` is all of the cluster's StorageClasses, or NULL if they are not known. */
void sv_readiness_weigh_classes(struct sv_readiness *state, const json_t *claim,
				const json_t *classes);
