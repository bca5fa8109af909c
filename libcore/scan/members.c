#include "scan/members.h"

#include "karmada/binding.h"

bool sv_scan_check_selection(const struct sv_scan *scan, bool has_karmada, struct sv_error *err)
{
	const struct sv_selection *selection = scan->selection;
	if (scan->fleet->installed || selection->profiles.count)
		return sv_fleet_check_selection(scan->fleet, selection, err);
	if (!has_karmada)
		return sv_fail(err, SV_NOT_SERVED,
			       "this cluster serves neither Sveltos' ClusterSummaries nor "
			       "Karmada's ResourceBindings; choose the management cluster or the "
			       "Karmada control plane with --context or --kubeconfig");
	const struct sv_pattern *unmatched = sv_patterns_unmatched_peek(&selection->clusters);
	if (!unmatched && (!selection->labels || selection->any_cluster_matched))
		return true;
	return sv_fail(err, SV_NOT_FOUND,
		       "no member cluster matches %s %s; `kubectl get clusters.cluster.karmada.io "
		       "--show-labels` lists them",
		       unmatched ? "-c" : "-l",
		       unmatched ? unmatched->text : selection->label_text);
}

/* Someone who names only Sveltos' clusters or profiles may have no right to Karmada's. */
static bool may_select_members(const struct sv_selection *selection)
{
	bool named = !selection->clusters.count;
	for (size_t i = 0; i < selection->clusters.count; i++) {
		const struct sv_pattern *pattern = &selection->clusters.all[i];
		named |= sv_pattern_matches(pattern, SV_MEMBER_TYPE, "", pattern->name);
	}
	return named && !selection->profiles.count;
}

static bool list_members(struct sv_scan *scan, struct sv_error *err)
{
	struct sv_management_cache *cache = scan->access.cache;
	bool served = false;
	if (scan->has_members || (scan->fleet->installed && !may_select_members(scan->selection)))
		return true;
	if (!sv_cache_serves(cache, SV_BINDING_API, "ResourceBinding", &served, err))
		return sv_fail_within(err, "cannot tell whether the server has Karmada");
	if (served && !sv_members_load(&scan->members, cache, scan->selection, err))
		return sv_fail_within(err, "cannot list Karmada's members");
	scan->has_members = served;
	return true;
}

bool sv_scan_read_members(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (list_members(scan, err))
		return true;
	if (!scan->fleet->installed)
		return false;
	if (findings)
		sv_findings_gap(findings, SV_MANAGEMENT, err);
	sv_error_clear(err);
	return true;
}

bool sv_scan_load_members(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
			  struct sv_error *err)
{
	return sv_scan_load(scan, extent, findings, err) &&
	       sv_scan_read_members(scan, findings, err) &&
	       sv_scan_check_selection(scan, scan->has_members, err);
}

void sv_scan_examine_members(struct sv_scan *scan, struct sv_work work)
{
	sv_scan_examine_among(scan, scan->members.all, scan->members.count, SV_SELECTED_CLUSTERS,
			      work);
}
