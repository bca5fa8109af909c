#include "commands/inventory/inventory.h"

#include "commands/inventory/views.h"
#include "fleet/kind_names.h"
#include "karmada/binding.h"
#include "karmada/evidence/asked.h"
#include "scan/members.h"

/* Karmada's policies and bindings are in no member. They stand for what they have placed. */
static bool names_records(const struct sv_selection *selection)
{
	for (size_t i = 0; i < selection->objects.count; i++) {
		const char *kind = selection->objects.all[i].kind;
		if (kind && (sv_kind_is_named(kind, SV_BINDING_API, "ResourceBinding") ||
			     sv_kind_is_named(kind, SV_BINDING_API, "ClusterResourceBinding")))
			return true;
	}
	return sv_asks_for_policies(selection);
}

/* A tenant may read Karmada's bindings without its Clusters, so those are not required here. */
static bool load_records(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load(scan, SV_EXTENT_SELECTED, findings, err))
		return false;
	if (!scan->selection->profiles.count &&
	    !(scan->karmada = sv_plane_load_placed(scan->access.cache, scan->selection, err))) {
		if (!scan->fleet->installed)
			return false;
		sv_findings_gap(findings, SV_MANAGEMENT, err);
		sv_error_clear(err);
	}
	return sv_scan_check_selection(scan, scan->karmada && scan->karmada->installed, err);
}

static void report_sveltos(struct sv_scan *scan, bool origin, struct sv_findings *findings)
{
	if (scan->options.usage)
		sv_usage_report(scan, findings);
	else
		sv_scan_examine(scan,
				scan->selection->profiles.count ? SV_INVOLVED_CLUSTERS
								: SV_SELECTED_CLUSTERS,
				(struct sv_work){origin ? sv_trace_report : sv_recorded_report,
						 NULL, findings});
}

bool sv_inventory_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const struct sv_options *options = &scan->options;
	if (options->usage && options->recorded)
		return sv_fail(err, SV_INVALID,
			       "--usage and --recorded ask different questions; give one of them");
	bool origin = scan->selection->objects.count && !options->usage && !options->recorded &&
		      !names_records(scan->selection);
	if (!(origin ? sv_scan_load_members(scan, SV_EXTENT_CLUSTERS, findings, err)
		     : load_records(scan, findings, err)))
		return false;
	sv_findings_set(findings, "view",
			json_string(options->usage ? "usage"
				    : origin       ? "origin"
						   : "deployed"));
	scan->searches_management = options->usage;
	if (scan->fleet->installed)
		report_sveltos(scan, origin, findings);
	if (origin && scan->has_members)
		sv_member_trace_report(scan, findings);
	else if (!origin && scan->karmada && scan->karmada->installed)
		sv_placed_report(scan, findings);
	return true;
}
