/* Applying a file of any kind, with lists merged by key as kubectl and the server merge them. */
#pragma once

#include "doc/json.h"

/*
 * What applying `object` makes of `live`, with the common defaults. `base` is the file's earlier
 * version, or NULL. What the server would only spell otherwise stays as `live` has it.
 */
json_t *sv_merge_applied(const json_t *live, const json_t *object, const json_t *base);
/* The live object's last-applied annotation, or NULL. */
json_t *sv_last_applied(const json_t *live);
/* Whether the server reads the value at a dotted path of a built-in kind as a quantity. */
bool sv_path_holds_quantity(const char *path);
