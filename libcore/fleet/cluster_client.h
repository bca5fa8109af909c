/* One thread's connections to one managed cluster. Each is made when first asked for. */
#pragma once

#include "fleet/credentials.h"
#include "fleet/routes.h"
#include "kube/snapshot/snapshot.h"

/* What all cluster clients share. */
struct sv_access {
	struct sv_management_cache *cache;
	struct sv_endpoint *management;
	struct sv_routes *routes;
	struct sv_api_options options;
	struct sv_snapshot *snapshot; /* or NULL */
	bool allow_exec;
};

struct sv_cluster_client;

/* With no `cluster` it offers only the management cluster. */
struct sv_cluster_client *sv_cluster_client_new(const struct sv_access *access,
						const struct sv_cluster *cluster);
void sv_cluster_client_free(struct sv_cluster_client *client);
SV_DEFINE_CLEANUP(struct sv_cluster_client, sv_cluster_client_free)

/*
 * The cluster, confined to its watch-namespaces, with the credential that Sveltos uses for
 * `summary`: a tenant's, or the admin's when `summary` is NULL or has no tenant.
 */
struct sv_api *sv_client_api_peek(struct sv_cluster_client *client,
				  const struct sv_summary *summary, struct sv_error *err);
/* Unless there is a way in, the cluster reads as empty from now on. Call it before any other. */
bool sv_client_assume_empty(struct sv_cluster_client *client);
bool sv_client_is_assumed_empty(const struct sv_cluster_client *client);
/* The management cluster, as the caller: where Local objects live. */
struct sv_api *sv_client_management_peek(struct sv_cluster_client *client);

/* The admin's way in: "secret", "caller", "proxy", "override", "snapshot" or "none". */
const char *sv_client_route_peek(struct sv_cluster_client *client);
/* Its server's URL, or "". Sends nothing to the managed cluster. */
const char *sv_client_server_peek(struct sv_cluster_client *client);

/* The UID of kube-system, which two registrations of one cluster share. */
const char *sv_client_identity_peek(struct sv_cluster_client *client, struct sv_error *err);
/* Whether this is the management cluster itself. Fails when that cannot be told. */
bool sv_client_is_management(struct sv_cluster_client *client, bool *same, struct sv_error *err);
