/*
 * What a chart makes anew each time: random values, times and the revision. It is found by
 * rendering one input twice. Such a value is no change, so the one that is deployed is kept.
 */
#pragma once

#include "desired/pass/pass.h"

/* Sets `regenerated` on the release's rendered objects, and keeps the values that Helm stored. */
void sv_release_find_regenerated(struct sv_pass *pass, struct sv_wanted_release *release);
/* False of NULL. */
bool sv_wanted_has_regenerated_name(const struct sv_wanted *wanted);

/* For a wanted object with `regenerated`: a copy, with the values that `earlier` has there. */
json_t *sv_wanted_keep_values(const struct sv_wanted *wanted, const json_t *earlier);
/* Makes that copy the object of `wanted`, which is among the objects of `desired`. */
void sv_desired_keep_values(struct sv_desired *desired, const struct sv_wanted *wanted,
			    const json_t *earlier);
