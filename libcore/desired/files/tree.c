#include "desired/files/tree.h"

#include <stdio.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"

struct sv_tree *sv_tree_new(void)
{
	return sv_alloc(1, sizeof(struct sv_tree));
}

static void file_clear(struct sv_file *file)
{
	free(file->path);
	free(file->bytes);
	free(file->digest);
}

void sv_tree_free(struct sv_tree *tree)
{
	if (!tree)
		return;
	for (size_t i = 0; i < tree->count; i++)
		file_clear(&tree->files[i]);
	free(tree->files);
	free(tree->digest);
	free(tree->unhoused);
	free(tree);
}

bool sv_tree_add(struct sv_tree *tree, const char *path, const char *bytes, size_t length,
		 struct sv_error *err)
{
	if (tree->count >= SV_TREE_MAX_FILES || length > SV_TREE_MAX_BYTES - tree->bytes)
		return sv_fail(err, SV_LIMIT, "a source may hold %d files and %zu MB at most",
			       SV_TREE_MAX_FILES, SV_TREE_MAX_BYTES >> 20);
	struct sv_file *file = SV_APPEND(tree->files, tree->count);
	*file = (struct sv_file){sv_copy(path), sv_copy_bytes(bytes, length), length,
				 sv_sha256_hex(bytes, length), tree->count};
	tree->bytes += length;
	return true;
}

static int by_path_then_newest(const void *left, const void *right)
{
	const struct sv_file *a = left, *b = right;
	int order = strcmp(a->path, b->path);
	return order ? order : (a->arrival < b->arrival) - (a->arrival > b->arrival);
}

void sv_tree_seal(struct sv_tree *tree)
{
	if (tree->count)
		qsort(tree->files, tree->count, sizeof(*tree->files), by_path_then_newest);
	sv_auto_buffer listing = {0};
	size_t kept = 0;
	for (size_t i = 0; i < tree->count; i++) {
		struct sv_file *file = &tree->files[i];
		if (kept && sv_equal(tree->files[kept - 1].path, file->path)) {
			file_clear(file);
			continue;
		}
		sv_buffer_add_bytes(&listing, file->path, strlen(file->path) + 1);
		sv_buffer_add(&listing, file->digest);
		tree->files[kept++] = *file;
	}
	tree->count = kept;
	tree->digest = sv_sha256_hex(sv_buffer_peek(&listing), listing.length);
}

static size_t first_from(const struct sv_tree *tree, const char *path)
{
	size_t low = 0, high = tree->count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(tree->files[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct sv_file *sv_tree_file_peek(const struct sv_tree *tree, const char *path)
{
	size_t at = first_from(tree, path);
	return at < tree->count && sv_equal(tree->files[at].path, path) ? &tree->files[at] : NULL;
}

struct sv_files sv_tree_below(const struct sv_tree *tree, const char *directory)
{
	if (!*directory || !tree->count)
		return (struct sv_files){tree->files, tree->count};
	sv_auto_free char *first = sv_format("%s/", directory);
	sv_auto_free char *past = sv_format("%s%c", directory, '/' + 1);
	size_t start = first_from(tree, first);
	return (struct sv_files){tree->files + start, first_from(tree, past) - start};
}

bool sv_tree_directory(const struct sv_tree *tree, const char *path, struct sv_files *files,
		       struct sv_error *err)
{
	sv_auto_free char *clean = sv_path_resolve("", path);
	if (!clean)
		return sv_fail(err, SV_INVALID, "path %s leaves the source", path);
	*files = sv_tree_below(tree, clean);
	if (files->count)
		return true;
	if (sv_tree_file_peek(tree, clean))
		return sv_fail(err, SV_INVALID, "path %s is a file; Sveltos needs a directory",
			       path);
	return sv_fail(err, SV_SOURCE_MISSING, "the source has no files under %s",
		       sv_or(path, "."));
}

/* Never over another file: where case is ignored, two paths of the tree can name one. */
bool sv_tree_write(const struct sv_tree *tree, const char *directory, const json_t *replacements,
		   struct sv_error *err)
{
	for (size_t i = 0; i < tree->count; i++) {
		const struct sv_file *file = &tree->files[i];
		const json_t *other = json_object_get(replacements, file->path);
		sv_auto_free char *path = sv_format("%s/%s", directory, file->path);
		if (!sv_file_create(path, other ? json_string_value(other) : file->bytes,
				    other ? json_string_length(other) : file->length, err))
			return false;
	}
	return true;
}

char *sv_path_resolve(const char *base, const char *path)
{
	sv_auto_buffer clean = {0};
	sv_buffer_add(&clean, base);
	for (const char *step = path; *step;) {
		size_t length = strcspn(step, "/");
		if (length == 2 && sv_starts(step, "..")) {
			if (!clean.length)
				return NULL;
			size_t end = clean.length - 1;
			while (end && clean.data[end] != '/')
				end--;
			sv_buffer_set_length(&clean, end);
		} else if (length > 1 || (length == 1 && *step != '.')) {
			sv_buffer_join(&clean, "/", "");
			sv_buffer_add_bytes(&clean, step, length);
		}
		step += length + (step[length] == '/');
	}
	return sv_buffer_take(&clean);
}

char *sv_path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');
	return sv_copy_bytes(path, slash ? (size_t)(slash - path) : 0);
}

const char *sv_path_name_peek(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}
