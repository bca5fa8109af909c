#include "desired/kustomize/kustomization.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "base/url.h"
#include "doc/yaml.h"

#define MOST_DEPTH 64

struct vetting {
	struct sv_kustomization top;
	json_t *rewritten;
	unsigned depth;
	bool has_remotes;
	/* Set when there is no tree, and paths start at "/" on disk. Holds the files read. */
	struct sv_map *from_disk;
};

typedef bool checker(struct vetting *vetting, const char *directory, const char *entry,
		     struct sv_error *err);

static bool vet_directory(struct vetting *vetting, const char *directory, struct sv_error *err);

static void file_free(void *value)
{
	struct sv_file *file = value;
	free(file->path);
	free(file->bytes);
	free(file);
}

/* What cannot be read here cannot be read by kustomize either. */
static const struct sv_file *file_peek(const struct vetting *vetting, const char *path)
{
	if (!vetting->from_disk)
		return sv_tree_file_peek(vetting->top.tree, path);
	struct sv_file *file = sv_map_get_peek(vetting->from_disk, path);
	sv_auto_free char *absolute = sv_format("/%s", path);
	sv_auto_buffer bytes = {0};
	sv_auto_error ignored = {0};
	if (file || sv_file_is_directory(absolute) ||
	    !sv_file_read(absolute, SV_FILE_LIMIT, &bytes, &ignored))
		return file;
	file = sv_alloc(1, sizeof(*file));
	file->path = sv_copy(absolute);
	file->length = bytes.length;
	file->bytes = sv_buffer_take(&bytes);
	sv_map_put(vetting->from_disk, path, file);
	return file;
}

/* Errs towards remote, since kustomize prefers a Git or HTTP address to a local path. */
static bool is_remote(const char *entry)
{
	sv_auto_free char *lower = sv_lower(entry);
	return strcspn(entry, ":@") < strcspn(entry, "/") || sv_starts(lower, "github.com");
}

static bool check_remote(struct vetting *vetting, const char *entry, struct sv_error *err)
{
	sv_auto_free char *lower = sv_lower(entry);
	sv_auto_free char *what = sv_url_describe(entry);
	if (sv_contains(lower, "file:"))
		return sv_fail(err, SV_INVALID, "%s lies outside the source", what);
	vetting->has_remotes = true;
	return vetting->top.allow_remote ||
	       sv_fail(err, SV_NO_ACCESS, "%s is remote, and is fetched only with --allow-remote",
		       what);
}

static char *locate(const char *directory, const char *entry, struct sv_error *err)
{
	char *path = *entry == '/' ? NULL : sv_path_resolve(directory, entry);
	if (!path)
		sv_error_set(err, SV_INVALID, "%s lies outside the source", entry);
	return path;
}

static bool check_file(struct vetting *vetting, const char *directory, const char *entry,
		       struct sv_error *err)
{
	if (is_remote(entry))
		return check_remote(vetting, entry, err);
	sv_auto_free char *path = locate(directory, entry, err);
	return path != NULL;
}

/* A generator's file may be KEY=PATH. */
static bool check_keyed_file(struct vetting *vetting, const char *directory, const char *entry,
			     struct sv_error *err)
{
	const char *equals = strchr(entry, '=');
	return check_file(vetting, directory, entry, err) &&
	       (!equals || check_file(vetting, directory, equals + 1, err));
}

/* Kustomize takes for a path whatever does not parse as a patch. */
static bool check_patch(struct vetting *vetting, const char *directory, const char *entry,
			struct sv_error *err)
{
	sv_auto_error ignored = {0};
	json_auto_t *patches = sv_yaml_parse_all(entry, strlen(entry), &ignored);
	if (!json_is_object(json_array_get(patches, 0)))
		return check_file(vetting, directory, entry, err);
	sv_auto_free char *path = locate(directory, entry, err);
	return path != NULL;
}

static bool check_resource(struct vetting *vetting, const char *directory, const char *entry,
			   struct sv_error *err)
{
	if (is_remote(entry))
		return check_remote(vetting, entry, err);
	sv_auto_free char *path = locate(directory, entry, err);
	return path && (file_peek(vetting, path) || vet_directory(vetting, path, err));
}

