#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/teardown.h"
#include "base/text.h"

enum {
	READ_CHUNK = 64 << 10,
	WALK_DEPTH_LIMIT = 256,
};

void sv_file_error(struct sv_error *err, const char *action, const char *path)
{
	if (errno == ENOMEM)
		sv_out_of_memory();
	/* NOLINTNEXTLINE(concurrency-mt-unsafe): constant text for every number that errno takes */
	const char *cause = strerror(errno);
	sv_error_set(err, errno == ENOENT ? SV_NOT_FOUND : SV_IO, "cannot %s %s: %s", action, path,
		     cause);
}

static bool fail(struct sv_error *err, const char *action, const char *path)
{
	sv_file_error(err, action, path);
	return false;
}

static bool read_all(int descriptor, const char *name, size_t limit, struct sv_buffer *out,
		     struct sv_error *err)
{
	for (size_t total = 0; total <= limit;) {
		ssize_t got = read(descriptor, sv_buffer_reserve(out, READ_CHUNK), READ_CHUNK);
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return fail(err, "read", name);
		sv_buffer_set_length(out, out->length + (size_t)got);
		if (got == 0)
			return true;
		total += (size_t)got;
	}
	return sv_fail(err, SV_LIMIT, "%s is larger than the limit of %zu bytes", name, limit);
}

const char *sv_file_name_peek(const char *path)
{
	return sv_equal(path, "-") ? "standard input" : path;
}

bool sv_file_read(const char *path, size_t limit, struct sv_buffer *out, struct sv_error *err)
{
	if (sv_equal(path, "-"))
		return read_all(STDIN_FILENO, sv_file_name_peek(path), limit, out, err);
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return fail(err, "read", path);
	bool ok = read_all(descriptor, path, limit, out, err);
	close(descriptor);
	return ok;
}

static bool write_all(int descriptor, const char *bytes, size_t length)
{
	for (size_t done = 0; done < length;) {
		ssize_t put = write(descriptor, bytes + done, length - done);
		if (put < 0 && errno != EINTR)
			return false;
		if (put > 0)
			done += (size_t)put;
	}
	return true;
}

bool sv_file_create(const char *path, const char *bytes, size_t length, struct sv_error *err)
{
	sv_auto_free char *parent = sv_file_beside(path, ".");
	if (!sv_directory_make(parent, err))
		return false;
	FILE *stream = fopen(path, "wxe");
	bool written = stream && fwrite(bytes, 1, length, stream) == length;
	if (stream && fclose(stream) != 0)
		written = false;
	if (!written)
		sv_file_error(err, "write", path);
	return written;
}

bool sv_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
		   struct sv_error *err)
{
	sv_auto_free char *draft = sv_file_beside(path, ".sveltos-XXXXXX");
	struct sv_teardown_entry entry = {draft};
	sv_teardown_hold();
	int descriptor = mkostemp(draft, O_CLOEXEC);
	if (descriptor >= 0)
		sv_teardown_add(&entry);
	sv_teardown_release();
	if (descriptor < 0)
		return fail(err, "write", path);
	bool ok = write_all(descriptor, bytes, length) && fchmod(descriptor, mode) == 0 &&
		  fsync(descriptor) == 0 && rename(draft, path) == 0;
	if (!ok) {
		sv_file_error(err, "write", path);
		unlink(draft);
	}
	close(descriptor);
	sv_teardown_hold();
	sv_teardown_drop(&entry);
	sv_teardown_release();
	return ok;
}

bool sv_file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool sv_file_is_directory(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *sv_file_beside(const char *sibling, const char *path)
{
	const char *slash = strrchr(sibling, '/');
	if (*path == '/' || !slash)
		return sv_copy(path);
	return sv_format("%.*s/%s", (int)(slash - sibling), sibling, path);
}

bool sv_directory_make(const char *path, struct sv_error *err)
{
	sv_auto_free char *partial = sv_format("%s/", path);
	for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		/* Without the hold, this could recreate a directory that a teardown removed. */
		sv_teardown_hold();
		bool made = mkdir(partial, 0700) == 0;
		sv_teardown_release();
		if (!made) {
			int cause = errno;
			if (!sv_file_is_directory(partial)) {
				errno = cause;
				return fail(err, "make the directory", partial);
			}
		}
		*slash = '/';
	}
	return true;
}

