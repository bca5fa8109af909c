/* What a ClusterSummary's status says about each feature. `object` is sv_summary_object()'s. */
#pragma once

#include "fleet/fleet.h"

enum sv_feature_state {
	SV_FEATURE_UNUSED,
	SV_FEATURE_DROPPED, /* its last deploy worked, and the spec has no entries for it now */
	SV_FEATURE_PROVISIONED,
	SV_FEATURE_PENDING,  /* not begun, queued or running, and no failure is on record */
	SV_FEATURE_RETRYING, /* it failed, and Sveltos will try again */
	SV_FEATURE_GAVE_UP,  /* it failed, and waits for a change */
};

/* By status, failure count and message together: Provisioning may be the retry of a failure. */
enum sv_feature_state sv_feature_state(const struct sv_summary *summary, const json_t *object,
				       enum sv_feature feature);
/* Whether its last deploy worked, and none is under way. */
bool sv_feature_is_deployed(const struct sv_summary *summary, const json_t *object,
			    enum sv_feature feature);
/* When Sveltos last applied it, in Unix seconds; 0 when never. */
int64_t sv_feature_applied_at(const json_t *object, enum sv_feature feature);
/*
 * The summary's nextReconcileTime, or 0. Until then the controller hears only of a change to its
 * spec. It sets that after a failure and, for a profile with a remoteURL, after each poll.
 */
int64_t sv_summary_deaf_until(const json_t *object);
/* The same as text, if it is further from `now` than a retry would be; or NULL. */
char *sv_summary_next_poll(const json_t *object, int64_t now);
/* Sveltos' own test of a dependency: every entry is Provisioned, and every section has one. */
bool sv_summary_is_provisioned(const struct sv_summary *summary, const json_t *object);

#define sv_release_entries_peek(object) sv_at(object, "status", "helmReleaseSummaries")

/* These three also take helmCharts, driftedHelmCharts and a ClusterConfiguration's charts. */
struct sv_ref sv_release_entry_ref(const json_t *entry);
char *sv_release_entry_id(const json_t *entry); /* "NAMESPACE/NAME" */
json_t *sv_release_entry_peek(const json_t *entries, struct sv_ref release);
/* False when the entry says that another summary manages the release. */
bool sv_release_entry_is_managed(const json_t *entry);
/* Whether it records a failure or a conflict. */
bool sv_release_entry_fails(const json_t *entry);
bool sv_summary_manages(const json_t *object, struct sv_ref release);
/* NULL when none of the cluster's summaries does. */
const struct sv_summary *sv_release_manager_peek(const struct sv_cluster *cluster,
						 struct sv_ref release);
