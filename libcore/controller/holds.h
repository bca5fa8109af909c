/* Whether Sveltos will act on a cluster or a ClusterSummary, and if not, what holds it back. */
#pragma once

#include "fleet/fleet.h"

/* Each is set only on evidence. Several may hold at once; the lower bit is the deeper cause. */
enum sv_hold {
	SV_HOLD_CLUSTER_GONE = 1 << 0, /* deregistered, or being deleted */
	SV_HOLD_DELETING = 1 << 1,     /* the summary is being withdrawn, so it deploys no more */
	SV_HOLD_CLUSTER_PAUSED = 1 << 2,
	SV_HOLD_SUMMARY_PAUSED = 1 << 3,
	SV_HOLD_DRY_RUN = 1 << 4,
	SV_HOLD_NOT_READY = 1 << 5,
	SV_HOLD_UNSERVED = 1 << 6, /* no add-on controller has the cluster's shard key */
	SV_HOLD_STOPPED = 1 << 7,  /* one has, but it is scaled to zero or has no available pod */
	SV_HOLD_CAPI_VERSION = 1 << 8, /* it reads a version of Cluster API that is not served */
	SV_HOLD_DEPENDENCY = 1 << 9,
	SV_HOLD_FAILING = 1 << 10,
	SV_HOLD_ONE_TIME = 1 << 11, /* whether or not its one deploy is done */
	/* The profile's edits do not reach the summary, whose own spec is still deployed. */
	SV_HOLD_PROFILE_PAUSED = 1 << 12,

	SV_HOLD_PAUSED = SV_HOLD_CLUSTER_PAUSED | SV_HOLD_SUMMARY_PAUSED,
	SV_HOLD_NO_CONTROLLER = SV_HOLD_UNSERVED | SV_HOLD_STOPPED,
};

/* Whether the profile is marked as paused, and the cluster's controller heeds that. */
bool sv_profile_is_paused(const struct sv_profile *profile, const struct sv_cluster *cluster);
/* The holds on every summary of the cluster. */
unsigned sv_cluster_holds(const struct sv_fleet *fleet, const struct sv_cluster *cluster);
/*
 * Those, and the summary's own. `object` is sv_summary_object()'s. SV_HOLD_FAILING is about
 * `feature`, or with SV_FEATURE_COUNT about any.
 */
unsigned sv_summary_holds(const struct sv_fleet *fleet, const struct sv_summary *summary,
			  const json_t *object, enum sv_feature feature);
/* The lowest of these bits as a clause, such as "the cluster is paused"; NULL for none. */
const char *sv_holds_clause_peek(unsigned holds);

/* An entry of dependsOn, on one cluster. Its profile or summary may be missing. */
struct sv_dependency {
	const char *name;
	const struct sv_profile *profile;
	const struct sv_summary *summary;
	bool absent; /* it is proved that no such profile exists */
};

/* The first one not provisioned; `name` is NULL if there is none. Needs SV_EXTENT_NEIGHBOURS. */
struct sv_dependency sv_summary_unmet_dependency(const struct sv_fleet *fleet,
						 const struct sv_summary *summary);
