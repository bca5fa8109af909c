/* Which profiles a proposal affects on a cluster, told without contacting it. */
#pragma once

#include "commands/diff/proposed/changes.h"
#include "judge/diff/intent.h"

/* The intents of one cluster, on one side of the proposal. */
struct sv_side {
	struct sv_scan *scan;
	struct sv_intents *intents;
};

/*
 * Sets `touched` in the intents of `after`, adds the holds and doubts of the changes that they use,
 * and marks those changes as used. `before.scan` is NULL unless --only-proposed.
 */
void sv_touch_mark(const struct sv_changes *changes, struct sv_side after, struct sv_side before);
/*
 * For a cluster that cannot be read: clears `touched` where both sides deploy the same, as after an
 * edit of a comment, or of a template's branch for other clusters. Says whether there was any.
 */
bool sv_touch_spare(struct sv_side after, struct sv_side before);

/* As keys, the sv_ref_key() of all that any profile reads for any cluster. */
json_t *sv_sources_in_use(struct sv_scan *scan);
/* A mistyped --source would pass every change, so it is a gap. */
void sv_touch_check_checkouts(const struct sv_changes *changes, struct sv_scan *scan,
			      struct sv_findings *findings);
