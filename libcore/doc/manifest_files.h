/* Which files -f means. */
#pragma once

#include "base/error.h"

/*
 * Calls `each` with `path`, or, if that is a directory, with its .yaml, .yml and .json files in
 * bytewise order, less the hidden ones and kustomizations. Links are followed, and a directory is
 * read once, however many lead to it.
 */
bool sv_manifest_files_each(const char *path, bool recursive,
			    bool (*each)(void *context, const char *path, struct sv_error *err),
			    void *context, struct sv_error *err);
