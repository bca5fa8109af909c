#include "commands/diff/proposed/sides.h"

#include "base/encoding.h"
#include "base/file.h"
#include "desired/desired.h"
#include "desired/kustomize/kustomization.h"
#include "desired/proposal/proposal.h"
#include "doc/manifest_files.h"

struct reading {
	struct sv_sides *sides;
	const struct sv_scan *scan;
	struct sv_findings *findings;
	json_t *kustomizations; /* {"before" or "after": {digest: path}}, in the folders of -f */
	const char *path;       /* of the part of the base that is being read */
	const char *shown;      /* what the user calls that */
};

bool sv_sides_have_base(const struct sv_options *options)
{
	return json_array_size(options->base) || options->base_ref;
}

bool sv_sides_have_objects(const struct sv_options *options)
{
	return sv_options_have_files(options) || json_array_size(options->deletions) ||
	       options->new_cluster;
}

static json_t *read_path(const struct sv_scan *scan, const char *path, bool built,
			 struct sv_error *err)
{
	json_auto_t *names = built ? NULL : json_pack("[o]", json_string_nocheck(path));
	struct sv_options options = scan->options;
	options.filename = names;
	options.kustomize = built ? path : NULL;
	return sv_proposal_read_any(&options, scan->run->access.options.secrets,
				    scan->run->cancelled, err);
}

struct kustomization_search {
	json_t *found;
	bool recursive;
};

static bool visit_kustomization(void *context, struct sv_walk_entry *entry, struct sv_error *err)
{
	const struct kustomization_search *search = context;
	entry->skip = !search->recursive || *entry->name == '.';
	if (entry->type != SV_WALK_FILE || !sv_starts(entry->name, "kustomization.y"))
		return true;
	sv_auto_buffer text = {0};
	sv_buffer_format(&text, "%s\n", entry->relative);
	if (!sv_file_read(entry->path, SV_FILE_LIMIT, &text, err))
		return false;
	sv_auto_free char *digest = sv_sha256_hex(text.data, text.length);
	sv_json_set_text(search->found, digest, entry->relative);
	return true;
}

static bool find_kustomizations(const struct reading *reading, const char *side, const char *path,
				struct sv_error *err)
{
	struct kustomization_search search = {
		sv_json_ensure_object_peek(reading->kustomizations, side),
		reading->scan->options.recursive};
	return !sv_sides_have_base(&reading->scan->options) || !sv_file_is_directory(path) ||
	       sv_directory_walk(path, visit_kustomization, &search, err);
}

/* -f passes over kustomizations, but whatever applies the folder may not. */
static void check_kustomizations(const struct reading *reading, const char *side, const char *other)
{
	sv_json_each_member(digest, path, sv_at(reading->kustomizations, side))
		if (!sv_at(reading->kustomizations, other, digest))
			sv_findings_gap_format(
				reading->findings, SV_MANAGEMENT, SV_UNSUPPORTED,
				"%s differs from the base, and -f does not build it; "
				"use -k",
				sv_json_text_peek(path));
}

/* A change may mend a broken file, which nothing can have applied. */
static bool add_before(struct reading *reading, const char *path, bool built, struct sv_error *err)
{
	const char *rest = path + strlen(reading->path);
	bool parted = *rest && *rest != '/' && !sv_ends(reading->shown, "/");
	sv_auto_free char *file = sv_format("%s%s%s", reading->shown, parted ? "/" : "", rest);
	sv_auto_error cause = {0};
	json_auto_t *entries = read_path(reading->scan, path, built, &cause);
	if (!entries && cause.code != SV_INVALID && cause.code != SV_RENDER_FAILED)
		return sv_fail_from(err, &cause);
	if (!entries)
		sv_findings_note(reading->findings, SV_NO_PLACE,
				 "%s is broken in the base, so nothing counts as removed from it",
				 file);
	sv_json_each(entry, entries) {
		sv_json_set_text(entry, "file", file);
		json_array_append(reading->sides->before, entry);
	}
	return true;
}

static bool add_file_before(void *reading, const char *path, struct sv_error *err)
{
	return add_before(reading, path, false, err);
}

static bool read_before(struct reading reading, bool built, struct sv_error *err)
{
	if (built)
		return add_before(&reading, reading.path, true, err);
	return find_kustomizations(&reading, "before", reading.path, err) &&
	       sv_manifest_files_each(reading.path, reading.scan->options.recursive,
				      add_file_before, &reading, err);
}

static bool read_after(struct reading *reading, const char *path, bool built, struct sv_error *err)
{
	json_auto_t *entries = read_path(reading->scan, path, built, err);
	return entries && json_array_extend(reading->sides->after, entries) == 0 &&
	       (built || find_kustomizations(reading, "after", path, err));
}

static bool is_there(const char *path, bool built)
{
	sv_auto_free char *kustomization = built ? sv_kustomization_path(path) : NULL;
	return built ? kustomization != NULL : sv_file_exists(path);
}

/* The change may add the path itself, or remove it. */
static bool read_with_revision(struct reading *reading, const char *path, bool built,
			       struct sv_error *err)
{
	if (sv_equal(path, "-"))
		return sv_fail(err, SV_INVALID,
			       "standard input has no git revision; give --base a file instead");
	sv_auto_free char *earlier = sv_revision_path(&reading->sides->revision, path, err);
	if (!earlier)
		return sv_fail_within(err, "--base-ref %s", reading->sides->revision.name);
	if (!is_there(earlier, built))
		return read_after(reading, path, built, err);
	struct reading base = *reading;
	base.path = earlier;
	base.shown = path;
	return read_before(base, built, err) &&
	       (!sv_file_exists(path) || read_after(reading, path, built, err));
}

