/* A profile's driftExclusions: an array of {"paths": [POINTER], "target": {...}}. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Matching only reads, so threads can share one. */
struct sv_exclusions;

/* NULL or an empty array excludes nothing. An entry without a target is for every object. */
struct sv_exclusions *sv_exclusions_parse(const json_t *drift_exclusions, struct sv_error *err);
void sv_exclusions_free(struct sv_exclusions *exclusions);
SV_DEFINE_CLEANUP(struct sv_exclusions, sv_exclusions_free)

/* The array of JSON Pointers that are excluded for this object, present in it or not. */
json_t *sv_exclusions_paths(const struct sv_exclusions *exclusions, const json_t *object,
			    struct sv_error *err);
