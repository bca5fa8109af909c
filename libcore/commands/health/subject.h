/* One ClusterSummary while its health is being gathered. */
#pragma once

#include "commands/health/round.h"
#include "desired/pass/wanted.h"
#include "judge/health/summary.h"
#include "live/lookup.h"
#include "live/records.h"
#include "live/resource_summaries.h"

/* What all clusters' jobs share. */
struct sv_survey {
	const struct sv_round *round;
	struct sv_summary_judge judge;
	struct sv_renderer *renderer;
	struct sv_matcher *matcher;
	struct sv_records *records;
	struct sv_locals *locals;
	struct sv_resource_summaries agent_reports; /* those in the management cluster */
};

struct sv_subject {
	struct sv_job *job; /* its context is the survey */
	const struct sv_summary *summary;
	json_t *object;
	struct sv_health health;
	int64_t script_ms;
	struct sv_api *api; /* the way into its cluster; NULL when its live state is not read */
};

/* A part of the subject could not be read: a gap, and the verdict is Unknown at best. */
void sv_subject_unread(struct sv_subject *subject, const char *what, const struct sv_error *err);
/* A part is beyond us: a gap, and the verdict rests on the other parts. */
void sv_subject_unchecked(struct sv_subject *subject, const char *what, const struct sv_error *err);

/* Whether no earlier subject has the same way in. */
bool sv_subject_leads_batch(struct sv_subject *const *subjects, size_t index);

/* A judge that quotes no failure message. */
struct sv_summary_judge sv_health_judge_of(const struct sv_run *run);
/* The item for a binding with one target. Takes over `place`. */
json_t *sv_health_item(json_t *place, struct sv_ref binding, const struct sv_health *health,
		       const char *all_well);
