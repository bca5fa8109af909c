/* Drift's verdicts, and whether Sveltos will repair what they find. Pure. */
#pragma once

#include "controller/gate.h"
#include "controller/holds.h"
#include "controller/resource_summary.h"
#include "judge/compare/compare.h"
#include "live/pairing.h"
#include "report/mask.h"

/* What is known about one feature of one summary. */
struct sv_drift_case {
	const struct sv_options *options;
	const struct sv_install *install;
	int64_t now;
	const struct sv_part *part;
	json_t *summary_object;
	unsigned holds; /* sv_summary_holds() for this feature */
	/* Read only if sv_drift_needs_record(). NULL when there is none, or with `record_error`. */
	const json_t *record;
	const struct sv_error *record_error;
	/* NULL when there is none, or with `agent_reports_unread`. */
	const struct sv_resource_summary *agent_report;
	json_t *agent_details; /* from sv_resource_summary_details() */
	bool agent_reports_unread;
	/* These three are read only for a verdict that has a repair. */
	const char *obstacle; /* why Sveltos ignores all of the cluster's agent reports, or NULL */
	struct sv_gate gate;  /* of its deploys */
	bool agent_stopped;
	bool has_gate;             /* it has been read */
	json_t *undeployed_extras; /* from sv_drift_undeployed_extras() */
	json_t *groups;            /* from sv_drift_groups_by_name(), once an object has a repair */
};

struct sv_drift_verdict {
	enum sv_verdict verdict; /* with none there is nothing to say, unless there is a gap */
	char *message;
	bool also_pending; /* Modified, and a change to its source is not deployed yet */
	json_t *notes;
	json_t *wanted; /* what the comparison borrows from */
	struct sv_comparison comparison;
	struct sv_error gap; /* a verdict may come with one */
};

#define sv_auto_verdict sv_auto(sv_drift_verdict_clear) struct sv_drift_verdict

/* extras.c */
/* {pointer: true} for each extra label and annotation that none of several live objects has. */
json_t *sv_drift_undeployed_extras(const struct sv_part *part);
/* The same for an object of a chart that has yet to get any, as after an install; else NULL. */
json_t *sv_drift_unapplied_extras(const struct sv_part *part, const struct sv_pair *pair);

/* edits.c */
/* Leaves, of the comparison's drift, only what the change to the source cannot account for. */
void sv_drift_keep_edits(struct sv_drift_verdict *verdict, const struct sv_pair *pair,
			 int64_t deployed_at);

/* verdict.c */
bool sv_drift_is_dry_run(const struct sv_summary *summary);
void sv_drift_decide(struct sv_drift_verdict *verdict, enum sv_verdict decided,
		     const char *message);
/* The message says `what` is awaited, and what holds it back. */
void sv_drift_decide_pending(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			     const char *what);
/* Modified, with what is awaited as a note. */
void sv_drift_decide_both(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			  const char *what);
/* Gives the verdict a gap if its comparison with `live` cannot be whole. */
void sv_drift_check_evidence(struct sv_drift_verdict *verdict, const json_t *live);
void sv_drift_verdict_clear(struct sv_drift_verdict *verdict);
/* Modified, Missing or Reported: those that have a repair. */
bool sv_drift_is_repairable(enum sv_verdict verdict);

/* object.c */
bool sv_drift_needs_record(const struct sv_part *part);
struct sv_drift_verdict sv_drift_judge_object(const struct sv_drift_case *facts,
					      const struct sv_pair *pair);
/* By its metadata alone: whether the next deploy will write an object that is not Helm's. */
bool sv_drift_awaits_deploy(const struct sv_drift_case *facts, const struct sv_pair *pair);
/* Fails when that answer would be a guess. */
bool sv_drift_can_tell_deploy(const struct sv_drift_case *facts, const struct sv_pair *pair,
			      struct sv_error *err);

/* release.c */
bool sv_drift_records_release(const struct sv_drift_case *facts,
			      const struct sv_wanted_release *release);
/* A DryRun profile may preview a release that somebody else installed. */
bool sv_drift_is_only_previewed(const struct sv_drift_case *facts,
				const struct sv_wanted_release *release);
/* Has a verdict only when the release as a whole is not as its profile asks. */
struct sv_drift_verdict sv_drift_judge_release(const struct sv_drift_case *facts,
					       const struct sv_wanted_release *release);
/* For a feature whose flag is raised while no object of it is seen to have drifted. */
struct sv_drift_verdict sv_drift_judge_flag(const struct sv_drift_case *facts);

/* repair.c */
/* Why a change to the source is still waiting, as a clause, or NULL if nothing holds it back. */
const char *sv_drift_hold_peek(const struct sv_drift_case *facts);
json_t *sv_drift_groups_by_name(const struct sv_part *part); /* {KIND: {NAME: {GROUP: true}}} */
/* {automatic, reason, message, command}. `pair` is NULL for a release or a flag. */
json_t *sv_drift_repair(const struct sv_drift_case *facts, struct sv_ref ref,
			const struct sv_pair *pair, const struct sv_drift_verdict *verdict);

/* fields.c */
struct sv_drift_view {
	const json_t *live;
	const struct sv_mask *mask;
	bool all;                   /* --all */
	bool spares_excluded;       /* a deploy leaves excluded fields as they are */
	const char *scaling_advice; /* in place of that on driftExclusions, or NULL */
};

void sv_drift_describe(json_t *item, const struct sv_drift_verdict *verdict,
		       const struct sv_drift_view *view);

/* item.c */
/* Masked. `pair` is NULL for a release or a flag. */
struct sv_finding sv_drift_finding(const struct sv_drift_case *facts, struct sv_ref ref,
				   const struct sv_pair *pair,
				   const struct sv_drift_verdict *verdict,
				   const struct sv_mask *mask);
