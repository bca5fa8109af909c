/* What a ClusterSummary's status says about each feature. `object` is sv_summary_object()'s. */
#pragma once

#include "fleet/fleet.h"

enum sv_feature_state {
	SV_FEATURE_UNUSED,
	SV_FEATURE_PROVISIONED,
	SV_FEATURE_PENDING,  /* not begun, queued or running, and no failure is on record */
	SV_FEATURE_RETRYING, /* it failed, and Sveltos will try again */
	SV_FEATURE_GAVE_UP,  /* it failed, and waits for a change */
};

/* By status, failure count and message together: Provisioning may be the retry of a failure. */
enum sv_feature_state sv_feature_state(const struct sv_summary *summary, const json_t *object,
				       enum sv_feature feature);
/* Sveltos' own test of a dependency: every entry is Provisioned, and every section has one. */
bool sv_summary_is_provisioned(const struct sv_summary *summary, const json_t *object);
/* Whether an entry of helmReleaseSummaries records a failure or a conflict. */
bool sv_release_entry_fails(const json_t *entry);
