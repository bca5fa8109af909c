/* What Karmada's validating webhook refuses in a policy. */
#pragma once

#include "doc/json.h"

/*
 * The faults of a policy that has its defaults, as {pointer, message}. `stored` is the server's
 * version, or NULL. No message quotes a value of an overrider.
 */
json_t *sv_policy_faults(const json_t *policy, const json_t *stored);
