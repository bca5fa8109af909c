/*
 * A tree's weight is about the bytes that it takes, in memory or written out. A short text can make
 * a heavy tree, through aliases, copies or many empty maps.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Of one value, besides its text. */
#define SV_VALUE_WEIGHT 100
/* Of all that is parsed from one text. An API server takes 3 MiB an object: 150 MiB at most. */
#define SV_MAX_WEIGHT ((size_t)256 << 20)

/* Takes the weight from `*budget`. False when it is too heavy, or too deep to put at `depth`. */
bool sv_weight_afford(const json_t *value, size_t depth, size_t *budget);
/* The same at depth 0, with an error, for a budget that began as SV_MAX_WEIGHT. */
bool sv_weight_spend(const json_t *value, size_t *budget, struct sv_error *err);
/* Sets the error for passing SV_MAX_WEIGHT, and gives false. */
bool sv_weight_refuse(struct sv_error *err);
