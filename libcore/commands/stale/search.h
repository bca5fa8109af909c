/* What the parts of `stale` share during one run. */
#pragma once

#include "controller/gate.h"
#include "controller/stamps.h"
#include "judge/stale/leftover.h"
#include "scan/jobs.h"

struct sv_dispatched;
struct sv_fleet_wanted;

struct sv_search {
	struct sv_scan *scan;
	struct sv_findings *findings; /* of what belongs to no job */
	struct sv_fleet_wanted *wanted;
	struct sv_map by_stamp;                 /* the fleet's clusters */
	json_t *local_objects;                  /* arrays of them, by the stamp of their cluster */
	bool one_cluster;                       /* exactly one is selected */
	const struct sv_dispatched *dispatched; /* while Karmada's members are searched */
};

/* Where stamped objects were found, and what is known about that place. */
struct sv_site {
	const struct sv_search *search;
	const struct sv_cluster *cluster; /* NULL for Local objects of clusters that are gone */
	struct sv_job *job;               /* NULL likewise */
	struct sv_api *api;
	const struct sv_pairing *pairing; /* the cluster's renders, with no live objects */
	struct sv_findings *findings;
	bool local;
	bool is_management;
	bool has_own_sveltos;
	const char *other_master; /* see sv_site_other_master_peek() */
	bool has_strange_agent;
	bool masters_sought;
	json_t *twins;  /* by the stamp of another registration: whether it is this same cluster */
	json_t *claims; /* see claims.h */
	const json_t *local_claims;  /* the whole fleet's, in the management cluster; shared */
	struct sv_map registrations; /* of this cluster, whose wishes are among the claims */
	struct sv_map gates;         /* see sv_site_gate_peek() */
	const char *server;          /* these two are set when the claims are widened */
	const char *identity;
	struct sv_error claims_error;
	struct sv_error record_error;
	struct sv_leftover **found;
	size_t found_count;
};

/* site.c */
void sv_site_clear(struct sv_site *site);
/* The stamped objects of a managed cluster, or NULL. `namespaces` is NULL for all. */
json_t *sv_site_sweep(const struct sv_site *site, const json_t *namespaces, bool namespaced_only,
		      struct sv_findings *findings);
/* The checks that must pass before Sveltos removes a leftover of this feature. */
const struct sv_gate *sv_site_gate_peek(struct sv_site *site, const struct sv_summary *summary,
					enum sv_feature feature);
/* Keeps the leftover if -p selects it. Takes it over. */
void sv_site_offer(struct sv_site *site, struct sv_leftover *leftover);
/* A feature that cannot be rendered is a gap, and has no stale objects. */
void sv_site_report_unrendered(struct sv_findings *findings, const struct sv_part *part);
/* Whether the user vouches for what is selected, by giving KIND/NAME and one cluster. */
bool sv_search_names_objects(const struct sv_search *search);
/* For what belongs to no cluster: whether no -c or -l limits the run, and its shard owns `key`. */
bool sv_search_covers(const struct sv_search *search, const char *key);
/* Whether an --accept entry keeps the object in the cluster that this registration stands for. */
bool sv_search_is_kept_for(const struct sv_search *search, const struct sv_cluster *cluster,
			   struct sv_ref ref);

/* masters.c */
enum sv_stamped_for {
	SV_STAMPED_FOR_SITE,
	SV_STAMPED_FOR_NEIGHBOUR, /* another registration of it, or its own Sveltos, sees to it */
	SV_STAMPED_FOR_STRANGER,
};

enum sv_stamped_for sv_site_stamped_for(struct sv_site *site, const struct sv_stamps *stamps);
/* A sign that another management cluster may own a leftover here, as a clause; or NULL. */
const char *sv_site_other_master_peek(struct sv_site *site, bool names_its_cluster);

/* objects.c, releases.c and records.c: each offers the leftovers of its sort. */
void sv_site_judge_objects(struct sv_site *site, const json_t *objects);
void sv_site_judge_releases(struct sv_site *site, const json_t *namespaces);
/* Classifiers and ResourceSummaries that Sveltos put into the cluster. */
void sv_site_judge_copies(struct sv_site *site);
/* Sveltos' records in the management cluster. */
void sv_search_records(const struct sv_search *search);

/* finish.c: gathers the last proofs, and reports each leftover with whether it is prunable. */
void sv_site_finish(struct sv_site *site);

/* cluster.c */
void sv_search_cluster(struct sv_job *job);
/* Before the clusters' jobs: fills `local_objects`. */
void sv_search_local_objects(struct sv_search *search);
/* After those jobs: searches the Local objects of clusters that are no longer registered. */
void sv_search_abandoned_local_objects(struct sv_search *search);
