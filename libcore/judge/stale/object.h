/* The verdict on an object that carries Sveltos' label and that its owner does not render. */
#pragma once

#include "controller/gate.h"
#include "controller/stamps.h"
#include "judge/stale/leftover.h"
#include "live/pairing.h"

struct sv_suspect {
	const json_t *object;
	struct sv_stamps stamps;
	const struct sv_cluster *cluster; /* NULL for a Local object of a cluster that is gone */
	bool local;
	bool in_management; /* its cluster is the management cluster itself */
	bool foreign;       /* it is stamped for some other registration */
	bool named;         /* as KIND/NAME, with one cluster selected */
	bool allow_empty;

	const struct sv_profile *profile; /* its owner, if that exists */
	const struct sv_summary *summary; /* its owner's on this cluster, or NULL */
	/* If `foreign`: a summary that takes it for its own all the same, or NULL. */
	const struct sv_summary *namesake;
	const struct sv_part *part; /* its feature, paired; NULL when that has no entries */
	const struct sv_gate *gate; /* of the deploy or withdrawal that would remove it, or NULL */
	unsigned holds;             /* on either summary; see sv_stale_holds() */
	bool profile_matches;       /* or may: a summary is then on its way */
	bool maybe_pulled; /* by an applier, which stamps no cluster, under another registration */
	bool source_exists;
	/* Rendered from --source, and Sveltos' own record does not confirm that it is dropped. */
	bool rests_on_checkout;
	/* A whole deploy has gone without it, so an absent Job with a TTL had its turn. */
	bool outlived_jobs;

	bool sibling_unrendered; /* its profile's summary of another cluster may want it */
	bool record_unread;
	const char *claimant; /* another profile that wants it */
	/* A registration that wants it, and that could not be told from this cluster. */
	const struct sv_cluster *maybe_twin;
	const char *recorder;     /* a profile that exists, and whose record lists it */
	const char *other_master; /* a sign that another management cluster deploys here */
};

/* Whether its profile exists and has a ClusterSummary on its cluster. */
bool sv_suspect_has_owner(const struct sv_suspect *suspect);
/* Whether a feature that failed to render may want it, so that it cannot be called stale. */
bool sv_suspect_may_be_wanted(const struct sv_suspect *suspect, const struct sv_pairing *pairing);
/* As sv_summary_holds(), with a DryRun or OneTime that has yet to reach the summary. */
unsigned sv_stale_holds(const struct sv_fleet *fleet, const struct sv_summary *summary,
			enum sv_feature feature);
/* The verdict alone; sv_prove_object() gives the proofs. */
struct sv_leftover *sv_judge_suspect(const struct sv_suspect *suspect);
