/* Discovery for objects that come without a server. */
#pragma once

#include "doc/json.h"

/*
 * A discovery document of the objects' own kinds, their CRDs', Kubernetes' and Sveltos'. Only a
 * `management` cluster serves profiles and summaries without holding any.
 */
json_t *sv_builtin_discovery(const json_t *objects, bool management);
