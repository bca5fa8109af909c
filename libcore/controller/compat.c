#include "controller/compat.h"

#include "base/text.h"
#include "template/go/semver.h"

#define RELEASE(major, minor, patch) (&(const struct sv_semver){{major, minor, patch}})

/*
 * Whether the cluster's controller may be of a release from `first` up to, but not, `before`.
 * "main", "v1.14" or a prerelease may be any. While Sveltos is being replaced, a shard may have
 * two.
 */
static bool may_run(const struct sv_install *install, const struct sv_cluster *cluster,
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

bool sv_compat_uninstalls_on_retry(const struct sv_install *install,
				   const struct sv_cluster *cluster)
{
	return !cluster->pull && may_run(install, cluster, RELEASE(0, 0, 0), RELEASE(1, 14, 0));
}

bool sv_compat_upgrades_every_release(const struct sv_install *install,
				      const struct sv_summary *summary)
{
	const json_t *spec = summary->spec;
	if (sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION)
		return may_run(install, summary->cluster, RELEASE(0, 0, 0), RELEASE(1, 14, 0));
	bool patched = json_array_size(sv_at(spec, "patches")) ||
		       json_array_size(sv_at(spec, "patchesFrom"));
	return may_run(install, summary->cluster, RELEASE(1, 8, 0),
		       patched ? RELEASE(1, 14, 0) : RELEASE(1, 8, 1));
}

bool sv_compat_is_local(const json_t *object)
{
	const char *type = sv_object_annotation(object, SV_KEY("deploymenttype"));
	return *type ? sv_equal(type, "Local")
		     : *sv_object_annotation(object, SV_KEY("clustersummary"));
}

const char *sv_compat_owner_name_peek(const char *stamped)
{
	const char *slash = strchr(stamped, '/');
	return slash ? slash + 1 : stamped;
}
