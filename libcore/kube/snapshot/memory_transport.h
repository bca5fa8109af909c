/* The transport that answers from objects in memory. */
#pragma once

#include "doc/json.h"

/*
 * Keeps references to the objects. `reads` and `discovery` are as in a snapshot's index.
 * Without `reads`, the objects are all that the cluster holds.
 */
struct sv_endpoint *sv_memory_endpoint(const char *name, const json_t *objects, const json_t *reads,
				       const json_t *discovery);

/* Serves these objects, read-only, as if they were all that a cluster holds. */
struct sv_endpoint *sv_endpoint_from_objects(const json_t *objects);
