/*
 * Since when Sveltos has had something to do for a summary, and whether it is getting on with it.
 * No status says so: lastAppliedTime is that of the deploy before, and the status as a whole is
 * written again at each look. So the evidence is the latest write that could have caused the work.
 */
#pragma once

#include "judge/health/verdict.h"

/*
 * The latest of `asked_at` and of the times at which Sveltos became able to act: the summary got
 * its spec, its cluster changed or came back, the controller started, a dependency was provisioned.
 * 0 when `asked_at` is, as those alone do not show when the work came up.
 */
int64_t sv_progress_since(const struct sv_health_facts *facts, const struct sv_summary *summary,
			  int64_t asked_at);
/* When the profile's rollout last got further; 0 unless maxUpdate makes clusters wait. */
int64_t sv_rollout_advanced_at(const struct sv_profile *profile);

/* The options.timeout of an entry of helmCharts; 0 when it sets none. */
int64_t sv_release_timeout_seconds(const json_t *entry);

/*
 * sv_is_stuck(), unless something else explains the wait: a pause, a cluster that is down, a
 * controller that is stopped, or the next poll of a remoteURL.
 */
bool sv_summary_is_stuck(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 int64_t since);
/*
 * Adds the cause for work that came up at `asked_at` (0: unknown), with `since` and a command. It
 * is Progressing, or Unhealthy once stuck.
 */
json_t *sv_summary_await_peek(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      int64_t asked_at, struct sv_health *health, const char *reason,
			      const char *format, ...) SV_PRINTF(6);

/* When a feature that is pending, with no failure on record, came up; 0 when nothing shows it. */
int64_t sv_feature_asked_at(const struct sv_health_facts *facts, const struct sv_summary *summary,
			    const json_t *object, enum sv_feature feature);
/* Why such a feature is not called stuck though it may be, as a clause, or NULL. */
const char *sv_feature_untraced_peek(const struct sv_health_facts *facts,
				     const struct sv_summary *summary, const json_t *object,
				     enum sv_feature feature);
/* When the present run of a feature's failures began. Where that is unknown, it errs on the late
 * side. */
int64_t sv_feature_failing_since(const struct sv_health_facts *facts,
				 const struct sv_summary *summary, const json_t *object,
				 enum sv_feature feature);
/* Whether its last attempt had the present spec and sources, and not ones mended since. */
bool sv_feature_failure_is_current(const struct sv_health_facts *facts,
				   const struct sv_summary *summary, const json_t *object,
				   enum sv_feature feature);
