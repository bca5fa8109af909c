/* An item of a ReconcileReport, and what it keeps of the findings of `drift`. Pure. */
#pragma once

#include "report/finding.h"

void sv_repair_refuse(struct sv_finding *repair, const char *reason, const char *format, ...)
	SV_PRINTF(3);
/* Settles a repair whose write failed. */
void sv_repair_fail(struct sv_finding *repair, const struct sv_error *err);

/* Whether it is drift that nobody has accepted. */
bool sv_finding_needs_repair(const struct sv_finding *finding);
/* What a repair keeps of a finding: {object, deploymentType, verdict, message, fields}. */
json_t *sv_finding_brief(const struct sv_finding *finding);
/* How many of these "fields" deploying again leaves as they are. */
size_t sv_fields_count_added(const json_t *fields);
/* "NAMESPACE/NAME" of the Helm release that a finding is about or comes from; or NULL. */
char *sv_finding_release(const struct sv_finding *finding);

/* Why a ClusterSummary, read anew, is not the one that was judged, as a clause; or NULL. */
const char *sv_summary_change_peek(const struct sv_summary *summary, const json_t *fresh);

/*
 * Settles a repair that was carried out. `remaining` is what a new comparison found for it, and
 * `unseen` the message of that comparison's gap, or NULL.
 */
void sv_repair_conclude(struct sv_finding *repair, struct sv_finding_list remaining,
			const char *unseen);
