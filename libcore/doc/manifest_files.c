#include "doc/manifest_files.h"

#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "doc/json.h"

struct file_search {
	bool recursive;
	bool (*each)(void *context, const char *path, struct sv_error *err);
	void *context;
	json_t *entered; /* directories, by device and inode */
};

static bool enter_once(struct file_search *search, const struct stat *directory)
{
	sv_auto_free char *key =
		sv_format("%ju %ju", (uintmax_t)directory->st_dev, (uintmax_t)directory->st_ino);
	if (json_object_get(search->entered, key))
		return false;
	json_object_set_new(search->entered, key, json_true());
	return true;
}

static bool is_manifest_name(const char *name)
{
	sv_auto_free char *lower = sv_lower(name);
	return (sv_ends(lower, ".yaml") || sv_ends(lower, ".yml") || sv_ends(lower, ".json")) &&
	       !sv_starts(lower, "kustomization.");
}

static bool visit(void *context, struct sv_walk_entry *entry, struct sv_error *err)
{
	struct file_search *search = context;
	bool manifest = is_manifest_name(entry->name);
	entry->skip = true;
	if (*entry->name == '.' || (!manifest && !search->recursive))
		return true;
	struct stat target;
	if (stat(entry->path, &target) != 0) {
		/* A link to nothing hides nothing, unless its name promises a manifest. */
		if (!manifest && (errno == ENOENT || errno == ELOOP || errno == ENOTDIR))
			return true;
		sv_file_error(err, "read", entry->path);
		return false;
	}
	if (!S_ISDIR(target.st_mode))
		return !manifest || !S_ISREG(target.st_mode) ||
		       search->each(search->context, entry->path, err);
	entry->skip = !search->recursive || !enter_once(search, &target);
	return entry->skip || entry->type != SV_WALK_LINK ||
	       sv_directory_walk(entry->path, visit, search, err);
}

bool sv_manifest_files_each(const char *path, bool recursive,
			    bool (*each)(void *context, const char *path, struct sv_error *err),
			    void *context, struct sv_error *err)
{
	struct stat status;
	if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
		return each(context, path, err);
	json_auto_t *entered = json_object();
	struct file_search search = {recursive, each, context, entered};
	enter_once(&search, &status);
	return sv_directory_walk(path, visit, &search, err);
}
