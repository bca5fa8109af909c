/* Discovery for objects that come without a server. */
#pragma once

#include "doc/json.h"

/* The release of Kubernetes whose kinds these are. */
#define SV_BUILTIN_VERSION "v1.34.0"

/*
 * A discovery document of the objects' own kinds, their CRDs', Kubernetes' and Sveltos'. Only a
 * `management` cluster serves profiles and summaries without holding any.
 */
json_t *sv_builtin_discovery(const json_t *objects, bool management);
/* If `object` is a CRD, adds the kind that it defines. */
void sv_builtin_discovery_add(json_t *document, const json_t *object);
