/* What the parts of `health` share. */
#pragma once

#include "judge/health/summary.h"
#include "judge/health/uptake.h"
#include "scan/jobs.h"

/* One ClusterSummary while its health is being gathered. */
struct sv_subject {
	struct sv_job *job;
	const struct sv_summary *summary;
	json_t *object;
	struct sv_health health;
	int64_t script_ms;
	struct sv_api *api; /* the way into its cluster; NULL when its live state is not read */
	struct sv_releases *releases; /* on `api` */
	const struct sv_desired
		*desired[SV_FEATURE_COUNT]; /* the pairing's; NULL where it has none */
};

/* What the jobs of one look share, as their context. */
struct sv_health_look {
	const json_t *unsettled; /* from sv_change_monitor_unsettled_peek(); NULL without --wait */
	const json_t *caught_up; /* from sv_controllers_caught_up() */
};

/* A part of the subject could not be read: a gap, and the verdict is Unknown at best. */
void sv_subject_unread(struct sv_subject *subject, const char *what, const struct sv_error *err);
/* The same, but the verdict rests on the other parts. False when that was noted already. */
bool sv_subject_unchecked(struct sv_subject *subject, const char *what, const struct sv_error *err);
/* The same without a gap, as for what only explains a verdict. */
bool sv_subject_list_unchecked(struct sv_subject *subject, const char *what,
			       const struct sv_error *err);

/* Whether no earlier subject has the same `api`. */
bool sv_subject_leads_batch(struct sv_subject *const *subjects, size_t index);

/* All but the quotes. */
struct sv_health_facts sv_health_facts_of(const struct sv_scan *scan);
/* Whether --for=applied was given. */
bool sv_health_awaits_applied(const struct sv_scan *scan);
/* The finding for a binding that has one target. */
struct sv_finding sv_health_of_one_target(const struct sv_health *health, struct sv_place place,
					  struct sv_ref binding, const char *all_well);
/* Gives a summary's finding that is not healthy a command, if none of its causes had one. */
void sv_health_ensure_command(const struct sv_scan *scan, const struct sv_summary *summary,
			      struct sv_finding *finding);
/* Under --for=applied a binding that is applied is no finding, healthy or not. Nor is an accepted
 * one. */
void sv_health_add(struct sv_job *job, struct sv_finding finding);

/* summaries.c: an item for each selected profile on each selected cluster. */
void sv_health_of_summaries(struct sv_scan *scan, struct sv_findings *findings);
/* inputs.c: fills in the facts' `inputs`. It reads nothing for a feature that is deployed. */
void sv_subject_read_inputs(struct sv_subject *subject, struct sv_feature_inputs *inputs);
/* The same for one feature in any state, with what it takes to judge an edit. */
void sv_subject_read_edit(const struct sv_subject *subject, enum sv_feature feature,
			  struct sv_feature_inputs *inputs);
/* Announces those reads for all features, so that several subjects' go in one batch. */
void sv_subject_expect_edits(const struct sv_subject *subject);
/* edits.c. `facts` must outlive the result. */
struct sv_edit_case sv_subject_edit(const struct sv_subject *subject,
				    const struct sv_health_facts *facts, enum sv_feature feature);
/* Nothing shows whether the feature's sources are deployed: a gap only under --wait. */
void sv_subject_doubt_sources(struct sv_subject *subject, enum sv_feature feature,
			      const struct sv_error *err);
/* What a wait can tell of edits from the management cluster alone. */
void sv_health_of_edits(struct sv_subject *subject);
/* sources.c. Each subject has an `api`. The pairing keeps their `releases` and `desired`. */
struct sv_pairing sv_health_of_sources(struct sv_job *job, struct sv_subject *const *subjects,
				       size_t count);
/* drift_report.c: `agent_reports` are the scan's or the job's. */
void sv_health_of_drift_report(struct sv_subject *subject,
			       const struct sv_resource_summaries *agent_reports);
/* The same file: notes an agent that is stopped. `subjects` are all of the job's cluster. */
void sv_health_of_drift_agent(struct sv_job *job, struct sv_subject *subjects, size_t count);
/* liveness.c: an item for each ClusterHealthCheck on each selected cluster. */
void sv_health_of_liveness_checks(struct sv_scan *scan, struct sv_findings *findings);
/* workloads.c and checks.c. Each subject has an `api`; those that share one are read together. */
void sv_health_of_workloads(struct sv_job *job, struct sv_subject *const *subjects, size_t count);
void sv_health_of_checks(struct sv_subject *const *subjects, size_t count);
