/* Sets a release against what its present ClusterSummary gives, with no proposed file laid over. */
#include "controller/compat/charts.h"
#include "controller/status.h"
#include "desired/helm/steps.h"
#include "desired/source/context.h"

static const json_t *entry_peek(struct sv_pass *before, const struct sv_wanted_release *release)
{
	sv_json_each(written, sv_spec_entries_peek(before->spec, SV_FEATURE_HELM)) {
		sv_auto_error ignored = {0}; /* then it was not deployed */
		const json_t *entry = sv_context_render_entry_peek(before, written, &ignored);
		struct sv_ref ref = sv_release_entry_ref(entry);
		if (sv_equal(ref.name, release->name) &&
		    sv_equal(ref.namespace, release->namespace))
			return entry;
	}
	return NULL;
}

struct sv_helm_edits sv_helm_edits_of(struct sv_pass *pass, const struct sv_wanted_release *release,
				      const struct sv_patch_set *patches)
{
	const struct sv_summary *present =
		sv_cluster_summary_peek(pass->cluster, pass->summary->profile);
	bool overlaid = !pass->unproposed && sv_cache_has_overlay(pass->renderer->options.cache);
	if (!present || !patches || !release->values ||
	    (present->spec == pass->spec && !overlaid) ||
	    sv_compat_patches_record(pass->cluster) == SV_PATCHES_DEPLOYED)
		return (struct sv_helm_edits){0};
	sv_auto_pass before = sv_pass_begin(pass->renderer, present);
	before.unproposed = true;
	struct sv_wanted_release deployed = {.entry = entry_peek(&before, release)};
	struct sv_patch_set deployed_patches;
	sv_auto_error ignored = {0};
	return (struct sv_helm_edits){
		.version = !sv_equal(sv_text_at(deployed.entry, "chartVersion"),
				     sv_text_at(release->entry, "chartVersion")),
		.values = !deployed.entry || !sv_helm_merge_values(&before, &deployed, &ignored) ||
			  !sv_json_equal(deployed.values, release->values),
		.patches = !sv_patch_set_read(&before, &deployed_patches) ||
			   !sv_equal(deployed_patches.hash, patches->hash),
	};
}