static bool vet_fields(struct vetting *vetting, const char *directory, const json_t *value,
		       struct sv_error *err);

/* The configuration of a built-in generator or transformer, inline or in a file, has paths too. */
static bool check_plugin(struct vetting *vetting, const char *directory, const char *entry,
			 struct sv_error *err)
{
	sv_auto_free char *path = locate(directory, entry, err);
	if (!path)
		return false;
	const struct sv_file *file = is_remote(entry) ? NULL : file_peek(vetting, path);
	json_auto_t *documents = sv_yaml_parse_all(file ? file->bytes : entry,
						   file ? file->length : strlen(entry), err);
	if (!documents)
		return sv_fail_within(err, "%s", path);
	if (!file && !*sv_text_at(json_array_get(documents, 0), "kind"))
		return sv_fail(
			err, SV_UNSUPPORTED,
			"generators and transformers must be files of the source, and %s is not",
			entry);
	if (++vetting->depth > MOST_DEPTH)
		return sv_fail(err, SV_LIMIT, "kustomizations nest more than %d deep", MOST_DEPTH);
	bool vetted = vet_fields(vetting, directory, documents, err);
	vetting->depth--;
	return vetted;
}

static checker *checker_for(const char *field)
{
	if (sv_one_of(field, "path", "crds", "configurations", "envs", "env", "targetfilepath"))
		return check_file;
	if (sv_equal(field, "files"))
		return check_keyed_file;
	if (sv_one_of(field, "paths", "patchesstrategicmerge", "patches"))
		return check_patch;
	return NULL;
}

static checker *top_checker_for(const char *field)
{
	if (sv_one_of(field, "resources", "bases", "components"))
		return check_resource;
	return sv_one_of(field, "generators", "transformers", "validators") ? check_plugin : NULL;
}

static bool check_each(struct vetting *vetting, const char *directory, const json_t *value,
		       checker *check, struct sv_error *err)
{
	if (json_is_string(value))
		return check(vetting, directory, json_string_value(value), err);
	sv_json_each(item, value)
		if (!check_each(vetting, directory, item, check, err))
			return false;
	return true;
}

/* Go matches field names in any case, and takes two letters beyond ASCII for "k" and "s". */
static char *field_name(const char *key, struct sv_error *err)
{
	if (!sv_contains(key, "\u017f") && !sv_contains(key, "\u212a"))
		return sv_lower(key);
	sv_error_set(err, SV_INVALID, "the field %s is not spelt in ASCII", key);
	return NULL;
}

static bool vet_fields(struct vetting *vetting, const char *directory, const json_t *value,
		       struct sv_error *err)
{
	sv_json_each(item, value)
		if (!vet_fields(vetting, directory, item, err))
			return false;
	sv_json_each_member(key, member, value) {
		sv_auto_free char *field = field_name(key, err);
		if (!field)
			return false;
		/* In these, "path" is a field of an object or a label's name. */
		if (sv_ends(field, "labels") || sv_ends(field, "annotations") ||
		    sv_ends(field, "fieldspecs"))
			continue;
		checker *check = checker_for(field);
		if ((check && !check_each(vetting, directory, member, check, err)) ||
		    !vet_fields(vetting, directory, member, err))
			return false;
	}
	return true;
}

static void add_what_sveltos_adds(const struct vetting *vetting, json_t *content)
{
	sv_json_each(component, vetting->top.components)
		json_array_append_new(sv_json_ensure_array_peek(content, "components"),
				      json_deep_copy(component));
	/* Sveltos leaves objects in the order that they were listed; kubectl would sort them. */
	if (!sv_at(content, "sortOptions"))
		json_object_set_new(content, "sortOptions", json_pack("{ss}", "order", "fifo"));
}

static bool vet_content(struct vetting *vetting, const char *directory, const json_t *content,
			struct sv_error *err)
{
	if (!vet_fields(vetting, directory, content, err))
		return false;
	sv_json_each_member(key, member, content) {
		sv_auto_free char *field = sv_lower(key);
		checker *check = top_checker_for(field);
		if (check && !check_each(vetting, directory, member, check, err))
			return false;
	}
	return true;
}

