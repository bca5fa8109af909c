/* What goes with a deleted Namespace or CRD, and whose it is. Pure. */
#pragma once

#include "fleet/fleet.h"

/*
 * The metadata of `contents` as [{apiVersion, kind, namespace, name, owner}]. Helm's records stand
 * for their releases. An object that another there owns has no `owner`. Left out are what
 * Kubernetes puts into every namespace, and the objects whose sv_ref_key() is in `deleted`.
 * `cluster` is NULL for the management cluster.
 */
json_t *sv_belongings_find(const json_t *contents, const json_t *deleted,
			   const struct sv_cluster *cluster);
/* A phrase for each of the first few owners: "2 objects of ClusterProfile/web: A x, B y". */
json_t *sv_belongings_describe(const json_t *belongings, struct sv_ref container);
/* Names the first few of [{apiVersion, kind}], of which the kind or both may be unknown. */
char *sv_unlisted_describe(const json_t *unlisted);
