/* The parts that add causes to the verdict on a ClusterSummary. */
#pragma once

#include "controller/helm_release.h"
#include "judge/health/verdict.h"

/* cluster.c */
/* Adds an Unknown cause when the cluster's recorded state makes every status on it doubtful. */
void sv_cluster_judge(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
		      struct sv_health *health);

/* deletion.c */
/* Adds a Deleting cause if the summary, its profile or its cluster is on the way out. */
bool sv_deletion_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
		       const json_t *object, struct sv_health *health);

/* dependency.c */
/* For a summary under SV_HOLD_DEPENDENCY: adds a Blocked cause that names the root of the chain. */
void sv_dependency_blame(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 const json_t *object, struct sv_health *health);
/* The summary at that root; NULL if there is none, as in a cycle. */
const struct sv_summary *sv_dependency_root_peek(const struct sv_fleet *fleet,
						 const struct sv_summary *summary);
/* The profiles on the summary's cluster that depend on it, for a sentence; "" when none does. */
char *sv_dependency_dependents(const struct sv_summary *summary);

/* deploys.c */
void sv_summary_judge_deploys(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      const json_t *object, struct sv_health *health);
void sv_cause_suggest_reconcile(json_t *cause, const struct sv_summary *summary);
/* For an object or release that is gone. */
void sv_cause_suggest_restoring(json_t *cause, const struct sv_summary *summary, struct sv_ref ref);

/* release.c */
struct sv_release_case {
	const struct sv_summary *summary;
	const json_t *object;
	struct sv_ref ref;
	const struct sv_release *stored; /* NULL when Helm has no such release */
	const char *failure;             /* its description, fit to be shown */
	const char *other_version;       /* of the summary, if Sveltos would upgrade it to that */
};

void sv_release_judge(const struct sv_health_facts *facts, const struct sv_release_case *release,
		      struct sv_health *health);
