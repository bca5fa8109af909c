/* What deleting a Namespace or CRD would take along. */
#pragma once

#include "doc/object.h"

/*
 * The first of `contents` that would not go anyway, or NULL. `to_delete` has the UIDs of what is
 * being pruned as its keys.
 */
const json_t *sv_first_survivor_peek(const json_t *contents, const json_t *to_delete);
