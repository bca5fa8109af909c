#include "commands/render/inputs.h"

#include "desired/desired.h"
#include "desired/proposal/installed.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"

void sv_render_inputs_clear(struct sv_render_inputs *inputs)
{
	sv_proposal_free(inputs->proposal);
}

bool sv_render_inputs_hold(const struct sv_render_inputs *inputs, bool (*is)(const json_t *object))
{
	sv_json_each(object, inputs->proposal ? inputs->proposal->objects : NULL)
		if (is(object))
			return true;
	return false;
}

bool sv_render_inputs_name(const struct sv_render_inputs *inputs, const struct sv_profile *profile)
{
	if (!profile->object || !profile->selected)
		return false;
	return inputs->scan->selection->profiles.count ||
	       (inputs->proposal && sv_proposal_has(inputs->proposal, sv_ref_of(profile->object)));
}

static void start_over(struct sv_render_inputs *inputs, struct sv_findings *findings)
{
	sv_scan_restart(inputs->scan);
	sv_findings_clear(findings);
	sv_render_inputs_clear(inputs);
	*inputs = (struct sv_render_inputs){inputs->scan};
}

static bool load_offline(struct sv_render_inputs *inputs, const json_t *files,
			 struct sv_findings *findings, struct sv_error *err)
{
	start_over(inputs, findings);
	inputs->offline = true;
	inputs->proposal = sv_proposal_new(files, "default");
	sv_scan_connect_offline(inputs->scan, inputs->proposal->objects);
	return sv_scan_load_sveltos(inputs->scan, SV_EXTENT_CLUSTERS, findings, err);
}

static bool has_sources(const struct sv_render_inputs *inputs, const struct sv_summary *summary)
{
	struct sv_renderer *renderer = inputs->scan->renderer;
	json_auto_t *sources = sv_summary_sources(renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(source);
		if (!sv_renderer_has_checkout(renderer, ref) &&
		    (sv_flux_kind_peek(ref.kind) || !sv_proposal_has(inputs->proposal, ref)))
			return false;
	}
	return true;
}

static bool files_suffice(const struct sv_render_inputs *inputs)
{
	struct sv_scan *scan = inputs->scan;
	const struct sv_fleet *fleet = scan->fleet;
	for (size_t p = 0; p < fleet->profile_count; p++) {
		for (size_t c = 0; fleet->profiles[p]->selected && c < fleet->cluster_count; c++) {
			if (!fleet->clusters[c]->selected ||
			    (!scan->selection->clusters.count &&
			     !sv_matcher_matches(sv_scan_matcher_peek(scan), fleet->profiles[p],
						 fleet->clusters[c])))
				continue;
			sv_auto(sv_summary_freep) struct sv_summary *summary =
				sv_summary_propose(fleet->profiles[p], fleet->clusters[c]);
			if (!has_sources(inputs, summary))
				return false;
		}
	}
	return sv_render_inputs_hold(inputs, sv_object_is_profile) &&
	       sv_render_inputs_hold(inputs, sv_object_is_cluster);
}

static bool load_overlaid(struct sv_render_inputs *inputs, const json_t *files,
			  struct sv_findings *findings, struct sv_error *err)
{
	struct sv_scan *scan = inputs->scan;
	start_over(inputs, findings);
	if (!sv_scan_connect(scan, err))
		return false;
	inputs->proposal = sv_proposal_new(files, sv_scan_default_namespace_peek(scan));
	return sv_proposal_check_installed(inputs->proposal, scan->access.cache, err) &&
	       sv_proposal_overlay(inputs->proposal, scan->access.cache, err) &&
	       sv_scan_load(scan, SV_EXTENT_CLUSTERS, findings, err) &&
	       (scan->fleet->installed ||
		sv_fail(err, SV_NOT_SERVED, "the current cluster does not have Sveltos"));
}

static bool load_files(struct sv_render_inputs *inputs, const json_t *files,
		       struct sv_findings *findings, struct sv_error *err)
{
	struct sv_scan *scan = inputs->scan;
	bool loaded = load_offline(inputs, files, findings, err);
	if (scan->options.offline || (loaded && !scan->access.snapshot && files_suffice(inputs)))
		return loaded;
	sv_auto_error cause = {0};
	if (load_overlaid(inputs, files, findings, &cause))
		return sv_fleet_check_selection(scan->fleet, scan->selection, err);
	if (!load_offline(inputs, files, findings, err))
		return sv_fail(err, err->code, "%s; only the files were read: %s", err->text,
			       cause.text);
	sv_findings_note(findings, SV_NO_PLACE, "only the files were read: %s", cause.text);
	return true;
}

bool sv_render_inputs_load(struct sv_render_inputs *inputs, struct sv_findings *findings,
			   struct sv_error *err)
{
	struct sv_scan *scan = inputs->scan;
	if (!sv_options_have_files(&scan->options))
		return scan->options.offline
			       ? sv_fail(err, SV_INVALID,
					 "--offline needs files; name them with -f")
			       : sv_scan_load_sveltos(scan, SV_EXTENT_SELECTED, findings, err);
	json_auto_t *files = sv_proposal_read(&scan->options, scan->run->access.options.secrets,
					      scan->run->cancelled, err);
	return files && sv_proposal_tolerate(files, err) &&
	       load_files(inputs, files, findings, err);
}
