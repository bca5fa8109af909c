/* Which release of Sveltos serves a cluster. During an upgrade a shard may have two controllers. */
#pragma once

#include "fleet/fleet.h"
#include "template/go/semver.h"

#define SV_SVELTOS(major, minor, patch) (&(const struct sv_semver){{major, minor, patch}})

/*
 * For what could do harm: whether the controller may be of a release from `first` up to, but not,
 * `before`. A version such as "main", "v1.14" or a prerelease may be any release.
 */
bool sv_compat_may_run(const struct sv_install *install, const struct sv_cluster *cluster,
		       const struct sv_semver *first, const struct sv_semver *before);
/* For predictions: by the likeliest release. One that is unknown counts as the newest. */
bool sv_compat_runs_before(const struct sv_install *install, const struct sv_cluster *cluster,
			   const struct sv_semver *release);
#define SV_RUNS_BEFORE(cluster, major, minor, patch)                                               \
	sv_compat_runs_before((cluster)->install, cluster, SV_SVELTOS(major, minor, patch))
/* What to tell the user of a release that is newer or older than all known ones; else NULL. */
char *sv_compat_caveat(const struct sv_install *install);
