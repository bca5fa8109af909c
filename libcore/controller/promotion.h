/* The ClusterProfiles that a ClusterPromotion writes: one for each stage. */
#pragma once

#include "doc/json.h"

/* On each of them, and on those that run a stage's checks. */
#define SV_PROMOTION_LABEL "config.projectsveltos.io/promotionname"

json_t *sv_stage_profile(const json_t *promotion, const json_t *stage);
/* A sentence on what the stage at `index` waits for. NULL for the first. */
char *sv_stage_hold(const json_t *promotion, size_t index);
/* Whether a profile with the promotion's label goes because its stage is gone. */
bool sv_promotion_drops(const json_t *promotion, const json_t *profile);
/* Whether such a profile goes when the promotion is deleted. */
bool sv_promotion_takes_along(const json_t *promotion, const json_t *profile);
