/* The selected bindings of a Karmada control plane, with digests of all that they depend on. */
#pragma once

#include "fleet/management_cache.h"
#include "fleet/selection.h"
#include "kube/lists.h"

/* What one binding is judged on. Where an error is set, a NULL or absent value proves nothing. */
struct sv_binding_evidence {
	const json_t *binding;
	const json_t *targets;  /* the names of the selected ones */
	const json_t *members;  /* by name: {ready: the Cluster's Ready condition} */
	const json_t *template; /* its digest */
	const json_t *works;    /* digests by cluster */
	const struct sv_error *members_unread;
	const struct sv_error *template_unread;
	const struct sv_error *works_unread;
	struct sv_secrets *secrets; /* of the templates that are Secrets; NULL masks nothing */
};

struct sv_plane {
	bool installed; /* false: the server does not have Karmada's kinds */
	/* All that was read. Giving a list's `each` a newer object sets `changed` if it matters. */
	struct sv_lists lists;
	bool changed;

	struct sv_selection *selection;
	json_t *bindings; /* trimmed, as text, by sv_ref_key() */
	json_t *members;
	json_t *works;     /* by the binding's key, then by cluster */
	json_t *templates; /* by sv_ref_key(); null until seen */
	json_t *kinds;     /* where the templates are, by "API_VERSION/KIND" */
	json_t *work_ids;  /* label values by label; NULL when all Works are to be listed */
	struct sv_secrets *secrets;
	size_t members_list;
	size_t works_list;
	size_t works_list_count;
};

/* What could not be read is in the lists' errors. Fails when -l cannot be applied. */
struct sv_plane *sv_plane_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       bool show_secrets, struct sv_error *err);
void sv_plane_free(struct sv_plane *plane);

/* The evidence is valid during the call. */
void sv_plane_each(const struct sv_plane *plane,
		   void (*visit)(void *context, const struct sv_binding_evidence *evidence),
		   void *context);
