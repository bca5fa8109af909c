/* Where `render` reads from: the management cluster, the user's files, or one over the other. */
#include "commands/render/render.h"
#include "desired/desired.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"

void sv_rendering_close(struct sv_rendering *rendering)
{
	sv_renderer_free(rendering->renderer);
	sv_matcher_free(rendering->matcher);
	sv_proposal_free(rendering->proposal);
	*rendering = (struct sv_rendering){0};
}

bool sv_rendering_holds(const struct sv_rendering *rendering, bool (*is)(const json_t *object))
{
	sv_json_each(object, rendering->proposal ? rendering->proposal->objects : NULL) {
		if (is(object))
			return true;
	}
	return false;
}

bool sv_rendering_names(const struct sv_rendering *rendering, const struct sv_run *run,
			const struct sv_profile *profile)
{
	if (!profile->object || !profile->selected)
		return false;
	return run->selection->profiles.count ||
	       (rendering->proposal &&
		sv_proposal_has(rendering->proposal, sv_ref_of(profile->object)));
}

static bool equip(struct sv_rendering *rendering, struct sv_run *run, struct sv_error *err)
{
	rendering->matcher = sv_matcher_new(run->fleet, run->access.cache);
	rendering->renderer = sv_run_renderer(run, err);
	return rendering->renderer != NULL;
}

static bool open_offline(struct sv_rendering *rendering, struct sv_run *run, const json_t *files,
			 struct sv_error *err)
{
	sv_rendering_close(rendering);
	sv_run_restart(run);
	rendering->offline = true;
	rendering->proposal = sv_proposal_new(files, "default");
	sv_run_connect_offline(run, rendering->proposal->objects);
	return sv_run_load(run, SV_EXTENT_CLUSTERS, err) && equip(rendering, run, err);
}

static bool has_sources(const struct sv_rendering *rendering, const struct sv_summary *summary)
{
	json_auto_t *sources = sv_summary_sources(rendering->renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(source);
		if (!sv_renderer_has_checkout(rendering->renderer, ref) &&
		    (sv_flux_kind_peek(ref.kind) || !sv_proposal_has(rendering->proposal, ref)))
			return false;
	}
	return true;
}

static bool files_suffice(const struct sv_rendering *rendering, const struct sv_run *run)
{
	const struct sv_fleet *fleet = run->fleet;
	for (size_t p = 0; p < fleet->profile_count; p++) {
		for (size_t c = 0; fleet->profiles[p]->selected && c < fleet->cluster_count; c++) {
			sv_auto_error ignored = {0};
			bool matches = false;
			sv_matcher_test(rendering->matcher, fleet->profiles[p], fleet->clusters[c],
					&matches, &ignored);
			if (!fleet->clusters[c]->selected ||
			    (!matches && !run->selection->clusters.count))
				continue;
			sv_auto(sv_summary_freep) struct sv_summary *summary =
				sv_summary_propose(fleet->profiles[p], fleet->clusters[c]);
			if (!has_sources(rendering, summary))
				return false;
		}
	}
	return sv_rendering_holds(rendering, sv_object_is_profile) &&
	       sv_rendering_holds(rendering, sv_object_is_cluster);
}

static bool open_overlaid(struct sv_rendering *rendering, struct sv_run *run, const json_t *files,
			  struct sv_error *err)
{
	sv_rendering_close(rendering);
	struct sv_endpoint *files_alone = run->access.management;
	run->access.management = NULL;
	sv_run_restart(run);
	sv_endpoint_free(files_alone);
	if (!sv_run_connect(run, err))
		return false;
	rendering->proposal = sv_proposal_new(files, sv_run_default_namespace_peek(run));
	return sv_proposal_overlay(rendering->proposal, run->access.cache, err) &&
	       sv_run_load_any(run, SV_EXTENT_CLUSTERS, err) &&
	       (run->fleet->installed ||
		sv_fail(err, SV_NOT_SERVED, "the current cluster does not have Sveltos"));
}

static bool open_files(struct sv_rendering *rendering, struct sv_run *run, const json_t *files,
		       struct sv_error *err)
{
	bool opened = open_offline(rendering, run, files, err);
	if (sv_true_at(run->request, "offline") ||
	    (opened && !run->access.snapshot && files_suffice(rendering, run)))
		return opened;
	sv_auto_error cause = {0};
	if (open_overlaid(rendering, run, files, &cause))
		return sv_fleet_check_selection(run->fleet, run->selection, err) &&
		       equip(rendering, run, err);
	if (!open_offline(rendering, run, files, err))
		return sv_fail(err, err->code, "%s; only the files were read: %s", err->text,
			       cause.text);
	sv_report_note(run->report, json_object(), "only the files were read: %s", cause.text);
	return true;
}

bool sv_rendering_open(struct sv_rendering *rendering, struct sv_run *run, struct sv_error *err)
{
	if (!json_array_size(sv_at(run->request, "filename")) &&
	    !sv_at(run->request, "kustomize")) {
		if (sv_true_at(run->request, "offline"))
			return sv_fail(err, SV_INVALID, "--offline needs files; name them with -f");
		return sv_run_load(run, SV_EXTENT_SELECTED, err) && equip(rendering, run, err);
	}
	json_auto_t *files = sv_proposal_read(run->request, run->secrets, run->cancelled, err);
	return files && open_files(rendering, run, files, err);
}
