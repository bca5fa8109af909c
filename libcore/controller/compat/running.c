#include "controller/compat/running.h"

#include <limits.h>

#include "base/text.h"

bool sv_compat_may_run(const struct sv_install *install, const struct sv_cluster *cluster,
		       const struct sv_semver *first, const struct sv_semver *before)
{
	bool seen = false;
	for (size_t i = 0; i < install->controller_count; i++) {
		const struct sv_controller *controller = &install->controllers[i];
		if (controller->role != SV_ROLE_ADDONS ||
		    !sv_equal(controller->shard, cluster->shard))
			continue;
		struct sv_semver release;
		if (!sv_semver_read(sv_slice_of(controller->version), &release) ||
		    release.stated < SV_SEMVER_NUMBERS || release.prerelease.length ||
		    release.metadata.length ||
		    (sv_semver_compare(&release, first) >= 0 &&
		     sv_semver_compare(&release, before) < 0))
			return true;
		seen = true;
	}
	return !seen;
}

bool sv_compat_runs_before(const struct sv_install *install, const struct sv_cluster *cluster,
			   const struct sv_semver *release)
{
	return !sv_compat_may_run(install, cluster, release, SV_SVELTOS(INT_MAX, 0, 0));
}
