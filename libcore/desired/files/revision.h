/* The user's own files, as a git revision has them. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "doc/json.h"

/* Start with `name` and `cancelled`. */
struct sv_revision {
	const char *name; /* as git reads it; "NAME..." is where NAME and HEAD parted */
	const atomic_bool *cancelled;
	bool is_ahead; /* it has commits that HEAD lacks */
	char *scratch;
	json_t *copies; /* the directory that holds each repository's files, by its top */
};

/*
 * Where a copy of `path` lies, if the revision has it. `path` need not exist any more. The copy
 * lasts until the revision is cleared. The repository is left as it is.
 */
char *sv_revision_path(struct sv_revision *revision, const char *path, struct sv_error *err);
void sv_revision_clear(struct sv_revision *revision);
