/* The verdict on a ClusterSummary, as far as the management cluster can tell. */
#pragma once

#include <stdint.h>

#include "doc/masking/secrets.h"
#include "fleet/fleet.h"
#include "judge/health/verdict.h"

/* Naming the root of a dependency or what holds a deletion needs SV_EXTENT_NEIGHBOURS. */
struct sv_summary_judge {
	const struct sv_fleet *fleet;
	int64_t now;
	/*
	 * Gives sv_summary_secrets(), when a message of the summary is to be quoted. Without it,
	 * whatever could quote them is withheld.
	 */
	struct sv_secrets *(*secrets_of)(void *context, const struct sv_summary *summary,
					 bool *complete);
	void *context;
	bool show_secrets;
};

/* A `secrets_of` whose context is a renderer. */
struct sv_secrets *sv_secrets_from_renderer(void *renderer, const struct sv_summary *summary,
					    bool *complete);

/*
 * Whether Sveltos will not work on the summary as things stand: it is being deleted, paused, in
 * DryRun, in a shard with no controller, or waits for a dependency. The cause is then the root,
 * and stands. `object` is sv_summary_object()'s.
 */
bool sv_summary_judge_hold(const struct sv_summary_judge *judge, const struct sv_summary *summary,
			   const json_t *object, struct sv_health *health);
/* The causes that the status of its features and releases gives. */
void sv_summary_judge_deploys(const struct sv_summary_judge *judge,
			      const struct sv_summary *summary, const json_t *object,
			      struct sv_health *health);
/* Those two, the state of the cluster, and whether the spec is up to date. */
void sv_summary_judge(const struct sv_summary_judge *judge, const struct sv_summary *summary,
		      const json_t *object, struct sv_health *health);
/* For a cluster that matches a profile and has no summary; see sv_summary_propose(). */
void sv_summary_judge_absent(const struct sv_summary_judge *judge,
			     const struct sv_summary *proposed, struct sv_health *health);

/* Adds an Unknown cause when the cluster's recorded state makes every status on it doubtful. */
void sv_cluster_judge(const struct sv_summary_judge *judge, const struct sv_cluster *cluster,
		      struct sv_health *health);

/* A failure message of this summary, fit to be reported. */
char *sv_summary_quote(const struct sv_summary_judge *judge, const struct sv_summary *summary,
		       const char *message);
/* What a cluster or a script says of `object`, which the summary deployed; `object` may be NULL. */
char *sv_summary_scrub(const struct sv_summary_judge *judge, const struct sv_summary *summary,
		       const json_t *object, const char *message);
void sv_cause_suggest_reconcile(json_t *cause, const struct sv_summary *summary);
/* For an object or release that is gone. */
void sv_cause_suggest_restoring(json_t *cause, const struct sv_summary *summary, struct sv_ref ref);
