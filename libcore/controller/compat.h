/* What older releases of Sveltos do differently. A release that is not known may do any of it. */
#pragma once

#include "fleet/fleet.h"

/*
 * Up to v1.13 the controller retries a release that is not `deployed` as an install. When the Helm
 * feature has a failure on record, that begins with an uninstall.
 */
bool sv_compat_uninstalls_on_retry(const struct sv_install *install,
				   const struct sv_cluster *cluster);
/*
 * Up to v1.13 a pass in drift mode upgrades every release, changed or not. From v1.8 to v1.13 so
 * does one with patches, and in v1.8.0 any.
 */
bool sv_compat_upgrades_every_release(const struct sv_install *install,
				      const struct sv_summary *summary);

/* Before v1.14 no stamp says Local, but only Local objects are stamped with their cluster. */
bool sv_compat_is_local(const json_t *object);
/* The name in an owner stamp. Before v0.42.1 a Profile's was NAMESPACE/NAME. */
const char *sv_compat_owner_name_peek(const char *stamped);
