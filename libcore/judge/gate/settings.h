/* What changes the behaviour of a profile, policy, cluster or set without changing an object. Pure.
 */
#pragma once

#include "doc/json.h"

bool sv_object_has_settings(const json_t *object);
/* A sentence for each setting that differs. A `discreet` one names the setting, and no value. */
json_t *sv_settings_compare(const json_t *before, const json_t *after, bool discreet);
