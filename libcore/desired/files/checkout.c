#include "desired/files/checkout.h"

#include "base/file.h"
#include "base/text.h"
#include "desired/files/ignore.h"

#define IGNORE_FILE ".sourceignore"
#define IGNORE_FILE_LIMIT ((size_t)1 << 20)

static const char version_control[] = ".git/\n.gitignore\n.gitmodules\n.gitattributes\n";
/* These apply only to a source that has no pattern of its own. */
static const char clutter[] =
	"*.jpg\n*.jpeg\n*.gif\n*.png\n*.wmv\n*.flv\n*.tar.gz\n*.zip\n"
	".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\n"
	"cloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n"
	"**/.goreleaser.yml\n**/.sops.yaml\n**/.flux.yaml\n";

/* A file of the directory that Flux packs, before any pattern applies. */
struct candidate {
	char *path;
	const struct sv_file *file; /* NULL for one of the local directory */
	bool packed;                /* it has passed the patterns before */
	bool link;
};

struct packing {
	const struct sv_checkout *checkout;
	struct candidate *all;
	size_t count;
	json_t *included; /* {toPath: true} */
	struct sv_ignore defaults;
	struct sv_ignore own;
};

static void packing_clear(struct packing *packing)
{
	for (size_t i = 0; i < packing->count; i++)
		free(packing->all[i].path);
	free(packing->all);
	json_decref(packing->included);
	sv_ignore_clear(&packing->defaults);
	sv_ignore_clear(&packing->own);
}

static bool is_kind(const struct packing *packing, const char *kind)
{
	return sv_equal(packing->checkout->kind, kind);
}

/* Takes over the candidate's path. */
static bool add_candidate(struct packing *packing, struct candidate candidate, struct sv_error *err)
{
	*SV_APPEND(packing->all, packing->count) = candidate;
	return packing->count <= SV_CHECKOUT_MAX_FILES ||
	       sv_fail(err, SV_LIMIT, "a checkout may hold %d files at most; use a clean clone",
		       SV_CHECKOUT_MAX_FILES);
}

/* Flux compares the paths as text, so "app" also checks out "apps/" and "app.yaml". */
static bool is_checked_out(const json_t *spec, const char *path)
{
	sv_json_each(entry, sv_at(spec, "sparseCheckout")) {
		const char *start = sv_json_text_peek(entry);
		if (sv_starts(path, sv_starts(start, "./") ? start + strlen("./") : start))
			return true;
	}
	return !json_array_size(sv_at(spec, "sparseCheckout"));
}

static bool is_absent_submodule(const struct packing *packing, const char *directory)
{
	const json_t *spec = packing->checkout->spec;
	sv_auto_free char *mark = sv_format("%s/.git", directory);
	return spec && is_kind(packing, "GitRepository") &&
	       !sv_true_at(spec, "recurseSubmodules") && sv_file_exists(mark);
}

static bool visit(void *context, struct sv_walk_entry *entry, struct sv_error *err)
{
	struct packing *packing = context;
	bool link = entry->type == SV_WALK_LINK;
	entry->skip = sv_equal(entry->name, ".git") || (entry->type == SV_WALK_DIRECTORY &&
							is_absent_submodule(packing, entry->path));
	if (entry->skip || (entry->type != SV_WALK_FILE && !link) ||
	    !is_checked_out(packing->checkout->spec, entry->relative))
		return true;
	return add_candidate(packing, (struct candidate){sv_copy(entry->relative), .link = link},
			     err);
}

/* Flux keeps both paths within their roots. */
static char *confined(const char *path)
{
	while (sv_starts(path, "../") || sv_starts(path, "/"))
		path = strchr(path, '/') + 1;
	return sv_path_resolve("", path);
}

static char *destination_of(const json_t *include)
{
	return confined(
		sv_or(sv_text_at(include, "toPath"), sv_text_at(include, "repository", "name")));
}

/* The toPath that `path` lies at or below, or NULL. */
static const char *included_at_peek(const struct packing *packing, const char *path)
{
	sv_auto_free char *part = sv_copy(path);
	for (char *end = part + strlen(part); end; end = strrchr(part, '/')) {
		*end = '\0';
		void *found = json_object_iter_at(packing->included, part);
		if (found)
			return json_object_iter_key(found);
	}
	return NULL;
}

static bool add_own(struct packing *packing, struct sv_error *err)
{
	const struct sv_tree *artifact = packing->checkout->artifact;
	for (size_t i = 0; artifact && i < artifact->count; i++) {
		const struct sv_file *file = &artifact->files[i];
		if (!included_at_peek(packing, file->path) &&
		    !add_candidate(packing, (struct candidate){sv_copy(file->path), file, true},
				   err))
			return false;
	}
	if (!artifact && !sv_directory_walk(packing->checkout->directory, visit, packing, err))
		return false;
	for (size_t i = 0; i < packing->count; i++) {
		const char *taken = included_at_peek(packing, packing->all[i].path);
		if (taken && !sv_equal(taken, packing->all[i].path))
			return sv_fail(err, SV_RENDER_FAILED,
				       "the checkout has a directory %s, so Flux cannot include "
				       "another repository there; remove it, or change toPath",
				       taken);
	}
	return true;
}

