/* The values that Karmada's override policies put into Secrets. */
#pragma once

#include "doc/json.h"

/*
 * Masks them in a policy, or in a Work's record of what was applied. No search would find one that
 * is aimed at another member, or that an edit has replaced. Other kinds are left alone.
 */
void sv_redact_overrides(json_t *object);
