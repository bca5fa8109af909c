/* What the parts of `stale` share during one run. */
#pragma once

#include "base/map.h"
#include "fleet/match.h"
#include "inventory/inventory.h"
#include "inventory/records.h"
#include "run/run.h"

/* The flags that widen what is prunable; `stale` and `prune` both take them. */
extern const struct sv_option sv_stale_options[];

struct sv_search {
	struct sv_run *run;
	struct sv_renderer *renderer;
	struct sv_matcher *matcher;
	struct sv_records *records;
	struct sv_locals *locals;
	struct sv_census *census;
	struct sv_map by_stamp; /* the fleet's clusters */
	json_t *local_objects;  /* arrays of them, by the stamp of their cluster */
	bool one_cluster;       /* is selected */
};

/* Whether no -c or -l limits the run, and its shard owns `key`: for what belongs to no cluster. */
bool sv_search_covers(const struct sv_search *search, const char *key);
/*
 * Appends the item to `found` if the filters select it, after the refusals that hold for all
 * leftovers. Takes it over.
 */
void sv_search_offer(const struct sv_search *search, json_t *found, json_t *item);

/* Where stamped objects were found, and what is known about that place. */
struct sv_site {
	const struct sv_search *search;
	const struct sv_cluster *cluster; /* NULL for Local objects of clusters that are gone */
	struct sv_visit *visit;           /* NULL likewise */
	struct sv_api *api;
	const struct sv_inventory *inventory; /* the cluster's, unpaired */
	struct sv_report *report;
	bool local;
	bool is_management;
	bool has_own_sveltos;
	const char *other_master;
	json_t *twins;  /* by the stamp of another registration: whether it is this same cluster */
	json_t *claims; /* see claims.h */
	const json_t *local_claims; /* the whole fleet's, in the management cluster; shared */
	bool claims_widened;
	struct sv_error claims_error;
	json_t *found;
};

json_t *sv_site_place(const struct sv_site *site);
void sv_site_judge_objects(struct sv_site *site, const json_t *objects);
/* Classifiers and ResourceSummaries that Sveltos put into the cluster. */
void sv_site_judge_copies(struct sv_site *site);
/* Weighs what Namespaces and CRDs hold, and moves the items to the report. */
void sv_site_finish(struct sv_site *site);

/* A feature that cannot be rendered is a gap, and has no stale objects. */
void sv_site_report_unrendered(struct sv_report *report, const struct sv_part *part);

void sv_search_cluster(struct sv_job *job);
/* Before the clusters' jobs: fills `local_objects`. */
void sv_search_local_objects(struct sv_search *search);
/* After them: those that no job took. */
void sv_search_abandoned_local_objects(const struct sv_search *search);
void sv_search_records(const struct sv_search *search);
/* False when the server has no Karmada, or -p or -l selects among Sveltos alone. */
bool sv_search_works(const struct sv_search *search);
