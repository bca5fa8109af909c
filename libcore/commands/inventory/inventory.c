#include "commands/inventory/inventory.h"

#include "commands/inventory/views.h"

bool sv_inventory_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const struct sv_options *options = &scan->options;
	if (options->usage && options->recorded)
		return sv_fail(err, SV_INVALID,
			       "--usage and --recorded ask different questions; give one of them");
	bool origin = scan->selection->objects.count && !options->usage && !options->recorded;
	if (!sv_scan_load_sveltos(scan, origin ? SV_EXTENT_CLUSTERS : SV_EXTENT_SELECTED, findings,
				  err))
		return false;
	sv_findings_set(findings, "view",
			json_string(options->usage ? "usage"
				    : origin       ? "origin"
						   : "deployed"));
	scan->searches_management = options->usage;
	if (options->usage)
		sv_usage_report(scan, findings);
	else
		sv_scan_examine(scan,
				scan->selection->profiles.count ? SV_INVOLVED_CLUSTERS
								: SV_SELECTED_CLUSTERS,
				(struct sv_work){origin ? sv_trace_report : sv_recorded_report,
						 NULL, findings});
	return true;
}
