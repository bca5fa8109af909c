/*
 * As much of CEL as the rules in Sveltos' CRDs use: fields, literals, comparisons, ! && || ?:,
 * has(), size() and startsWith().
 */
#pragma once

#include "doc/json.h"

/*
 * Whether the API server would refuse `self` by this rule. `old` is NULL for a new value. False
 * for a rule that goes beyond the above.
 */
bool sv_cel_refuses(const char *rule, const json_t *self, const json_t *old);
