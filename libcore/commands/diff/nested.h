/* What changed profiles deploy to the management cluster may be profiles and sources in turn. */
#pragma once

#include <pthread.h>

#include "commands/diff/proposed/edits.h"
#include "judge/diff/plan.h"
#include "scan/jobs.h"

/* Jobs share it. */
struct sv_nested {
	pthread_mutex_t lock;
	json_t *found; /* {name, cluster, origin, body or "removed"} by action and sv_ref_key() */
	json_t *taken; /* those of them that have become edits */
};

struct sv_nested sv_nested_new(void);
void sv_nested_clear(struct sv_nested *nested);

/* Notes the proposal's steps in `plan` that change the management cluster. */
void sv_nested_collect(struct sv_nested *nested, const struct sv_changes *changes,
		       const struct sv_plan *plan, const struct sv_plan *baseline,
		       struct sv_job *job);
/* What has been found and not laid yet. NULL if Sveltos would act on none of it. */
json_t *sv_nested_news(const struct sv_nested *nested, struct sv_scan *scan);
/* Lays that over the scan, whose fleet is then out of date. */
bool sv_nested_lay(struct sv_nested *nested, const json_t *news, struct sv_changes *changes,
		   struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