static bool add_included(struct packing *packing, const json_t *include, const struct sv_tree *tree,
			 struct sv_error *err)
{
	sv_auto_free char *from = confined(sv_text_at(include, "fromPath"));
	sv_auto_free char *to = destination_of(include);
	if (!from || sv_empty(to))
		return sv_fail(err, SV_INVALID,
			       "its fromPath or toPath is no place in a repository");
	struct sv_files files = {sv_tree_file_peek(tree, from), 1};
	if (!files.all && !sv_tree_directory(tree, from, &files, err))
		return false;
	for (size_t i = 0; i < files.count; i++) {
		char *path = sv_path_resolve(to, files.all[i].path + strlen(from));
		if (!add_candidate(packing, (struct candidate){path, &files.all[i]}, err))
			return false;
	}
	return true;
}

static bool add_candidates(struct packing *packing, struct sv_error *err)
{
	const json_t *includes = sv_at(packing->checkout->spec, "include");
	sv_json_each(include, includes) {
		sv_auto_free char *to = destination_of(include);
		json_object_set_new(packing->included, sv_or(to, ""), json_true());
	}
	if (!add_own(packing, err))
		return false;
	for (size_t i = 0; i < json_array_size(includes); i++) {
		const json_t *include = json_array_get(includes, i);
		if (!add_included(packing, include, packing->checkout->included[i], err))
			return sv_fail_within(err, "its include of %s",
					      sv_text_at(include, "repository", "name"));
	}
	return true;
}

static bool read_candidate(const struct packing *packing, const struct candidate *candidate,
			   size_t limit, struct sv_buffer *content, struct sv_error *err)
{
	if (candidate->file) {
		sv_buffer_add_bytes(content, candidate->file->bytes, candidate->file->length);
		return content->length <= limit ||
		       sv_fail(err, SV_LIMIT, "%s is larger than %zu MiB", candidate->path,
			       limit >> 20);
	}
	sv_auto_free char *path = sv_format("%s/%s", packing->checkout->directory, candidate->path);
	return (candidate->link && !sv_file_exists(path)) ||
	       sv_file_read(path, limit, content, err);
}

/* A directory's patterns come before those of the directories in it. */
static int by_length(const void *left, const void *right)
{
	size_t first = strlen((*(const struct candidate *const *)left)->path);
	size_t second = strlen((*(const struct candidate *const *)right)->path);
	return (first > second) - (first < second);
}

static bool check_cost(const struct packing *packing, struct sv_error *err)
{
	return packing->own.count * packing->count <= SV_CHECKOUT_MAX_TESTS ||
	       sv_fail(err, SV_LIMIT,
		       "%zu ignore patterns are too many for %zu files; use a clean clone",
		       packing->own.count, packing->count);
}

/* Of a Bucket, only the file at the top counts, and nothing is left out by default. */
static bool read_patterns(struct packing *packing, struct sv_error *err)
{
	bool bucket = is_kind(packing, "Bucket");
	sv_auto_free const struct candidate **files = sv_alloc(packing->count + 1, sizeof(void *));
	size_t count = 0;
	for (size_t i = 0; i < packing->count; i++) {
		const char *path = packing->all[i].path;
		if (sv_equal(bucket ? path : sv_path_name_peek(path), IGNORE_FILE))
			files[count++] = &packing->all[i];
	}
	qsort(files, count, sizeof(void *), by_length);
	for (size_t i = 0; i < count; i++) {
		sv_auto_buffer text = {0};
		sv_auto_free char *directory = sv_path_parent(files[i]->path);
		if (!check_cost(packing, err) ||
		    !read_candidate(packing, files[i], IGNORE_FILE_LIMIT, &text, err))
			return false;
		sv_ignore_add(&packing->own, directory, sv_buffer_peek(&text));
	}
	sv_ignore_add(&packing->own, "", sv_text_at(packing->checkout->spec, "ignore"));
	if (!bucket)
		sv_ignore_add(&packing->defaults, "", version_control);
	if (!bucket && !packing->own.count)
		sv_ignore_add(&packing->defaults, "", clutter);
	return check_cost(packing, err);
}

static bool is_packed(const struct packing *packing, const struct candidate *candidate)
{
	const json_t *spec = packing->checkout->spec;
	const char *path = candidate->path;
	if (candidate->link)
		return false;
	if (candidate->packed || sv_equal(sv_text_at(spec, "layerSelector", "operation"), "copy"))
		return true;
	if (is_kind(packing, "Bucket") &&
	    (sv_equal(path, IGNORE_FILE) || !sv_starts(path, sv_text_at(spec, "prefix"))))
		return false;
	return !sv_ignore_test(&packing->own, path,
			       sv_ignore_test(&packing->defaults, path, false));
}

bool sv_checkout_pack(const struct sv_checkout *checkout, struct sv_tree *tree,
		      struct sv_error *err)
{
	sv_auto(packing_clear) struct packing packing = {checkout, .included = json_object()};
	if (!add_candidates(&packing, err) || !read_patterns(&packing, err))
		return false;
	for (size_t i = 0; i < packing.count; i++) {
		const struct candidate *candidate = &packing.all[i];
		sv_auto_buffer content = {0};
		if (is_packed(&packing, candidate) &&
		    !(read_candidate(&packing, candidate, SV_TREE_MAX_BYTES, &content, err) &&
		      sv_tree_add(tree, candidate->path, sv_buffer_peek(&content), content.length,
				  err)))
			return false;
	}
	return true;
}
