/* Seeded random inputs for the property tests. */
#pragma once

#include <stdint.h>

#include "doc/json.h"

/* Below `bound`; the same sequence on every platform. */
size_t sample_below(uint64_t *seed, size_t bound);
/* A tree of awkward strings and numbers, at most `depth` containers deep. */
json_t *sample_value(uint64_t *seed, int depth);
/* `part`, `count` times over. */
char *repeated(const char *part, size_t count);
