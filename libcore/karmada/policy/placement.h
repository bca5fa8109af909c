/* What a propagation policy writes into its bindings. Policies must have their defaults. */
#pragma once

#include "doc/object.h"

/* Sets the placement and the other fields of the binding's spec that are the policy's. */
void sv_binding_follow(json_t *binding, const json_t *policy);
/*
 * The names of those fields, such as "placement" and "suspension", in which an untrimmed binding
 * differs from `policy`. Empty when the policy has arrived.
 */
json_t *sv_binding_lag(const json_t *binding, const json_t *policy);

/* Equal once what Go takes for unset is left out, as after a trip through Karmada's types. */
bool sv_settings_equal(const json_t *left, const json_t *right);
/* Whether the binding's Work for this member is kept from being applied. */
bool sv_binding_suspends(const json_t *binding, const char *member);
/* Whether it takes over an object of the same name that a member has from elsewhere. */
bool sv_binding_overwrites(const json_t *binding);
