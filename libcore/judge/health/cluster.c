/* What a cluster's own state means for every status on it. */
#include "base/clock.h"
#include "base/text.h"
#include "judge/health/causes.h"
#include "judge/health/suggest.h"

#define HEARTBEAT_SECONDS 600
#define PROBE_SECONDS 60

static int64_t created_at(const struct sv_cluster *cluster)
{
	return sv_time_of(sv_text_at(cluster->object, "metadata", "creationTimestamp"));
}

static json_t *check_heartbeat(const struct sv_health_facts *facts,
			       const struct sv_cluster *cluster, struct sv_health *health)
{
	const json_t *status = sv_at(cluster->object, "status");
	int64_t reported = 0;
	json_t *cause = NULL;
	/* Sveltos itself never times out an agent that has not reported once. */
	if (!sv_time_parse(sv_text_at(status, "agentLastReportTime"), &reported))
		cause = sv_health_cause_peek(health, SV_UNKNOWN, "NoHeartbeat",
					     "the cluster's agent has never reported");
	else if (facts->now - reported > HEARTBEAT_SECONDS ||
		 sv_starts(sv_text_at(status, "failureMessage"), "AgentLastReportTime is older"))
		cause = sv_health_cause_peek(health, SV_UNKNOWN, "NoHeartbeat",
					     "the cluster's agent has sent no heartbeat");
	if (!cause)
		return NULL;
	sv_cause_since(cause, sv_time_or(reported, created_at(cluster)));
	sv_cause_advise(cause, "check sveltos-applier in the managed cluster");
	sv_suggest_kubectl(cause, "describe", sv_ref_of(cluster->object));
	return cause;
}

/* Each failed probe is counted in the status, so its last write is that of the last probe. */
static int64_t down_since(const struct sv_cluster *cluster)
{
	int64_t last = cluster->writes.status;
	int64_t failures = sv_integer_at(cluster->object, "status", "connectionFailures");
	failures = sv_earlier(sv_later(failures, 1), last / PROBE_SECONDS + 1);
	return sv_later(last - (failures - 1) * PROBE_SECONDS, created_at(cluster));
}

static void blame_absence(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
			  struct sv_health *health)
{
	json_t *cause =
		sv_health_cause_peek(health, SV_UNKNOWN, "ClusterMissing", "%s",
				     facts->fleet->clusters_unread.code == SV_OK
					     ? "the cluster is no longer registered"
					     : "the cluster's registration could not be read");
	/* Its going left no trace but that Sveltos has written nothing for it since. */
	int64_t last_word = 0;
	for (size_t i = 0; i < cluster->summary_count; i++) {
		const struct sv_writes *writes = &cluster->summaries[i]->writes;
		last_word = sv_later(last_word, sv_later(writes->edit, writes->status));
	}
	sv_cause_since(cause, last_word);
	sv_cause_suggest(cause, "kubectl sveltos clusters");
}

void sv_cluster_judge(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
		      struct sv_health *health)
{
	const json_t *status = sv_at(cluster->object, "status");
	const char *failure = sv_text_at(status, "failureMessage");
	if (!cluster->object) {
		blame_absence(facts, cluster, health);
		return;
	}
	if (cluster->pull && check_heartbeat(facts, cluster, health))
		return;
	if (cluster->down) {
		json_t *cause = sv_health_cause_peek(health, SV_UNKNOWN, "ClusterDown",
						     "Sveltos records the cluster as down%s%s",
						     *failure ? ": " : "", failure);
		sv_cause_since(cause, down_since(cluster));
		sv_suggest_for_cluster(cause, "clusters", cluster);
	} else if (!cluster->ready) {
		json_t *cause = sv_health_cause_peek(health, SV_UNKNOWN, "ClusterNotReady",
						     "the cluster is not ready%s%s",
						     *failure ? ": " : "", failure);
		/* Readiness is never taken back. */
		sv_cause_since(cause, created_at(cluster));
		sv_suggest_kubectl(cause, "describe", sv_ref_of(cluster->object));
	} else if (sv_integer_at(status, "connectionFailures") > 0) {
		sv_health_note(health, "Sveltos' latest probe of the cluster failed");
	}
}
