/* An item of a ReconcileReport, and the nested reports that it is made from. Pure. */
#pragma once

#include "fleet/fleet.h"

/* An item is open until it gets an "action", and the "outcome" that explains that. */
bool sv_repair_is_open(const json_t *item);
bool sv_repair_is(const json_t *item, const char *action);
void sv_repair_settle(json_t *item, const char *action, const char *format, ...) SV_PRINTF(3);
void sv_repair_refuse(json_t *item, const char *reason, const char *format, ...) SV_PRINTF(3);

/* Groups a report's items, or its gaps, for sv_entries_peek(). */
json_t *sv_entries_index(const json_t *entries);
/* Those of one feature, or NULL. */
const json_t *sv_entries_peek(const json_t *index, const struct sv_summary *summary,
			      enum sv_feature feature);
/* Appends the gaps that hide some of the feature: its own, its summary's and its cluster's. */
void sv_gaps_add_over(json_t *gaps, const json_t *index, const struct sv_summary *summary,
		      enum sv_feature feature);

/* Whether a DriftReport's item is drift that nobody has accepted. */
bool sv_finding_needs_repair(const json_t *finding);
/* What a repair keeps of one: {object, deploymentType, verdict, message, fields}. */
json_t *sv_finding_brief(const json_t *finding);
/* How many of its fields deploying again leaves as they are. */
size_t sv_finding_count_added(const json_t *finding);
/* "NAMESPACE/NAME" of the Helm release that an item is, or comes from; or NULL. */
char *sv_finding_release(const json_t *finding);
/* Text that is equal for those items of one feature that are about one object. */
char *sv_finding_key(const json_t *finding);

/* Why a ClusterSummary, read anew, is not the one that was judged, as a clause; or NULL. */
const char *sv_summary_change_peek(const struct sv_summary *summary, const json_t *fresh);

/*
 * Settles a repair that was carried out. `remaining` holds the findings that a new comparison gave
 * for it, and `gap` is what that comparison could not see, or NULL.
 */
void sv_repair_conclude(json_t *item, const json_t *remaining, const json_t *gap);
