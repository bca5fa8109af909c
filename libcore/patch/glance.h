/*
 * How some releases of Sveltos spare a patch that removes a missing path: they search its text for
 * the first operation, and skip all of it. The search misreads many patches, and so does this.
 */
#pragma once

#include "doc/json.h"

/* The path that the patch is taken to remove, or NULL. */
char *sv_glance_removed_path(const char *text);
/* Whether that path is taken to exist. List indexes and escapes are not understood. */
bool sv_glance_finds(const json_t *object, const char *path);
