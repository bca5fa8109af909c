/* What is gathered over the whole fleet for the reviewer of a change, besides its items. */
#pragma once

#include "commands/diff/proposed/changes.h"
#include "judge/diff/plan.h"
#include "scan/jobs.h"

struct sv_review {
	const struct sv_changes *changes;
	struct sv_scan *scan;
	struct sv_scan *baseline; /* or NULL */

	/* Jobs share these, under the lock. */
	pthread_mutex_t lock;
	json_t *reached;       /* reach.c: {cluster key: its place} */
	json_t *rollouts;      /* rollouts.c: {profile id: {cluster key: its spec changes}} */
	json_t *previewed;     /* unready.c: as keys, what ready clusters show of which profile */
	json_t *unknown_kinds; /* known_kinds.c: as keys, the words that no kind has answered to yet
				*/
	json_t *losses;        /* protect.c: {kind: {object: {cluster id: true}}} */
	json_t *stopped_agents; /* hand_edits.c: NULL until it is read */

	/* contents.c holds this one while it lists, which must not stall the other jobs. */
	pthread_mutex_t contents_lock;
	json_t *local_contents; /* of the management cluster, by sv_ref_key() */
};

/* One cluster's share. */
struct sv_cluster_review {
	struct sv_review *review;
	struct sv_job *job;
	const struct sv_plan *plan;
	const struct sv_plan *baseline; /* or NULL */
};

struct sv_review *sv_review_new(const struct sv_changes *changes, struct sv_scan *scan,
				struct sv_scan *baseline);
void sv_review_free(struct sv_review *review);

/* A management object with the proposal, and without it. NULL when absent or unread. */
const json_t *sv_review_proposed_peek(const struct sv_review *review, struct sv_ref ref);
const json_t *sv_review_earlier_peek(const struct sv_review *review, struct sv_ref ref);
/* Without it, the change under review is all that a deploy would do. */
bool sv_review_has_proposal(const struct sv_review *review);

/* Whether the change has a say in what the profile does on the cluster. */
bool sv_review_covers_intent(const struct sv_cluster_review *cluster,
			     const struct sv_intent *intent);
/* Whether the step is a part of the change, even if -n or KIND/NAME hides it. */
bool sv_review_covers_step(const struct sv_cluster_review *cluster, const struct sv_step *step);
