/* The transport that answers from objects in memory. */
#pragma once

#include "kube/endpoint.h"

/*
 * Keeps references to the objects. `reads` and `discovery` are as in a snapshot's index.
 * Without them, the objects are all that the cluster holds.
 */
struct sv_endpoint *sv_store_endpoint(const char *name, const json_t *objects, const json_t *reads,
				      const json_t *discovery);
