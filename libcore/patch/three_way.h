/* The patches that Helm 3 works out on the client, and the JSON merge patch that has their effect.
 */
#pragma once

#include "doc/json.h"

/* Whether Helm has Go types for the group, as for CRDs but not for APIServices. Only then does its
 * patch undo what differs live. */
bool sv_three_way_knows(const char *api_version);
/* `live`, with what `earlier` had and `wanted` lacks taken out, and `wanted` laid over it. */
json_t *sv_three_way_merge(const json_t *live, const json_t *earlier, const json_t *wanted);
/* `live`, with only the changes from `earlier` to `wanted`. */
json_t *sv_two_way_merge(const json_t *live, const json_t *earlier, const json_t *wanted);

/* The JSON merge patch that makes `before` into `after`. */
json_t *sv_merge_patch_between(const json_t *before, const json_t *after);
