/* Finds ResourceSummaries where each mode of installation keeps them. */
#pragma once

#include "controller/resource_summary.h"
#include "fleet/cluster_client.h"

/* Once loaded it is only read, so threads can share one. */
struct sv_resource_summaries {
	struct sv_resource_summary *all; /* strays too */
	size_t count;
	struct sv_error error; /* set when they could not be listed; an unserved kind is no error */
	bool unserved;
	json_t *by_summary;
};

/*
 * Those in the management cluster: agentless ones and pull-mode mirrors. One list for the fleet,
 * and no request at all when no selected summary can have one there.
 */
struct sv_resource_summaries sv_resource_summaries_of_management(const struct sv_fleet *fleet,
								 struct sv_management_cache *cache);
/* Those that an agent keeps in a push-mode cluster. No request when the mode rules them out. */
struct sv_resource_summaries sv_resource_summaries_of_cluster(const struct sv_fleet *fleet,
							      const struct sv_cluster *cluster,
							      struct sv_cluster_client *client);
void sv_resource_summaries_clear(struct sv_resource_summaries *agent_reports);

/* The summary's report, never a stray; a flagged one if it has several. NULL when it has none. */
const struct sv_resource_summary *
sv_resource_summaries_find_peek(const struct sv_resource_summaries *agent_reports,
				const struct sv_summary *summary);

/*
 * Why the controller does not collect from this cluster's own agent, as a clause, or NULL.
 * `agent_reports` is from sv_resource_summaries_of_cluster(). Costs a GET, so ask only when there
 * is drift.
 */
char *sv_drift_agent_obstacle(const struct sv_resource_summaries *agent_reports,
			      const struct sv_fleet *fleet, const struct sv_cluster *cluster,
			      struct sv_cluster_client *client);
/* {cluster id: true} for each stopped agent in the management cluster. NULL unless agentless. */
json_t *sv_stopped_agents_in_management(const struct sv_fleet *fleet,
					struct sv_management_cache *cache);
/*
 * `stopped_in_management` is from the function above. False if the agent cannot be read, or is in
 * the cluster while `client` is NULL.
 */
bool sv_drift_agent_is_stopped(const json_t *stopped_in_management, const struct sv_fleet *fleet,
			       const struct sv_cluster *cluster, struct sv_cluster_client *client);
