/* How older releases act on a repair. A release that is not known may do any of it. */
#pragma once

#include "fleet/fleet.h"

/*
 * Up to v1.13 the controller retries a release that is not `deployed` as an install. When the Helm
 * feature has a failure on record, that begins with an uninstall.
 */
bool sv_compat_uninstalls_on_retry(const struct sv_install *install,
				   const struct sv_cluster *cluster);
/*
 * Whether a deploy upgrades every Helm release, changed or not. It does with drift detection up to
 * v1.13, with patches from v1.8 to v1.13, and always in v1.8.0.
 */
bool sv_compat_upgrades_every_release(const struct sv_install *install,
				      const struct sv_summary *summary);
