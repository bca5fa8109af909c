/* Orders the variants of a change, so that the odd one is seen however many there are. */
#pragma once

#include "doc/json.h"

/* Each variant is an array of items. The usual one comes first, and then the rest, oddest first. */
json_t *diff_rank_variants(const json_t *variants);
