#include "desired/footprint.h"

#include "desired/desired.h"
#include "desired/source/context.h"
#include "desired/source/flux.h"
#include "desired/source/patches.h"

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

static bool objects_differ(const struct sv_wanted_list *after, const struct sv_wanted_list *before)
{
	for (size_t i = 0; after->count == before->count && i < after->count; i++)
		if (!sv_json_equal(after->all[i].object, before->all[i].object) ||
		    !sv_json_equal(after->all[i].origin->subresources,
				   before->all[i].origin->subresources))
			return true;
	return after->count != before->count;
}

/* What is broken on both sides alike deploys on neither. What could not be read may differ. */
static bool problems_differ(const struct sv_desired *after, const struct sv_desired *before)
{
	for (size_t i = 0;
	     after->problem_count == before->problem_count && i < after->problem_count; i++) {
		const struct sv_error *error = &after->problems[i].error;
		if ((error->code != SV_SOURCE_MISSING && error->code != SV_RENDER_FAILED) ||
		    !sv_equal(error->text, before->problems[i].error.text))
			return true;
	}
	return after->problem_count != before->problem_count;
}

static bool releases_differ(const struct sv_desired *after, const struct sv_desired *before)
{
	for (size_t i = 0;
	     after->release_count == before->release_count && i < after->release_count; i++)
		if (!sv_json_equal(after->releases[i]->entry, before->releases[i]->entry) ||
		    !sv_json_equal(after->releases[i]->values, before->releases[i]->values))
			return true;
	return after->release_count != before->release_count;
}

static struct sv_desired *render_offline(struct sv_subject subject, enum sv_feature feature)
{
	return sv_desired_new(subject.renderer, subject.summary, feature,
			      &(struct sv_target){.helm = SV_HELM_STORED_ONLY});
}

static bool feature_differs(struct sv_subject after, struct sv_subject before,
			    enum sv_feature feature)
{
	sv_auto(sv_desired_freep) struct sv_desired *proposed = render_offline(after, feature);
	sv_auto(sv_desired_freep) struct sv_desired *unproposed = render_offline(before, feature);
	return objects_differ(&proposed->objects, &unproposed->objects) ||
	       releases_differ(proposed, unproposed) || problems_differ(proposed, unproposed);
}

static bool charts_differ(struct comparison *comparison)
{
	sv_json_each(entry, sv_spec_entries_peek(comparison->after->spec, SV_FEATURE_HELM))
		if (chart_differs(comparison, entry))
			return true;
	return false;
}

static bool patches_differ(const struct comparison *comparison)
{
	struct sv_patch_set after, before;
	return !sv_patch_set_read(comparison->after, &after) ||
	       !sv_patch_set_read(comparison->before, &before) ||
	       !sv_equal(after.hash, before.hash);
}

bool sv_renders_differ(struct sv_subject after, struct sv_subject before)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (feature_differs(after, before, feature))
			return true;
	sv_auto_pass proposed = sv_pass_begin(after.renderer, after.summary);
	sv_auto_pass unproposed = sv_pass_begin(before.renderer, before.summary);
	struct comparison comparison = {&proposed, &unproposed};
	return sv_spec_entries_peek(after.summary->spec, SV_FEATURE_HELM) &&
	       (charts_differ(&comparison) || patches_differ(&comparison));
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
	if (charts_differ(&comparison) || paths_differ(&comparison, SV_FEATURE_RESOURCES) ||
	    paths_differ(&comparison, SV_FEATURE_KUSTOMIZE))
		return true;
	/* A kustomization may read any file of the source. Equal builds run once for the fleet. */
	return comparison.differs_elsewhere &&
	       feature_differs((struct sv_subject){after, summary},
			       (struct sv_subject){before, summary}, SV_FEATURE_KUSTOMIZE);
}