static bool vet_file(struct vetting *vetting, const char *directory, const struct sv_file *file,
		     struct sv_error *err)
{
	if (json_object_get(vetting->rewritten, file->path))
		return true;
	json_auto_t *content = sv_yaml_parse(file->bytes, file->length, SV_YAML_INTEGERS, err);
	if (!content)
		return sv_fail_within(err, "%s", file->path);
	if (!json_is_object(content))
		return sv_fail(err, SV_INVALID, "%s is not a kustomization", file->path);
	if (vetting->depth == 0 && !vetting->from_disk)
		add_what_sveltos_adds(vetting, content);
	sv_auto_free char *text = sv_yaml_dump(content, SV_YAML_UNFOLDED);
	json_object_set_new_nocheck(vetting->rewritten, file->path, sv_json_string(text));

	if (++vetting->depth > MOST_DEPTH)
		return sv_fail(err, SV_LIMIT, "kustomizations nest more than %d deep", MOST_DEPTH);
	bool vetted = vet_content(vetting, directory, content, err);
	vetting->depth--;
	return vetted || sv_fail_within(err, "%s", file->path);
}

static const char *const file_names[] = {"kustomization.yaml", "kustomization.yml",
					 "Kustomization"};

char *sv_kustomization_path(const char *directory)
{
	for (size_t i = 0; i < SV_COUNT(file_names); i++) {
		char *path = sv_format("%s%s%s", directory, sv_ends(directory, "/") ? "" : "/",
				       file_names[i]);
		if (sv_file_exists(path))
			return path;
		free(path);
	}
	return NULL;
}

static bool vet_directory(struct vetting *vetting, const char *directory, struct sv_error *err)
{
	/* At the top, Sveltos knows only the first. */
	size_t count = vetting->depth == 0 && !vetting->from_disk ? 1 : SV_COUNT(file_names);
	/* Kustomize follows a linked directory before it resolves the paths in it. */
	sv_auto_free char *absolute = sv_format("/%s", directory);
	sv_auto_free char *real = vetting->from_disk ? realpath(absolute, NULL) : NULL;
	const char *base = real ? real + 1 : directory;
	for (size_t i = 0; i < count; i++) {
		sv_auto_free char *path = sv_path_resolve(base, file_names[i]);
		const struct sv_file *file = file_peek(vetting, path);
		if (file)
			return vet_file(vetting, base, file, err);
	}
	const char *name = vetting->from_disk ? absolute : sv_or(directory, ".");
	if (vetting->from_disk ? !real : !sv_tree_below(vetting->top.tree, directory).count)
		return sv_fail(err, SV_INVALID, "%s %s", name,
			       vetting->from_disk ? "does not exist" : "is not in the source");
	return sv_fail(err, SV_INVALID, "directory %s has no kustomization.yaml", name);
}

json_t *sv_kustomization_vet(struct sv_kustomization kustomization, bool *has_remotes,
			     struct sv_error *err)
{
	json_auto_t *rewritten = json_object();
	struct vetting vetting = {kustomization, rewritten};
	bool vetted = vet_directory(&vetting, kustomization.directory, err);
	*has_remotes = vetting.has_remotes;
	return vetted ? json_incref(rewritten) : NULL;
}

bool sv_kustomization_check_local(const char *directory, struct sv_error *err)
{
	json_auto_t *seen = json_object();
	struct sv_map files = {0};
	struct vetting vetting = {.rewritten = seen, .from_disk = &files};
	if (is_remote(directory))
		return check_remote(&vetting, directory, err);
	sv_auto_free char *real = realpath(directory, NULL);
	if (!real)
		return sv_fail(err, SV_INVALID, "there is no such directory");
	bool local = vet_directory(&vetting, real + 1, err);
	sv_map_clear(&files, file_free);
	if (!local && err->code == SV_UNSUPPORTED)
		sv_error_set(err, err->code, "%s; it may be remote, so pass --allow-remote",
			     err->text);
	return local;
}
