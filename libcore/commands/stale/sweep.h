/* Lists the metadata of every kind that a server has. */
#pragma once

#include "fleet/fleet.h"
#include "kube/lists.h"
#include "report/findings.h"

struct sv_sweep {
	struct sv_api *api;
	const json_t *namespaces; /* NULL: cluster-wide */
	bool namespaced_only;
	const char *label_selector;
	/*
	 * With a credential that is meant to be narrow: the kinds that it must be able to list.
	 * Others that it cannot are out of scope. With NULL, it must list them all.
	 */
	const json_t *expected;
	const char *advice;        /* for a Forbidden gap */
	const char *definition;    /* if set, only the kind of the CRD with this name is listed */
	const json_t *whole_kinds; /* as sv_kinds_include() takes them: the selector spares these */
	/* If set, only the objects for which it is true are kept, as they arrive. */
	bool (*keep)(void *context, const json_t *object);
	void *context;
	/* If set, it gains {apiVersion, kind, reason} for each failure, as far as those are known.
	 */
	json_t *unlisted;
};

/* What was found, or NULL when no list succeeded. Failures are reported at `place`. */
json_t *sv_sweep_run(const struct sv_sweep *sweep, struct sv_findings *findings,
		     struct sv_place place);

/* Adds the kinds in a summary's deployedGVKs to `expected`. */
void sv_sweep_expect(json_t *expected, const struct sv_summary *summary);
