/* The masks for one cluster's steps. */
#pragma once

#include "commands/diff/preview.h"
#include "report/mask.h"

struct sv_step_masks {
	const struct sv_scan *scan;
	struct sv_diff_job *diff;
	struct sv_secrets *names; /* for sv_mask_names() */
	struct sv_map deployed; /* renders of the specs that are deployed, made when first needed */
	struct sv_map noted;    /* the releases without an item that have had their notes */
};

/* `baseline` is the same step without the proposal, or NULL. The mask borrows from `masks`. */
struct sv_mask sv_step_mask(struct sv_step_masks *masks, const struct sv_step *step,
			    const struct sv_step *baseline);
void sv_step_masks_clear(struct sv_step_masks *masks);
