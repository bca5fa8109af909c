/* Mistakes that Sveltos swallows without a word. */
#pragma once

#include "desired/pass/wanted.h"

/*
 * The dependencies that keep a profile from ever being deployed, as {name, message}. One that leads
 * back to the profile has "cycle" too.
 */
json_t *sv_lint_dependencies(const struct sv_fleet *fleet, const struct sv_profile *profile);
/* A sentence if the profile chooses no clusters; else NULL. */
const char *sv_lint_reach_peek(const struct sv_profile *profile);
/* The sentences of those two. */
json_t *sv_lint_profile(const struct sv_fleet *fleet, const struct sv_profile *profile);

/*
 * The Lua in an object of Sveltos' own, as {pointer, label, text}. A health check's, which the
 * addon controller runs, also has that "check", and whether it is about "deletes". Each rule of
 * an evaluateCEL is there too, marked "cel".
 */
json_t *sv_lint_scripts(const json_t *object);
/*
 * The sources that a profile reads whatever the cluster, as {pointer, name: its sv_ref_to_json(),
 * optional, instantiated: whether each value is a template if the source is marked as one}.
 */
json_t *sv_lint_fixed_sources(const struct sv_profile *profile);

/*
 * Sentences about objects of `desired` that were defined before. `seen` is a JSON object that
 * starts empty; pass the same one for all the features of one cluster.
 */
json_t *sv_lint_duplicates(const struct sv_desired *desired, json_t *seen);
