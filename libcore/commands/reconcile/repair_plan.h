/* One reconcile: its repairs, cluster by cluster, from the plan to the proof. */
#pragma once

#include "judge/health/summary.h"
#include "judge/reconcile/direct.h"
#include "scan/run.h"

struct sv_repair {
	const struct sv_summary *summary;
	enum sv_feature feature;
	json_t *item;
	struct sv_restoration restoration; /* under --direct */
	int64_t baseline;                  /* once requested; see sv_result_since() */
};

/* One thread at a time works on a cluster. A summary's repairs are next to each other. */
struct sv_worklist {
	const struct sv_cluster *cluster;
	struct sv_repair *repairs;
	size_t count;
};

struct sv_repair_plan {
	struct sv_run *run;
	bool direct;
	bool waits;
	bool by_object;
	long timeout_ms;
	long max_concurrent;

	struct sv_renderer *renderer;
	struct sv_summary_judge judge;
	json_t *findings; /* the DriftReport's items, by sv_entries_index() */
	struct sv_worklist *worklists;
	size_t count;
};

/* Each repair of each cluster, in order. `break` leaves only the cluster. */
#define sv_each_repair(repair, plan)                                                               \
	for (size_t repair##_list = 0; repair##_list < (plan)->count; repair##_list++)             \
	sv_each_repair_in(repair, &(plan)->worklists[repair##_list])
#define sv_each_repair_in(repair, worklist)                                                        \
	for (struct sv_repair *repair = (worklist)->repairs;                                       \
	     repair && repair < (worklist)->repairs + (worklist)->count; repair++)

/* plan.c: fills the worklists. */
void sv_repair_plan_plan(struct sv_repair_plan *plan);
/* redeploys.c: asks for one cluster's open repairs, and waits for them. */
void sv_redeploys_send(const struct sv_repair_plan *plan, const struct sv_worklist *worklist);
/* restorations.c */
void sv_restorations_plan(const struct sv_repair_plan *plan, struct sv_worklist *worklist,
			  struct sv_locals *locals);
void sv_restorations_send(const struct sv_repair_plan *plan, const struct sv_worklist *worklist);

/* rollout.c: sends all open repairs, a few clusters at a time. */
void sv_repair_plan_roll_out(const struct sv_repair_plan *plan);
/* Settles a repair whose write failed. */
void sv_repair_fail(struct sv_repair *repair, const struct sv_error *err);

/* looks.c */
/* Adds to each open redeploy what it will change. Under --yes, refuses it if that is unknown. */
void sv_repair_plan_predict(const struct sv_repair_plan *plan);
/* Runs `drift` again on what was carried out. */
void sv_repair_plan_compare(const struct sv_repair_plan *plan);
