/* One reconcile: its repairs, cluster by cluster, from the plan to the proof. */
#pragma once

#include "judge/reconcile/direct.h"
#include "scan/find.h"
#include "scan/jobs.h"

struct sv_repair {
	const struct sv_summary *summary;
	enum sv_feature feature;
	struct sv_finding change;
	struct sv_restoration restoration; /* under --direct */
	json_t *upgrades;                  /* from sv_redeploy_weigh_charts(), or NULL */
	int64_t deadline;                  /* once requested; monotonic */
	int64_t baseline;                  /* once requested; see sv_result_since() */
};

/* One thread at a time works on a cluster. A summary's repairs are next to each other. */
struct sv_worklist {
	const struct sv_cluster *cluster;
	struct sv_repair *repairs;
	size_t count;
};

struct sv_repair_plan {
	struct sv_scan *scan;
	struct sv_findings *findings; /* the report's */
	struct sv_look drift;         /* with the clean objects too, if objects were named */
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

/* What a look found in one feature. */
#define sv_look_at_peek(look, summary, feature)                                                    \
	sv_finding_list_at_peek((look)->list, sv_place_feature(summary, feature), SV_TO_FEATURE)

/* plan.c: fills the worklists. */
void sv_repair_plan_fill(struct sv_repair_plan *plan);
/* The redeploy of one feature, or NULL. */
const struct sv_repair *sv_worklist_repair_peek(const struct sv_worklist *worklist,
						const struct sv_summary *summary,
						enum sv_feature feature);
/* redeploys.c: asks for one cluster's open repairs, and waits for them. */
void sv_redeploys_send(struct sv_job *job, const struct sv_worklist *worklist);
/* restorations.c */
void sv_restorations_plan(struct sv_job *job, const struct sv_look *drift,
			  struct sv_worklist *worklist);
void sv_restorations_send(struct sv_job *job, const struct sv_worklist *worklist);

/* rollout.c: sends all open repairs, a few clusters at a time. */
void sv_repair_plan_roll_out(const struct sv_repair_plan *plan);

/* looks.c */
/* Adds to each open redeploy what it will change. Under --yes, refuses it if that is unknown. */
void sv_repair_plan_predict(const struct sv_repair_plan *plan);
/* Runs `drift` again on what was carried out. */
void sv_repair_plan_compare(const struct sv_repair_plan *plan);
