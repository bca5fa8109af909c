/* The deletions of a three-way patch. */
#pragma once

#include "doc/json.h"

/* Takes out of `object` what `earlier` set and `wanted` does not, as a three-way patch does. */
void sv_withdraw_dropped(json_t *object, const json_t *earlier, const json_t *wanted);
