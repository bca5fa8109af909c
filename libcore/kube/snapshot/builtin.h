/* Discovery for objects that come without a server. */
#pragma once

#include "doc/json.h"

/* A discovery document of the objects' own kinds, their CRDs', Kubernetes' and Sveltos'. */
json_t *sv_builtin_discovery(const json_t *objects);
/* The same for a managed cluster, which serves profiles and summaries only if it holds some. */
json_t *sv_builtin_managed_discovery(const json_t *objects);
