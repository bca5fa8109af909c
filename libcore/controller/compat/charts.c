#include "controller/compat/charts.h"

bool sv_compat_templates_whole_entry(const struct sv_cluster *cluster)
{
	return SV_RUNS_BEFORE(cluster, 1, 0, 1);
}

bool sv_compat_templates_all_values(const struct sv_cluster *cluster)
{
	return SV_RUNS_BEFORE(cluster, 1, 2, 0);
}

bool sv_compat_sorts_values_keys(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 5, 0);
}

bool sv_compat_hashes_merged_values(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 5, 0);
}

bool sv_compat_adopts_without_upgrade(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 9, 0);
}

enum sv_patches_record sv_compat_patches_record(const struct sv_cluster *cluster)
{
	if (SV_RUNS_BEFORE(cluster, 1, 8, 0))
		return SV_PATCHES_UNRECORDED;
	return SV_RUNS_BEFORE(cluster, 1, 14, 0) ? SV_PATCHES_ATTEMPTED : SV_PATCHES_DEPLOYED;
}

enum sv_upgrade_method sv_compat_upgrade_method(const struct sv_cluster *cluster,
						const json_t *entry)
{
	bool helm_3 = sv_compat_runs_before(cluster->install, cluster, SV_FIRST_WITH_HELM_4);
	if (!sv_true_at(entry, "options", "upgradeOptions", "force"))
		return helm_3 ? SV_UPGRADE_PATCHES : SV_UPGRADE_APPLIES;
	return !helm_3 && sv_compat_runs_before(cluster->install, cluster,
						SV_FIRST_FORCING_WITH_HELM_4)
		       ? SV_UPGRADE_FAILS
		       : SV_UPGRADE_REPLACES;
}

bool sv_compat_gives_charts_extras(const struct sv_cluster *cluster)
{
	return sv_compat_runs_before(cluster->install, cluster, SV_FIRST_MISDIRECTING_EXTRAS);
}

bool sv_compat_awaits_heirs(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 10, 0);
}
