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
/* When the profile's rollout last got further; 0 unless maxUpdate makes clusters wait their turn.
 */
int64_t sv_rollout_advanced_at(const struct sv_profile *profile);

/*
 * Adds the cause for work that came up at `asked_at` (0: unknown), with `since` and a command. It
 * is Progressing, or Unhealthy once stuck. It is not stuck while something else explains the wait,
 * such as a cluster that is down or a controller that is stopped.
 */
json_t *sv_summary_await_peek(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      int64_t asked_at, struct sv_health *health, const char *reason,
			      const char *format, ...) SV_PRINTF(6);