char *sv_directory_draft(const char *pattern)
{
	sv_auto_free char *path = sv_copy(pattern);
	/* The entry and its copy of the name are one block. */
	struct sv_teardown_entry *entry = sv_alloc(1, sizeof(*entry) + strlen(path) + 1);
	sv_teardown_hold();
	bool made = mkdtemp(path);
	entry->path = memcpy(entry + 1, path, strlen(path) + 1);
	if (made)
		sv_teardown_add(entry);
	sv_teardown_release();
	if (made)
		return sv_copy(path);
	free(entry);
	return NULL;
}

char *sv_directory_temporary(struct sv_error *err)
{
	const char *parent = sv_or(sv_environment_peek("TMPDIR"), "/tmp");
	sv_auto_free char *pattern = sv_format("%s/kubectl-sveltos-XXXXXX", parent);
	char *path = sv_directory_draft(pattern);
	if (path)
		return path;
	sv_file_error(err, "make a temporary directory in", parent);
	sv_error_set(err, SV_IO, "%s; set TMPDIR to a writable directory", err->text);
	return NULL;
}

static void forget_directory(char **path)
{
	sv_teardown_hold();
	struct sv_teardown_entry *entry = sv_teardown_find_peek(*path);
	sv_teardown_drop(entry);
	sv_teardown_release();
	free(entry);
	free(*path);
	*path = NULL;
}

bool sv_directory_publish(char **path, const char *destination, struct sv_error *err)
{
	/* The hold prevents publishing a directory that a teardown has half emptied. */
	sv_teardown_hold();
	bool moved = rename(*path, destination) == 0;
	sv_teardown_release();
	if (moved)
		forget_directory(path);
	return moved || fail(err, "write", destination);
}

void sv_directory_discard(char **path)
{
	if (!*path)
		return;
	sv_remove_tree(*path);
	forget_directory(path);
}

struct dir_walk {
	size_t root_length;
	bool (*visit)(void *context, struct sv_walk_entry *entry, struct sv_error *err);
	void *context;
	struct sv_error *err;
};

static int is_child(const struct dirent *entry)
{
	return !sv_one_of(entry->d_name, ".", "..");
}

static int by_name(const struct dirent **left, const struct dirent **right)
{
	return strcmp((*left)->d_name, (*right)->d_name);
}

static bool walk_directory(const struct dir_walk *walk, const char *directory, int depth);

static bool walk_child(const struct dir_walk *walk, const char *directory, const char *name,
		       int depth)
{
	sv_auto_free char *path = sv_format("%s/%s", directory, name);
	struct sv_walk_entry entry = {path, path + walk->root_length + 1, name, SV_WALK_OTHER};
	struct stat status;
	if (lstat(path, &status) != 0)
		return fail(walk->err, "read", path);
	if (S_ISREG(status.st_mode))
		entry.type = SV_WALK_FILE;
	else if (S_ISDIR(status.st_mode))
		entry.type = SV_WALK_DIRECTORY;
	else if (S_ISLNK(status.st_mode))
		entry.type = SV_WALK_LINK;
	if (!walk->visit(walk->context, &entry, walk->err))
		return false;
	return entry.type != SV_WALK_DIRECTORY || entry.skip ||
	       walk_directory(walk, path, depth + 1);
}

static bool walk_directory(const struct dir_walk *walk, const char *directory, int depth)
{
	if (depth > WALK_DEPTH_LIMIT)
		return sv_fail(walk->err, SV_LIMIT, "%s is more than %d directories deep",
			       directory, WALK_DEPTH_LIMIT);
	struct dirent **children = NULL;
	int count = scandir(directory, &children, is_child, by_name);
	if (count < 0)
		return fail(walk->err, "read the directory", directory);
	bool ok = true;
	for (int i = 0; i < count; i++) {
		ok = ok && walk_child(walk, directory, children[i]->d_name, depth);
		free(children[i]);
	}
	free(children);
	return ok;
}

bool sv_directory_walk(const char *root,
		       bool (*visit)(void *context, struct sv_walk_entry *entry,
				     struct sv_error *err),
		       void *context, struct sv_error *err)
{
	size_t length = strlen(root);
	while (length > 1 && root[length - 1] == '/')
		length--;
	sv_auto_free char *directory = sv_copy_bytes(root, length);
	return walk_directory(&(struct dir_walk){length, visit, context, err}, directory, 0);
}

const char *sv_environment_peek(const char *name)
{
	/* NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment */
	const char *value = getenv(name);
	return value ? value : "";
}
