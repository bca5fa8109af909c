/* Local files. Errors are SV_IO and name the path; a missing file is SV_NOT_FOUND. */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

#define SV_FILE_LIMIT ((size_t)256 << 20)

/* Appends the whole file to `out`; "-" is standard input. Past `limit` bytes it is SV_LIMIT. */
bool sv_file_read(const char *path, size_t limit, struct sv_buffer *out, struct sv_error *err);
/* What a message calls `path`. */
const char *sv_file_name_peek(const char *path);
/* Readers see the old content or all of the new, even after a crash. */
bool sv_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
		   struct sv_error *err);
/* A new file in a private temporary directory, with the folders that lead to it. */
bool sv_file_create(const char *path, const char *bytes, size_t length, struct sv_error *err);
/* Sets `err` from errno, as "cannot ACTION PATH: cause". */
void sv_file_error(struct sv_error *err, const char *action, const char *path);

/* These two follow links. */
bool sv_file_exists(const char *path);
bool sv_file_is_directory(const char *path);
/* `path` if it is absolute, else its place beside the file `sibling`. */
char *sv_file_beside(const char *sibling, const char *path);

/* Like mkdir -p; what it makes, only the user can enter. */
bool sv_directory_make(const char *path, struct sv_error *err);
/*
 * A new private directory under $TMPDIR, which an abrupt end of the process removes too. Hold it in
 * `sv_auto(sv_directory_discard) char *`.
 */
char *sv_directory_temporary(struct sv_error *err);
/* The same at a `pattern` that ends in XXXXXX. On failure it is NULL, with errno set. */
char *sv_directory_draft(const char *pattern);
/* Renames such a directory to `destination`, where it is kept, and frees `*path`. */
bool sv_directory_publish(char **path, const char *destination, struct sv_error *err);
/* Removes the tree, if any, and frees the name. */
void sv_directory_discard(char **path);

struct sv_walk_entry {
	const char *path;
	const char *relative; /* to the root of the walk */
	const char *name;
	enum {
		SV_WALK_FILE,
		SV_WALK_DIRECTORY,
		SV_WALK_LINK,
		SV_WALK_OTHER,
	} type;
	bool skip; /* the visitor sets it to stay out of a directory */
};

/*
 * Visits all that is below `root` in bytewise order of names, a directory before its content. Links
 * are reported and not followed. A visitor that returns false sets `err` and ends the walk.
 */
bool sv_directory_walk(const char *root,
		       bool (*visit)(void *context, struct sv_walk_entry *entry,
				     struct sv_error *err),
		       void *context, struct sv_error *err);

/* The value of an environment variable, or "". */
__attribute__((returns_nonnull)) const char *sv_environment_peek(const char *name);
