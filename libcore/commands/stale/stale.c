/* `stale`: what is left over, with the evidence and whether `prune` may delete it. */
#include "commands/stale/fleet_wanted.h"
#include "desired/desired.h"

const struct sv_option sv_stale_options[] = {
	{"includeNamespaces", SV_OPTION_SWITCH},
	{"includeCrds", SV_OPTION_SWITCH},
	{"includeVolumes", SV_OPTION_SWITCH},
	{"allowEmpty", SV_OPTION_SWITCH},
	{0},
};

bool sv_search_covers(const struct sv_search *search, const char *key)
{
	const struct sv_selection *selection = search->run->selection;
	return !selection->clusters.count && !selection->labels && sv_selects_shard(selection, key);
}

static void index_clusters(struct sv_search *search)
{
	const struct sv_fleet *fleet = search->run->fleet;
	size_t selected = 0;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		sv_auto_free char *stamp = sv_cluster_stamp(fleet->clusters[i]);
		if (!sv_map_get_peek(&search->by_stamp, stamp))
			sv_map_put(&search->by_stamp, stamp, fleet->clusters[i]);
		selected += fleet->clusters[i]->selected;
	}
	search->one_cluster = selected == 1;
}

static bool search_sveltos(struct sv_search *search, struct sv_error *err)
{
	struct sv_run *run = search->run;
	struct sv_management_cache *cache = run->access.cache;
	search->renderer = sv_run_renderer(run, err);
	if (!search->renderer)
		return false;
	search->matcher = sv_matcher_new(run->fleet, cache);
	search->records = sv_records_new(run->fleet, cache);
	search->locals = sv_locals_new(run->fleet);
	search->wanted = sv_fleet_wanted_new(run, search->renderer);
	search->local_objects = json_object();
	index_clusters(search);

	sv_search_local_objects(search);
	sv_run_each_cluster(run, SV_EACH_SELECTED, sv_search_cluster, search);
	sv_search_abandoned_local_objects(search);
	sv_search_records(search);

	sv_map_clear(&search->by_stamp, NULL);
	json_decref(search->local_objects);
	sv_fleet_wanted_free(search->wanted);
	sv_locals_free(search->locals);
	sv_records_free(search->records);
	sv_matcher_free(search->matcher);
	sv_renderer_free(search->renderer);
	return true;
}

static bool run_stale(struct sv_run *run, struct sv_error *err)
{
	if (!sv_run_load_any(run, SV_EXTENT_CLUSTERS, err))
		return false;
	run->searches_management = !run->selection->clusters.count && !run->selection->labels;
	struct sv_search search = {run};
	bool karmada = sv_search_works(&search);
	if (run->fleet->installed && !search_sveltos(&search, err))
		return false;
	if (run->selection->namespace)
		sv_report_note(run->report, json_object(), "only namespace %s was searched",
			       run->selection->namespace);
	/* Last, since -p may name a profile that only its leftovers remember. */
	struct sv_fleet fleet = *run->fleet;
	fleet.installed |= karmada;
	return sv_fleet_check_selection(&fleet, run->selection, err);
}

const struct sv_command sv_command_stale = {
	.name = "stale",
	.report_kind = "StaleReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES |
		  SV_TAKES_FINDINGS | SV_TAKES_ACCEPT,
	.options = sv_stale_options,
	.outcome_key = "verdict",
	.outcomes = (const struct sv_outcome[]){{"Unwanted", SV_FINDING},
						{"Orphaned", SV_FINDING},
						{"LeftoverClassifier", SV_FINDING},
						{"LeftoverRecord", SV_FINDING},
						{"LeftBehind", SV_LISTED},
						{0}},
	.run = run_stale,
};
