#include "commands/stale/stale.h"

#include "commands/stale/fleet_wanted.h"
#include "commands/stale/karmada.h"
#include "scan/members.h"

static bool selects_one_cluster(const struct sv_scan *scan)
{
	size_t selected = 0;
	for (size_t i = 0; i < scan->fleet->cluster_count; i++)
		selected += scan->fleet->clusters[i]->selected;
	for (size_t i = 0; i < scan->members.count; i++)
		selected += scan->members.all[i]->selected;
	return selected == 1;
}

static void index_clusters(struct sv_search *search)
{
	const struct sv_fleet *fleet = search->scan->fleet;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		sv_auto_free char *stamp = sv_cluster_stamp(fleet->clusters[i]);
		if (!sv_map_get_peek(&search->by_stamp, stamp))
			sv_map_put(&search->by_stamp, stamp, fleet->clusters[i]);
	}
}

static void search_sveltos(struct sv_scan *scan, struct sv_findings *findings)
{
	struct sv_search search = {scan, findings, sv_fleet_wanted_new(scan),
				   .local_objects = json_object(),
				   .one_cluster = selects_one_cluster(scan)};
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

static void search_karmada(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_auto(sv_dispatched_clear) struct sv_dispatched dispatched = {0};
	struct sv_search search = {scan, findings, .one_cluster = selects_one_cluster(scan),
				   .dispatched = &dispatched};
	if (sv_search_works(scan, &dispatched, findings))
		sv_scan_examine_members(scan,
					(struct sv_work){sv_search_member, &search, findings});
}

bool sv_stale_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load(scan, SV_EXTENT_CLUSTERS, findings, err) ||
	    !sv_scan_read_members(scan, findings, err))
		return false;
	scan->searches_management = !scan->selection->clusters.count && !scan->selection->labels;
	if (scan->has_members)
		search_karmada(scan, findings);
	if (scan->fleet->installed)
		search_sveltos(scan, findings);
	if (scan->selection->namespace)
		sv_findings_note(findings, SV_NO_PLACE, "only namespace %s was searched",
				 scan->selection->namespace);
	/* Last, since -p or -c may name what only its leftovers remember. */
	return sv_scan_check_selection(scan, scan->has_members, err);
}
