#include "controller/compat/repairs.h"

#include "controller/compat/running.h"

bool sv_compat_uninstalls_on_retry(const struct sv_install *install,
				   const struct sv_cluster *cluster)
{
	return !cluster->pull &&
	       sv_compat_may_run(install, cluster, SV_SVELTOS(0, 0, 0), SV_SVELTOS(1, 14, 0));
}

bool sv_compat_upgrades_every_release(const struct sv_install *install,
				      const struct sv_summary *summary)
{
	const json_t *spec = summary->spec;
	if (sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION)
		return sv_compat_may_run(install, summary->cluster, SV_SVELTOS(0, 0, 0),
					 SV_SVELTOS(1, 14, 0));
	bool patched = json_array_size(sv_at(spec, "patches")) ||
		       json_array_size(sv_at(spec, "patchesFrom"));
	return sv_compat_may_run(install, summary->cluster, SV_SVELTOS(1, 8, 0),
				 patched ? SV_SVELTOS(1, 14, 0) : SV_SVELTOS(1, 8, 1));
}
