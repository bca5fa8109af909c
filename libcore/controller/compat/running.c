#include "controller/compat/running.h"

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
	int64_t running = install ? sv_install_release(install, cluster->shard).number : 0;
	const uint64_t *numbers = release->numbers;
	return running && running < SV_V(numbers[SV_SEMVER_MAJOR], numbers[SV_SEMVER_MINOR],
					 (int64_t)numbers[SV_SEMVER_PATCH]);
}

char *sv_compat_caveat(const struct sv_install *install)
{
	struct sv_installed release = sv_install_release(install, NULL);
	if (!release.evidence ||
	    (release.number >= SV_OLDEST_KNOWN && release.number < SV_FIRST_UNKNOWN))
		return NULL;
	sv_auto_free char *oldest = sv_version_minor_text(SV_OLDEST_KNOWN);
	sv_auto_free char *newest = sv_version_minor_text(SV_FIRST_UNKNOWN - 1);
	if (release.number < SV_OLDEST_KNOWN)
		return sv_format("Sveltos %s is older than this plugin knows; it is taken to "
				 "behave as %s does",
				 release.name, oldest);
	return sv_format("Sveltos %s is newer than this plugin knows; it is taken to behave as %s "
			 "does. Look for a newer kubectl-sveltos",
			 release.name, newest);
}
