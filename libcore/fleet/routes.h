/* The caller's own kubeconfigs and contexts for managed clusters, from flags and --config. */
#pragma once

#include "fleet/config.h"
#include "fleet/fleet.h"

struct sv_routes;

/* From --cluster-kubeconfig, --cluster-context and the config file. */
struct sv_routes *sv_routes_load(const struct sv_options *options, const struct sv_config *config,
				 struct sv_error *err);
void sv_routes_free(struct sv_routes *routes);
SV_DEFINE_CLEANUP(struct sv_routes, sv_routes_free)

/*
 * Flags for sv_endpoint_load(); the command line comes before the file. NULL when the caller gave
 * none for this cluster or, with `err` set, an ambiguous one.
 */
const json_t *sv_routes_find_peek(const struct sv_routes *routes, const struct sv_cluster *cluster,
				  struct sv_error *err);
