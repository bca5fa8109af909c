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
/* For predictions: true only on evidence, so that an unknown release counts as the newest. */
bool sv_compat_runs_before(const struct sv_install *install, const struct sv_cluster *cluster,
			   const struct sv_semver *release);
