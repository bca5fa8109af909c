/* The index of the management cluster. Once loaded it never changes, so threads share it. */
#pragma once

#include "base/map.h"
#include "doc/managed_fields.h"
#include "fleet/install.h"
#include "fleet/names.h"
#include "fleet/selection.h"
#include "fleet/spec.h"

struct sv_summary;

struct sv_cluster {
	const char *type; /* "Sveltos" or "Capi"; fleet/members.h has "Karmada" */
	char *namespace;
	char *name;
	char *id; /* "NAMESPACE/NAME"; both types can share one */
	/* Less managedFields and last-applied. NULL when only its summaries are left. */
	json_t *object;
	struct sv_writes writes;
	json_t *namespaces; /* watch-namespaces, sorted; NULL when unrestricted */
	const char *shard;
	const struct sv_install *install; /* the fleet's */
	bool ready;                       /* was reachable once; see `down` */
	bool down;                        /* as Sveltos last recorded */
	bool paused;
	bool deleting;
	bool pull;
	bool has_namesake; /* the other type has a cluster with this id */
	bool selected;     /* by -c, -l and --shard */
	bool involved;     /* selected, and a selected profile matches it or has a summary on it */
	struct sv_summary **summaries; /* sorted by profile */
	size_t summary_count;
	const struct sv_profile **matched_by; /* by the profiles' status.matchingClusters */
	size_t matched_count;
};

struct sv_profile {
	const char *kind; /* "ClusterProfile" or "Profile" */
	char *namespace;  /* "" for a ClusterProfile */
	char *name;
	char *id; /* "ClusterProfile/NAME" or "Profile/NAMESPACE/NAME" */
	/* Less managedFields, last-applied and status' cluster lists. NULL when gone. */
	json_t *object;
	const json_t *spec; /* as sv_spec_of_profile(); NULL when gone */
	struct sv_writes writes;
	int64_t advanced_at; /* when one of its summaries last got a spec, or was provisioned */
	bool gone;           /* a complete list lacks it, and only summaries name it */
	bool paused;
	bool deleting;
	bool selected; /* by -p */
};

/* A ClusterSummary: one profile on one cluster. */
struct sv_summary {
	const struct sv_cluster *cluster;
	const struct sv_profile *profile; /* never NULL, but its `object` may be */
	char *name;                       /* its namespace is the cluster's */
	/* What is deployed, which may lag the profile's spec. Equal specs share one pointer. */
	const json_t *spec;
	char *record; /* the rest, as text, which is a tenth of the size of a tree */
	struct sv_writes writes;
	bool paused; /* by itself or through its cluster */
	bool deleting;
	bool selected; /* its cluster and its profile are */
};

/* How much beyond the selection a command needs as evidence. */
enum sv_extent {
	SV_EXTENT_INSTALL, /* no clusters and no profiles either */
	SV_EXTENT_NO_SUMMARIES,
	SV_EXTENT_SELECTED,   /* at least the selected summaries */
	SV_EXTENT_NEIGHBOURS, /* at least every summary of each involved cluster */
	SV_EXTENT_CLUSTERS,   /* every cluster, and every summary of each selected one */
	SV_EXTENT_EVERYTHING,
};

struct sv_fleet_index {
	struct sv_selection *selection; /* while loading */
	const struct sv_install *install;
	bool keep_unselected;
	struct sv_map clusters;  /* by "TYPE/NAMESPACE/NAME" */
	struct sv_map profiles;  /* by id */
	struct sv_map summaries; /* by "NAMESPACE/NAME" */
	json_t *specs;           /* by digest */
};

struct sv_fleet {
	bool installed; /* false: the server does not have Sveltos' kinds */
	struct sv_install install;
	struct sv_cluster **clusters; /* sorted by id, then type */
	size_t cluster_count;
	struct sv_profile **profiles; /* at least all that could match a selected cluster; by id */
	size_t profile_count;
	/* Set when a kind was Forbidden: a NULL `object` then proves nothing. Each is a gap. */
	struct sv_error clusters_unread;
	struct sv_error profiles_unread;
	bool lacks_neighbours; /* only the summaries of the selected profiles were read */
	struct sv_fleet_index *index;
};

struct sv_fleet *sv_fleet_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       enum sv_extent extent, struct sv_error *err);
void sv_fleet_free(struct sv_fleet *fleet);
SV_DEFINE_CLEANUP(struct sv_fleet, sv_fleet_free)

/* Fails when Sveltos is absent, -c, -l or -p matched nothing, or -c is ambiguous. */
bool sv_fleet_check_selection(const struct sv_fleet *fleet, const struct sv_selection *selection,
			      struct sv_error *err);

/* `type` in either case. NULL when absent. */
const struct sv_cluster *sv_fleet_cluster_peek(const struct sv_fleet *fleet, const char *type,
					       const char *namespace, const char *name);
/* From an entry of clusterRefs, matchingClusters and the like. */
const struct sv_cluster *sv_fleet_cluster_by_ref_peek(const struct sv_fleet *fleet,
						      const json_t *reference);
/* `namespace` is ignored for a ClusterProfile. */
const struct sv_profile *sv_fleet_profile_peek(const struct sv_fleet *fleet, const char *kind,
					       const char *namespace, const char *name);
const struct sv_profile *sv_fleet_profile_by_id_peek(const struct sv_fleet *fleet, const char *id);
const struct sv_summary *sv_fleet_summary_peek(const struct sv_fleet *fleet, const char *namespace,
					       const char *name);
const struct sv_summary *sv_cluster_summary_peek(const struct sv_cluster *cluster,
						 const struct sv_profile *profile);

/* False for a CAPI cluster that lacks the controller's --capi-onboard-annotation. */
bool sv_cluster_is_onboarded(const struct sv_fleet *fleet, const struct sv_cluster *cluster);
/* "TYPE-NAMESPACE-NAME", as the projectsveltos.io/clustersummary stamp has it. */
char *sv_cluster_stamp(const struct sv_cluster *cluster);

/* The summary's metadata (less managedFields) and status, as a tree of the caller's own. */
json_t *sv_summary_object(const struct sv_summary *summary);
struct sv_ref sv_summary_ref(const struct sv_summary *summary);
/* As Sveltos reads it: from the profile, and from the summary's copy only if that is gone. */
json_int_t sv_summary_tier(const struct sv_summary *summary);
/* The summary that Sveltos would write for the profile as it stands, with any present status. */
struct sv_summary *sv_summary_propose(const struct sv_profile *profile,
				      const struct sv_cluster *cluster);
void sv_summary_free(struct sv_summary *summary);
SV_DEFINE_CLEANUP(struct sv_summary, sv_summary_free)
