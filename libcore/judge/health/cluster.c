/* What a cluster's own state means for every status on it. */
#include "base/clock.h"
#include "base/text.h"
#include "judge/health/causes.h"

#define HEARTBEAT_SECONDS 600

static bool check_heartbeat(const struct sv_health_facts *facts, const json_t *status,
			    struct sv_health *health)
{
	int64_t reported = 0;
	json_t *cause = NULL;
	/* Sveltos itself never times out an agent that has not reported once. */
	if (!sv_time_parse(sv_text_at(status, "agentLastReportTime"), &reported))
		cause = sv_health_cause_peek(health, SV_UNKNOWN, "NoHeartbeat",
					     "the cluster's agent has never reported");
	else if (facts->now - reported > HEARTBEAT_SECONDS ||
		 sv_starts(sv_text_at(status, "failureMessage"), "AgentLastReportTime is older"))
		cause = sv_health_cause_peek(health, SV_UNKNOWN, "NoHeartbeat",
					     "the cluster's agent has sent no heartbeat since %s",
					     sv_text_at(status, "agentLastReportTime"));
	if (cause)
		sv_cause_advise(cause, "check sveltos-applier in the managed cluster");
	return cause != NULL;
}

void sv_cluster_judge(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
		      struct sv_health *health)
{
	const json_t *status = sv_at(cluster->object, "status");
	const char *failure = sv_text_at(status, "failureMessage");
	if (!cluster->object) {
		sv_health_cause_peek(health, SV_UNKNOWN, "ClusterMissing", "%s",
				     facts->fleet->clusters_unread.code == SV_OK
					     ? "the cluster is no longer registered"
					     : "the cluster's registration could not be read");
		return;
	}
	if (cluster->pull && check_heartbeat(facts, status, health))
		return;
	if (cluster->down)
		sv_health_cause_peek(health, SV_UNKNOWN, "ClusterDown",
				     "Sveltos records the cluster as down%s%s",
				     *failure ? ": " : "", failure);
	else if (!cluster->ready)
		sv_health_cause_peek(health, SV_UNKNOWN, "ClusterNotReady",
				     "the cluster is not ready%s%s", *failure ? ": " : "", failure);
	else if (sv_integer_at(status, "connectionFailures") > 0)
		sv_health_note(health, "Sveltos' latest probe of the cluster failed");
}
