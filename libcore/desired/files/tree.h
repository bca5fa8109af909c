/* The files of a source, in memory: a ConfigMap's keys, an archive or a checkout. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"

#define SV_TREE_MAX_BYTES ((size_t)256 << 20)
#define SV_TREE_MAX_FILES 100000
#define SV_TREE_MAX_PATH 1024

struct sv_file {
	char *path;  /* relative and clean */
	char *bytes; /* followed by a NUL */
	size_t length;
	char *digest;
	size_t arrival;
};

struct sv_tree {
	struct sv_file *files; /* once sealed: sorted by path, each path once */
	size_t count;
	size_t bytes;
	char *digest;   /* of all paths and contents, once sealed */
	char *unhoused; /* a file of an archive that has no entry for its directory, or NULL */
};

struct sv_tree *sv_tree_new(void);
void sv_tree_free(struct sv_tree *tree);
SV_DEFINE_CLEANUP(struct sv_tree, sv_tree_free)

bool sv_tree_add(struct sv_tree *tree, const char *path, const char *bytes, size_t length,
		 struct sv_error *err);
/* The regular files of a tar archive, gzipped or not. Links and devices are skipped. */
bool sv_tree_add_archive(struct sv_tree *tree, const char *bytes, size_t length, size_t limit,
			 struct sv_error *err);
bool sv_is_tar(const char *bytes, size_t length);
/* Appends one entry, with no end mark after it. `path` has fewer than 100 bytes. */
void sv_tar_add_file(struct sv_buffer *archive, const char *path, const char *text);
/* Of files with one path, the last one added stays. */
void sv_tree_seal(struct sv_tree *tree);

/* The rest need a sealed tree. */
const struct sv_file *sv_tree_file_peek(const struct sv_tree *tree, const char *path);

struct sv_files {
	const struct sv_file *all;
	size_t count;
};

/* All that is below `directory`; "" is the root. */
struct sv_files sv_tree_below(const struct sv_tree *tree, const char *directory);
/* The same for a path as a spec gives it. Fails when that leaves the tree or holds nothing. */
bool sv_tree_directory(const struct sv_tree *tree, const char *path, struct sv_files *files,
		       struct sv_error *err);
/* Into an empty directory. `replacements`, which may be NULL, maps paths to other texts. */
bool sv_tree_write(const struct sv_tree *tree, const char *directory, const json_t *replacements,
		   struct sv_error *err);

/* `path` as seen from `base`, without "." and ".."; "" is the root. NULL if it leaves the root. */
char *sv_path_resolve(const char *base, const char *path);
char *sv_path_parent(const char *path);
const char *sv_path_name_peek(const char *path);
