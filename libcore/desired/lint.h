/* Mistakes that Sveltos swallows without a word. */
#pragma once

#include "desired/pass/wanted.h"

/* Sentences about a profile's selector and dependencies. */
json_t *sv_lint_profile(const struct sv_fleet *fleet, const struct sv_profile *profile);

/*
 * Sentences about objects of `desired` that were defined before. `seen` is a JSON object that
 * starts empty; pass the same one for all the features of one cluster.
 */
json_t *sv_lint_duplicates(const struct sv_desired *desired, json_t *seen);
