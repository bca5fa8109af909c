/*
 * Whether Sveltos has taken up the latest edit of a feature's spec and sources, where no stamp on a
 * live object can tell. The hash of the inputs decides; without it, the order of writes.
 */
#pragma once

#include "judge/health/verdict.h"

enum sv_uptake {
	SV_TAKEN_UP, /* or the edit deploys nothing */
	SV_UPTAKE_DUE,
	SV_UPTAKE_LIKELY_DUE, /* unless what changed is of a kind that wakes no controller */
	SV_UPTAKE_UNTOLD,
};

/* `object` is sv_summary_object()'s. These need the feature's `inputs` in `facts`, with `hash`. */
struct sv_edit_case {
	const struct sv_health_facts *facts;
	const struct sv_summary *summary;
	const json_t *object;
	enum sv_feature feature;
	bool gated; /* under --wait, which would rather wait than doubt */
};

enum sv_uptake sv_uptake_of(const struct sv_edit_case *edit);
/*
 * For a feature that is deployed: adds a cause while the edit is awaited. Fails once that is no
 * longer worth it though nothing has told; the error is fit to be a gap.
 */
bool sv_uptake_judge(const struct sv_edit_case *edit, struct sv_health *health,
		     struct sv_error *err);
/* For a feature that fails: the same for an edit, which may be the fix, that is untried. */
bool sv_retry_judge(const struct sv_edit_case *edit, struct sv_health *health,
		    struct sv_error *err);

/* When the controller is last known to have looked at the summary; 0 when never. */
int64_t sv_summary_looked_at(const struct sv_summary *summary, const json_t *object);
/* Whether the feature's hash may cover what a template reads of the cluster. */
bool sv_feature_hashes_cluster(const struct sv_summary *summary, enum sv_feature feature,
			       const struct sv_feature_inputs *inputs);
/* {SHARD: the time of the latest spec that its controller has answered}, for `caught_up_at`. */
json_t *sv_controllers_caught_up(const struct sv_fleet *fleet);
