#include "desired/footprint.h"

#include "desired/desired.h"
#include "desired/source/context.h"
#include "desired/source/flux.h"

struct comparison {
	struct sv_pass *after;
	struct sv_pass *before;
	bool differs_elsewhere; /* outside the path of the entry at hand */
};

static struct sv_files files_at(const struct sv_tree *tree, const char *path)
{
	const struct sv_file *file = sv_tree_file_peek(tree, path);
	return file ? (struct sv_files){file, 1} : sv_tree_below(tree, path);
}

static bool are_same(struct sv_files left, struct sv_files right)
{
	for (size_t i = 0; left.count == right.count && i < left.count; i++)
		if (!sv_equal(left.all[i].path, right.all[i].path) ||
		    !sv_equal(left.all[i].digest, right.all[i].digest))
			return false;
	return left.count == right.count;
}

static bool path_differs(struct comparison *comparison, struct sv_ref ref, const char *template)
{
	struct sv_pass *pass = comparison->after;
	sv_auto_error ignored = {0};
	if (!sv_flux_kind_peek(ref.kind) || !sv_context_resolve(pass, &ref, &ignored) ||
	    !sv_flux_rests_on_checkout(pass->renderer, ref))
		return false;
	const json_t *source;
	const struct sv_tree *after = sv_flux_tree_peek(pass, ref, &source, &ignored);
	const struct sv_tree *before =
		sv_flux_tree_peek(comparison->before, ref, &source, &ignored);
	if (!after || !before)
		return true;
	if (sv_equal(after->digest, before->digest))
		return false;
	comparison->differs_elsewhere = true;
	sv_auto_free char *written = sv_context_render(pass, "path", template, &ignored);
	sv_auto_free char *path = written ? sv_path_resolve("", written) : NULL;
	return !path || !are_same(files_at(after, path), files_at(before, path));
}

static bool chart_differs(struct comparison *comparison, const json_t *written)
{
	sv_auto_error ignored = {0};
	const json_t *entry = sv_context_render_entry_peek(comparison->after, written, &ignored);
	struct sv_ref ref;
	const char *path;
	if (!sv_flux_chart_url(comparison->after,
			       sv_text_at(entry ? entry : written, "repositoryURL"), &ref, &path))
		return false;
	comparison->differs_elsewhere = false;
	/* Its dependencies may lie anywhere in the source. */
	return path_differs(comparison, ref, path) ||
	       (comparison->differs_elsewhere &&
		sv_true_at(written, "options", "dependencyUpdate"));
}

/* A kustomization may read any file of the source. Equal builds run once for the whole fleet. */
static bool builds_differ(const struct comparison *comparison)
{
	const struct sv_summary *summary = comparison->after->summary;
	const struct sv_target offline = {0};
	sv_auto(sv_desired_freep) struct sv_desired *after = sv_desired_new(
		comparison->after->renderer, summary, SV_FEATURE_KUSTOMIZE, &offline);
	sv_auto(sv_desired_freep) struct sv_desired *before = sv_desired_new(
		comparison->before->renderer, summary, SV_FEATURE_KUSTOMIZE, &offline);
	if (!after->complete || !before->complete || after->objects.count != before->objects.count)
		return true;
	for (size_t i = 0; i < after->objects.count; i++)
		if (!sv_json_equal(after->objects.all[i].object, before->objects.all[i].object))
			return true;
	return false;
}

static bool paths_differ(struct comparison *comparison, enum sv_feature feature)
{
	comparison->differs_elsewhere = false;
	sv_json_each(entry, sv_spec_entries_peek(comparison->after->spec, feature))
		if (path_differs(comparison, sv_source_ref(entry), sv_text_at(entry, "path")))
			return true;
	return false;
}

bool sv_checkouts_differ(struct sv_renderer *after, struct sv_renderer *before,
			 const struct sv_summary *summary)
{
	sv_auto_pass proposed = sv_pass_begin(after, summary);
	sv_auto_pass unproposed = sv_pass_begin(before, summary);
	struct comparison comparison = {&proposed, &unproposed};
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM))
		if (chart_differs(&comparison, entry))
			return true;
	return paths_differ(&comparison, SV_FEATURE_RESOURCES) ||
	       paths_differ(&comparison, SV_FEATURE_KUSTOMIZE) ||
	       (comparison.differs_elsewhere && builds_differ(&comparison));
}
