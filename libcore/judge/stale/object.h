/* The verdict on an object that carries Sveltos' label and that its owner does not render. */
#pragma once

#include "inventory/inventory.h"
#include "inventory/stamps.h"

struct sv_suspect {
	const json_t *object;
	struct sv_stamps stamps;
	const struct sv_cluster *cluster; /* NULL for a Local object of a cluster that is gone */
	bool local;

	const struct sv_profile *profile; /* its owner, if that exists */
	const struct sv_summary *summary; /* its owner's on this cluster, or NULL */
	const struct sv_part *part;       /* its feature, paired; NULL when that has no entries */
	bool profile_matches;             /* or may: a summary is then on its way */
	bool maybe_pulled; /* by an applier, which stamps no cluster, under another registration */
	bool source_exists;
	/* Rendered from --source, and Sveltos' own record does not confirm that it is dropped. */
	bool rests_on_checkout;

	const char *claimant;     /* another profile that wants it */
	bool sibling_unrendered;  /* its profile's summary of another cluster may want it */
	bool foreign;             /* it is stamped for some other registration */
	const char *other_master; /* a sign that another management cluster deploys here */
	bool named;               /* as KIND/NAME, with one cluster selected */
	bool allow_empty;
};

json_t *sv_judge_suspect(const struct sv_suspect *suspect);
