/* Whether the add-on controller acts on a ResourceSummary, the drift agent's report. */
#pragma once

#include <stdint.h>

#include "fleet/fleet.h"

/* The controller polls every ten seconds, so it has passed over a flag of this age. */
#define SV_IGNORED_FLAG_SECONDS 60

enum sv_routing {
	SV_ROUTING_PROCESSED,
	/*
	 * A pull-mode cluster's report, mirrored into the management cluster without cluster
	 * labels. An agentless controller reads it only if it has the fix for pull mode.
	 */
	SV_ROUTING_UNLABELLED,
	SV_ROUTING_IGNORED, /* its summary's report, but the controller will not act on it */
	SV_ROUTING_STRAY,   /* belongs to no summary: not drift, and not ours to change */
};

struct sv_resource_summary {
	char *namespace;
	char *name;
	const struct sv_summary *summary; /* as its annotations say; may be NULL in a stray */
	bool in_management;
	enum sv_routing routing;
	const char *why; /* why it is not processed, as a clause, or NULL */
	bool flagged[SV_FEATURE_COUNT];
	int64_t flagged_at; /* 0 when unknown */
	int64_t written_at; /* it is written as drift is taken up, and as a deploy begins */
	char *details;      /* see sv_resource_summary_details() */
};

/* `found_in` is the managed cluster that holds the object, or NULL for the management cluster. */
void sv_resource_summary_read(struct sv_resource_summary *agent_report,
			      const json_t *resource_summary, const struct sv_fleet *fleet,
			      const struct sv_cluster *found_in);
void sv_resource_summary_clear(struct sv_resource_summary *agent_report);

struct sv_ref sv_resource_summary_ref(const struct sv_resource_summary *agent_report);
bool sv_resource_summary_is_flagged(const struct sv_resource_summary *agent_report);
/* Why nothing will come of its flags, as a clause, or NULL when the controller should act. */
const char *sv_resource_summary_ignored_peek(const struct sv_resource_summary *agent_report,
					     int64_t now);

/* {FEATURE: {sv_ref_key(): true}, driftedHelmCharts, driftedResources}; absent when empty. */
json_t *sv_resource_summary_details(const struct sv_resource_summary *agent_report);
/* Whether the agent was told to watch this object. A pull-mode mirror lists nothing. */
bool sv_resource_summary_lists(const json_t *details, enum sv_feature feature, struct sv_ref ref);

/* The member of a ResourceSummary's status that flags this feature. */
const char *sv_resource_summary_flag_peek(enum sv_feature feature);
/* Why the controller reads no report of this cluster, as a clause, or NULL. */
const char *sv_routing_obstacle_peek(const struct sv_fleet *fleet,
				     const struct sv_cluster *cluster);