static bool read_files(struct reading *reading, struct sv_error *err)
{
	const struct sv_options *options = &reading->scan->options;
	bool (*read)(struct reading *, const char *, bool, struct sv_error *) =
		options->base_ref ? read_with_revision : read_after;
	sv_json_each(name, options->filename)
		if (!read(reading, sv_json_text_peek(name), false, err))
			return false;
	return sv_empty(options->kustomize) || read(reading, options->kustomize, true, err);
}

static void add_source_before(struct sv_sides *sides, const char *source, const char *directory)
{
	json_array_append_new(sides->sources_before, sv_json_format("%s=%s", source, directory));
}

static bool read_revision_sources(struct reading *reading, struct sv_error *err)
{
	struct sv_revision *revision = &reading->sides->revision;
	sv_json_each_member(source, directory, reading->scan->checkouts) {
		sv_auto_free char *earlier =
			sv_revision_path(revision, sv_json_text_peek(directory), err);
		if (!earlier || !sv_directory_make(earlier, err))
			return sv_fail_within(err, "--base-ref %s", revision->name);
		add_source_before(reading->sides, source, earlier);
	}
	if (revision->is_ahead)
		sv_findings_note(reading->findings, SV_NO_PLACE,
				 "%s has commits that HEAD lacks, and they show as undone; merge "
				 "them, or pass --base-ref %s... to start where the two parted",
				 revision->name, revision->name);
	return true;
}

static bool read_source_base(struct reading *reading, const char *text, struct sv_error *err)
{
	json_auto_t *texts = json_pack("[o]", sv_json_string(text));
	sv_auto_error cause = {0};
	json_auto_t *named = sv_checkouts_read(texts, &cause);
	if (!named)
		return sv_fail(err, SV_INVALID, "there is no such file or directory");
	sv_json_each_member(source, directory, named) {
		if (!sv_at(reading->scan->checkouts, source))
			return sv_fail(err, SV_INVALID, "give --source %s=DIR as well", source);
		add_source_before(reading->sides, source, sv_json_text_peek(directory));
	}
	return true;
}

static bool read_base(struct reading reading, const char *path, struct sv_error *err)
{
	const struct sv_options *options = &reading.scan->options;
	const json_t *checkouts = reading.scan->checkouts;
	reading.path = reading.shown = path;
	if (!sv_file_exists(path) && !sv_equal(path, "-"))
		return read_source_base(&reading, path, err);
	if (sv_options_have_files(options)) {
		bool built = !sv_empty(options->kustomize) && is_there(path, true);
		if (!built && !json_array_size(options->filename))
			return sv_fail(err, SV_INVALID, "it has no kustomization.yaml, as -k has");
		return read_before(reading, built, err);
	}
	if (json_object_size(checkouts) != 1 || !sv_file_is_directory(path))
		return sv_fail(err, SV_INVALID,
			       "say which --source it is the base of: KIND/NAMESPACE/NAME=DIR");
	add_source_before(reading.sides,
			  json_object_iter_key(json_object_iter((json_t *)checkouts)), path);
	return true;
}

static bool check_objects(const struct reading *reading, struct sv_error *err)
{
	const struct sv_options *options = &reading->scan->options;
	if (!sv_options_have_files(options) || json_array_size(reading->sides->before))
		return true;
	if (!json_array_size(reading->sides->after))
		return sv_proposal_fail_empty(options, err);
	if (sv_sides_have_base(options))
		sv_findings_note(reading->findings, SV_NO_PLACE,
				 "the base has no objects, so nothing counts as removed");
	return true;
}

bool sv_sides_read(struct sv_sides *sides, const struct sv_scan *scan, struct sv_findings *findings,
		   struct sv_error *err)
{
	const struct sv_options *options = &scan->options;
	bool proposes = sv_sides_have_base(options) ||
			(options->only_proposed && !sv_sides_have_objects(options));
	*sides = (struct sv_sides){json_array(),
				   json_array(),
				   json_array(),
				   proposes && json_array_size(options->source),
				   {options->base_ref, scan->run->cancelled}};
	json_auto_t *kustomizations = json_object();
	struct reading reading = {sides, scan, findings, kustomizations};
	if (!proposes)
		sv_json_each_member(source, directory, scan->checkouts)
			add_source_before(sides, source, sv_json_text_peek(directory));
	if (!read_files(&reading, err) ||
	    (options->base_ref && !read_revision_sources(&reading, err)))
		return false;
	sv_json_each(path, options->base)
		if (!read_base(reading, sv_json_text_peek(path), err))
			return sv_fail_within(err, "--base %s", sv_json_text_peek(path));
	check_kustomizations(&reading, "after", "before");
	check_kustomizations(&reading, "before", "after");
	return check_objects(&reading, err);
}

void sv_sides_clear(struct sv_sides *sides)
{
	json_decref(sides->after);
	json_decref(sides->before);
	json_decref(sides->sources_before);
	sv_revision_clear(&sides->revision);
}
