#include "controller/compat/deploys.h"

#include "base/text.h"
#include "controller/compat/running.h"

bool sv_compat_pauses_profiles(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 1, 0);
}

bool sv_compat_updates_leaving_summary(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 5, 0);
}

bool sv_compat_keeps_dry_run_summary(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 9, 0);
}

bool sv_compat_waits_for_dependents(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 14, 0);
}

bool sv_compat_has_older_stamps(const struct sv_cluster *cluster)
{
	return SV_RUNS_BEFORE(cluster, 1, 14, 0);
}

bool sv_compat_has_reference_tiers(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 2, 0);
}

bool sv_compat_recreates_by_force(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 13, 0);
}

const char *sv_compat_pruning_lacks_peek(const struct sv_cluster *cluster, const json_t *live,
					 bool local)
{
	if (SV_RUNS_BEFORE(cluster, 1, 2, 0) &&
	    !sv_at(live, "metadata", "labels", SV_KEY("reference-name")))
		return "label " SV_KEY("reference-name");
	if (local && SV_RUNS_BEFORE(cluster, 1, 14, 0) &&
	    !sv_object_has_annotation(live, SV_KEY("clustersummary")))
		return "annotation " SV_KEY("clustersummary");
	return NULL;
}

bool sv_compat_hashes_exclusions(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 3, 0);
}

bool sv_compat_hashes_rendered_patches(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 5, 0);
}

bool sv_compat_omits_empty_names(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 13, 0);
}

bool sv_compat_always_caches_secrets(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 14, 0);
}

enum sv_hash_recipe sv_compat_hash_recipe(const struct sv_cluster *cluster)
{
	if (SV_RUNS_BEFORE(cluster, 1, 7, 0))
		return SV_RECIPE_OTHER;
	if (sv_compat_may_run(cluster->install, cluster, SV_SVELTOS(1, 14, 1),
			      SV_SVELTOS(UINT64_MAX, 0, 0)))
		return SV_RECIPE_GUESSED;
	return sv_compat_omits_empty_names(cluster) ? SV_RECIPE_EXACT : SV_RECIPE_CLOSE;
}

bool sv_compat_patches_sources_whole(const struct sv_cluster *cluster)
{
	return SV_RUNS_BEFORE(cluster, 1, 3, 0);
}

bool sv_compat_skips_patches_whole(const struct sv_cluster *cluster)
{
	return !SV_RUNS_BEFORE(cluster, 1, 3, 0) && SV_RUNS_BEFORE(cluster, 1, 10, 0);
}

const char *sv_compat_flux_version_peek(const struct sv_cluster *cluster, const char *kind)
{
	return !sv_equal(kind, "GitRepository") && SV_RUNS_BEFORE(cluster, 1, 7, 0) ? "v1beta2"
										    : "v1";
}
