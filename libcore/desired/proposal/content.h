/* What an object says, however it was written and whoever applied it. */
#pragma once

#include "doc/json.h"

/* Its labels, annotations and body, with a profile's defaults and without what is empty. */
json_t *sv_object_content(const json_t *object);
/* The spec that the API server would store for a ClusterProfile with this one. */
json_t *sv_spec_defaulted(const json_t *spec);
