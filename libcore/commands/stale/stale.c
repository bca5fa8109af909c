#include "commands/stale/stale.h"

#include "commands/stale/fleet_wanted.h"

static void index_clusters(struct sv_search *search)
{
	const struct sv_fleet *fleet = search->scan->fleet;
	size_t selected = 0;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		sv_auto_free char *stamp = sv_cluster_stamp(fleet->clusters[i]);
		if (!sv_map_get_peek(&search->by_stamp, stamp))
			sv_map_put(&search->by_stamp, stamp, fleet->clusters[i]);
		selected += fleet->clusters[i]->selected;
	}
	search->one_cluster = selected == 1;
}

static void search_sveltos(struct sv_scan *scan, struct sv_findings *findings)
{
	struct sv_search search = {scan, findings, sv_fleet_wanted_new(scan),
				   .local_objects = json_object()};
	index_clusters(&search);
	sv_search_local_objects(&search);
	sv_scan_examine(scan, SV_SELECTED_CLUSTERS,
			(struct sv_work){sv_search_cluster, &search, findings});
	sv_search_abandoned_local_objects(&search);
	sv_search_records(&search);
	sv_map_clear(&search.by_stamp, NULL);
	json_decref(search.local_objects);
	sv_fleet_wanted_free(search.wanted);
}

bool sv_stale_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load(scan, SV_EXTENT_CLUSTERS, findings, err))
		return false;
	scan->searches_management = !scan->selection->clusters.count && !scan->selection->labels;
	bool karmada = sv_search_works(scan, findings);
	if (scan->fleet->installed)
		search_sveltos(scan, findings);
	if (scan->selection->namespace)
		sv_findings_note(findings, SV_NO_PLACE, "only namespace %s was searched",
				 scan->selection->namespace);
	/* Last, since -p may name a profile that only its leftovers remember. */
	struct sv_fleet fleet = *scan->fleet;
	fleet.installed |= karmada;
	return sv_fleet_check_selection(&fleet, scan->selection, err);
}
