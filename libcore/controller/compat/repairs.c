#include "controller/compat/repairs.h"

#include <limits.h>

#include "controller/compat/charts.h"

#define OLDEST SV_SVELTOS(0, 0, 0)
#define ENDLESS SV_SVELTOS(INT_MAX, 0, 0)

static enum sv_odds runs(const struct sv_install *install, const struct sv_cluster *cluster,
			 const struct sv_semver *first, const struct sv_semver *before)
{
	if (!sv_compat_may_run(install, cluster, first, before))
		return SV_NEVER;
	bool earlier = sv_semver_compare(OLDEST, first) < 0 &&
		       sv_compat_may_run(install, cluster, OLDEST, first);
	bool later = sv_semver_compare(before, ENDLESS) < 0 &&
		     sv_compat_may_run(install, cluster, before, ENDLESS);
	if (!earlier && !later)
		return SV_SURELY;
	bool likely = !sv_compat_runs_before(install, cluster, first) &&
		      (sv_semver_compare(before, ENDLESS) == 0 ||
		       sv_compat_runs_before(install, cluster, before));
	return likely ? SV_LIKELY : SV_MAYBE;
}

enum sv_odds sv_compat_uses_helm_3(const struct sv_install *install,
				   const struct sv_cluster *cluster)
{
	return runs(install, cluster, OLDEST, SV_FIRST_WITH_HELM_4);
}

enum sv_odds sv_compat_uninstalls_on_retry(const struct sv_install *install,
					   const struct sv_cluster *cluster)
{
	return cluster->pull ? SV_NEVER : runs(install, cluster, OLDEST, SV_SVELTOS(1, 14, 0));
}

enum sv_odds sv_compat_uninstalls_pending(const struct sv_install *install,
					  const struct sv_cluster *cluster)
{
	return runs(install, cluster, OLDEST, SV_SVELTOS(1, 6, 0));
}

enum sv_odds sv_compat_uninstalls_undeployed(const struct sv_install *install,
					     const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_SVELTOS(1, 6, 0), ENDLESS);
}

enum sv_odds sv_compat_fails_forced_upgrade(const struct sv_install *install,
					    const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_FIRST_WITH_HELM_4, SV_FIRST_FORCING_WITH_HELM_4);
}

enum sv_odds sv_compat_upgrades_every_release(const struct sv_install *install,
					      const struct sv_summary *summary, const char **rule)
{
	const json_t *spec = summary->spec;
	if (sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION) {
		*rule = "Sveltos up to v1.13 upgrades every release of a profile that detects "
			"drift";
		return runs(install, summary->cluster, OLDEST, SV_SVELTOS(1, 14, 0));
	}
	bool patched = json_array_size(sv_at(spec, "patches")) ||
		       json_array_size(sv_at(spec, "patchesFrom"));
	*rule = patched ? "Sveltos v1.8 to v1.13 upgrades every release of a profile with patches"
			: "Sveltos v1.8.0 upgrades every release of a profile";
	return runs(install, summary->cluster, SV_SVELTOS(1, 8, 0),
		    patched ? SV_SVELTOS(1, 14, 0) : SV_SVELTOS(1, 8, 1));
}

bool sv_compat_resolves_version(const struct sv_install *install, const struct sv_cluster *cluster,
				bool has_dependencies, bool takes_app_version)
{
	return (has_dependencies &&
		!sv_compat_runs_before(install, cluster, SV_SVELTOS(1, 6, 1))) ||
	       (takes_app_version && !sv_compat_runs_before(install, cluster, SV_SVELTOS(1, 3, 0)));
}

enum sv_odds sv_compat_misdirects_extras(const struct sv_install *install,
					 const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_FIRST_MISDIRECTING_EXTRAS, ENDLESS);
}

enum sv_odds sv_compat_knows_needs_redeploy(const struct sv_install *install,
					    const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_SVELTOS(1, 14, 0), ENDLESS);
}

enum sv_odds sv_compat_hears_retrigger(const struct sv_install *install,
				       const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_SVELTOS(1, 5, 0), ENDLESS);
}

enum sv_odds sv_compat_rehashes_on_start(const struct sv_install *install,
					 const struct sv_cluster *cluster)
{
	return runs(install, cluster, SV_SVELTOS(1, 5, 0), ENDLESS);
}
