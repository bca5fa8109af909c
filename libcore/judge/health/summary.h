/* The verdict on a ClusterSummary. */
#pragma once

#include "judge/health/causes.h"

/*
 * Whether Sveltos will not work on the summary as things stand: it is being deleted, paused, in
 * DryRun, in a shard with no controller, or waits for a dependency. The cause is then the root,
 * and stands. `object` is sv_summary_object()'s.
 */
bool sv_summary_judge_hold(const struct sv_health_facts *facts, const struct sv_summary *summary,
			   const json_t *object, struct sv_health *health);
/* As far as the management cluster can tell: holds, the cluster, deploys, an outdated spec. */
void sv_summary_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
		      const json_t *object, struct sv_health *health);
/* For a cluster that matches a profile and has no summary; see sv_summary_propose(). */
void sv_summary_judge_absent(const struct sv_health_facts *facts, const struct sv_summary *proposed,
			     struct sv_health *health);
