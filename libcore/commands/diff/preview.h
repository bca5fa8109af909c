/* One `diff` under way. */
#pragma once

#include "commands/diff/errors/audit.h"
#include "commands/diff/nested.h"
#include "commands/diff/proposed/changes.h"
#include "commands/diff/proposed/unproposed.h"
#include "commands/diff/review/change_count.h"
#include "commands/diff/review/review.h"
#include "judge/diff/plan.h"
#include "live/deployed.h"
#include "scan/jobs.h"

/* Shared by all jobs. */
struct sv_preview {
	struct sv_changes changes;
	struct sv_scan *baseline;         /* the fleet without the proposal, for --only-proposed */
	struct sv_nested *nested;         /* NULL when nothing is proposed */
	struct sv_unproposed *unproposed; /* owns the baseline, and has one for any proposal */
	struct sv_deployed *deployed_locals;
	struct sv_review *review;
	json_t *reports;               /* ClusterReports by sv_reported_key(), or NULL */
	atomic_bool management_denies; /* the management cluster refuses dry runs */
	struct sv_change_count shown;
	struct sv_change_count elsewhere; /* left out by -n or KIND/NAME */
};

static inline bool sv_preview_proposes(const struct sv_preview *preview)
{
	return preview->nested != NULL;
}

static inline struct sv_audit sv_preview_audit(const struct sv_preview *preview,
					       const struct sv_scan *scan,
					       struct sv_findings *findings)
{
	return (struct sv_audit){&preview->changes, preview->unproposed, scan, findings,
				 sv_preview_proposes(preview) ? preview->nested->found : NULL};
}

/* One job's: what its plan and its baseline share. */
struct sv_diff_job {
	struct sv_job *job;
	struct sv_preview *preview;
	struct sv_deployed *deployed;
	const struct sv_api **deniers; /* the connections that may not make dry runs */
	size_t denier_count;
	json_t *schemas; /* what foresight.c has read, or NULL */
};

/* A plan, with all that its steps point into. */
struct sv_cluster_plan {
	struct sv_plan plan;
	struct sv_scan *scan;          /* the job's, or the baseline */
	struct sv_pairing pairings[2]; /* of the selected profiles, and of the others */
	struct sv_departure *departures;
	size_t departure_count;
};

/* A cluster's plan, and under --only-proposed its baseline. */
struct sv_plans {
	struct sv_diff_job diff;
	struct sv_cluster_plan after;
	struct sv_cluster_plan before;
};

/* Finds the intents, and which of them the proposal touches. Contacts no cluster. */
struct sv_plans sv_plans_begin(struct sv_job *job, struct sv_preview *preview);
/* Completes both plans, and notes what they deploy to the management cluster. */
void sv_plans_make(struct sv_plans *plans);
/* NULL unless --only-proposed. */
const struct sv_plan *sv_plans_baseline_peek(const struct sv_plans *plans);
void sv_plans_clear(struct sv_plans *plans);

/* Adds to preview->nested what profiles and clusters outside the selection would deploy there. */
bool sv_feeders_follow(const struct sv_preview *preview, struct sv_scan *scan,
		       struct sv_findings *findings, struct sv_error *err);

/* Gives a plan that has its intents the steps of the selected profiles. */
void sv_cluster_plan_read(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff);
/* Then this completes it: it reads the others if they have a say, judges and dry-runs. */
void sv_cluster_plan_judge(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff);
void sv_cluster_plan_clear(struct sv_cluster_plan *cluster_plan);

/* Adds the steps for what the selected profiles deployed and no longer want. */
void sv_removals_add(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff);
void sv_removals_clear(struct sv_cluster_plan *cluster_plan);

/* Makes a server-side dry run of each step that needs one. */
void sv_dry_run(struct sv_plan *plan, struct sv_diff_job *diff);

/* Runs the preDeployChecks and preDeleteChecks that changes wait for, and notes what they hold
 * back. */
void sv_gates_check(struct sv_plan *plan, struct sv_diff_job *diff);

/*
 * Reports what the profiles mean to do, and what does not render. The Error of a release takes the
 * verdict of its step away, so this comes before the steps are published or reviewed.
 */
void sv_publish_intents(struct sv_plan *plan, struct sv_diff_job *diff);
/* `baseline` is NULL unless --only-proposed. */
void sv_publish_steps(const struct sv_cluster_plan *cluster_plan, const struct sv_plan *baseline,
		      struct sv_diff_job *diff);

/* Sets preview->reports. */
bool sv_reports_read(struct sv_preview *preview, struct sv_scan *scan, struct sv_error *err);
/* Reports what Sveltos wrote for a summary. False when it wrote nothing. */
bool sv_reports_publish(const struct sv_preview *preview, struct sv_job *job,
			const struct sv_summary *summary);
/* `diff --reported`. */
bool sv_reports_run(struct sv_preview *preview, struct sv_scan *scan, struct sv_findings *findings,
		    struct sv_error *err);
