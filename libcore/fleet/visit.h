/* One thread's ways into one managed cluster. Each connection is made when first asked for. */
#pragma once

#include "fleet/credentials.h"
#include "fleet/routes.h"
#include "kube/snapshot.h"

/* What all visits share. */
struct sv_access {
	struct sv_store *store;
	struct sv_endpoint *management;
	const struct sv_routes *routes;
	struct sv_api_options options;
	struct sv_snapshot *snapshot; /* or NULL */
	bool allow_exec;
};

struct sv_visit;

struct sv_visit *sv_visit_begin(const struct sv_access *access, const struct sv_cluster *cluster);
void sv_visit_end(struct sv_visit *visit);
SV_DEFINE_CLEANUP(struct sv_visit, sv_visit_end)

/*
 * The cluster, confined to its watch-namespaces, with the credential that Sveltos uses for
 * `summary`: a tenant's, or the admin's when `summary` is NULL or has no tenant.
 */
struct sv_api *sv_visit_api_peek(struct sv_visit *visit, const struct sv_summary *summary,
				 struct sv_error *err);
/* The management cluster, as the caller: where Local objects live. */
struct sv_api *sv_visit_management_peek(struct sv_visit *visit);

/* How the admin's way in was found: "secret", "caller", "override", "snapshot" or "none". */
const char *sv_visit_route_peek(struct sv_visit *visit);
/* Its server's URL, or "". Sends nothing to the managed cluster. */
const char *sv_visit_server_peek(struct sv_visit *visit);

/* The UID of kube-system, which two registrations of one cluster share. */
const char *sv_visit_identity_peek(struct sv_visit *visit, struct sv_error *err);
/* Whether this is the management cluster itself. Fails when that cannot be told. */
bool sv_visit_is_management(struct sv_visit *visit, bool *same, struct sv_error *err);
