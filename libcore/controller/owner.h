/* Which controller or GitOps tool manages an object, going by its metadata. */
#pragma once

#include "doc/json.h"

/* The ownerReference that is its controller, or else the first. NULL when it has none. */
const json_t *sv_parent_reference_peek(const json_t *object);

/* {apiVersion, kind, namespace, name} of what would undo an edit of the profile, or NULL. */
json_t *sv_profile_owner(const json_t *profile);

/* Whether a GitOps tool, or Sveltos, adds this label or annotation to what it applies. */
bool sv_key_is_appliers(const char *key, bool on_cluster);
