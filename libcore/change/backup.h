/* Copies of what is about to be deleted, which `kubectl apply` restores. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* A new private directory for one run, below the user's state directory. */
char *sv_backup_directory(struct sv_error *err);
/* Writes the objects, unmasked and for the user alone. Gives the file's path. */
char *sv_backup_write(const char *directory, const char *name, const json_t *objects,
		      struct sv_error *err);
/* The object without what the server set, and what would stop it from being created again. */
json_t *sv_backup_restorable(const json_t *live);
