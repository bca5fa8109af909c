/* The kubeconfigs that Sveltos keeps in Secrets of the management cluster. */
#pragma once

#include "fleet/fleet.h"

/* "NAMESPACE/NAME" of the service account that the summary deploys as, or NULL for the admin. */
char *sv_summary_tenant(const struct sv_summary *summary);

/* The Secret in the cluster's namespace that holds the admin's. NULL if Sveltos needs none. */
char *sv_cluster_kubeconfig_name(const struct sv_cluster *cluster);

/* The endpoint that Sveltos uses for `tenant`, or for the admin when that is NULL. */
struct sv_endpoint *sv_credentials_load(struct sv_management_cache *cache,
					const struct sv_cluster *cluster, const char *tenant,
					bool allow_exec, struct sv_secrets *secrets,
					struct sv_error *err);
