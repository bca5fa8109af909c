/* The selected bindings of a Karmada control plane, with digests of all that they depend on. */
#pragma once

#include "fleet/management_cache.h"
#include "fleet/selection.h"
#include "kube/lists.h"

struct sv_policies;

/* A run of the plane's lists. */
struct sv_list_run {
	size_t first;
	size_t count;
};

struct sv_plane {
	bool installed; /* false: the server does not have Karmada's kinds */
	/* All that was read. Giving a list's `each` a newer object sets `changed` if it matters. */
	struct sv_lists lists;
	bool changed;

	struct sv_selection *selection;
	bool as_placed;  /* what is in the members now counts, and not what is yet to come */
	json_t *members; /* digests by name, each also saying whether it is "selected" */
	struct sv_policies *policies;
	json_t *bound_namespaces; /* the set of those that have a binding */
	json_t *named;            /* the policies that arguments name */
	json_t *claimed;          /* the keys of the bindings that those hold, in any shard */
	/* These go by sv_ref_key(). */
	json_t *bindings;  /* trimmed and packed */
	json_t *listed;    /* whether it is scaled to zero, for each binding, selected or not */
	json_t *works;     /* by the binding, then by cluster */
	json_t *templates; /* null until seen */
	json_t *whole;     /* packed templates; null until seen */
	json_t *wishes;    /* for the templates of the bindings */
	json_t *work_ids;  /* label values by label; NULL when all Works are to be listed */
	struct sv_secrets *secrets;
	struct sv_list_run member_lists;
	struct sv_list_run policy_lists;
	struct sv_list_run binding_lists;
	struct sv_list_run work_lists;
	struct sv_list_run search_lists; /* for templates that lack their binding */
	struct sv_list_run whole_lists;  /* for templates whose metadata did not suffice */
};

/* evidence/reading.c. What is unread is in the lists' errors. Fails when -l cannot be applied. */
struct sv_plane *sv_plane_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       bool show_secrets, struct sv_error *err);
/* The same `as_placed`: with the copies that a failover keeps, and no template that is unbound. */
struct sv_plane *sv_plane_load_placed(struct sv_management_cache *cache,
				      struct sv_selection *selection, struct sv_error *err);
void sv_plane_free(struct sv_plane *plane);
SV_DEFINE_CLEANUP(struct sv_plane, sv_plane_free)

/* The first failure among those lists, or NULL. */
const struct sv_error *sv_plane_error_peek(const struct sv_plane *plane, struct sv_list_run run);
/* Whether -c or -l was given. */
bool sv_plane_is_narrowed(const struct sv_plane *plane);
/* Of sv_binding_targets() and, `as_placed`, the members that keep a copy: the selected. */
json_t *sv_plane_targets(const struct sv_plane *plane, const json_t *binding);
/* Whether -n and KIND/NAME select the binding, by its own name or its template's. */
bool sv_plane_names(const struct sv_plane *plane, const json_t *binding);
