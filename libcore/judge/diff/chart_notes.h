/* What a Helm deploy does besides the changes that a diff shows: hooks, and regenerated values. */
#pragma once

#include "judge/diff/plan.h"
#include "report/mask.h"

/* Adds to an object's item what is regenerated in it. */
void sv_chart_note_object(json_t *item, const struct sv_step *step, const struct sv_mask *mask);
/* Adds to a release's item the hooks that run, and the objects with regenerated values. */
void sv_chart_note_release(json_t *item, const struct sv_step *step);
