/* The member clusters of a Karmada control plane. Once loaded they never change. */
#pragma once

#include "fleet/fleet.h"

#define SV_MEMBER_TYPE "Karmada"
#define SV_MEMBER_API "cluster.karmada.io/v1alpha1"

/*
 * Of each member's struct sv_cluster these are set: `type`; `name` and `id`, which are equal;
 * `object`; `ready` and its opposite, `down`; `deleting`; `pull`; and `selected`.
 */
struct sv_members {
	struct sv_cluster **all; /* sorted by name */
	size_t count;
	struct sv_map by_name;
};

/* Fails when the Clusters cannot be listed; with SV_NOT_SERVED if the server has no such kind. */
bool sv_members_load(struct sv_members *members, struct sv_management_cache *cache,
		     struct sv_selection *selection, struct sv_error *err);
void sv_members_clear(struct sv_members *members);
/* NULL when absent. */
const struct sv_cluster *sv_members_find_peek(const struct sv_members *members, const char *name);

bool sv_cluster_is_member(const struct sv_cluster *cluster);
/* The member through the control plane's cluster proxy, which acts with the caller's rights. */
struct sv_endpoint *sv_member_proxy(const struct sv_endpoint *control_plane,
				    const struct sv_cluster *member, struct sv_error *err);
