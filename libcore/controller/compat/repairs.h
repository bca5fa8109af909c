/* How each release acts on a repair. A release that is not known may do any of it. */
#pragma once

#include "fleet/fleet.h"

/* Guard against what is not SV_NEVER; predict what is at least SV_LIKELY. */
enum sv_odds {
	SV_NEVER,
	SV_MAYBE,
	SV_LIKELY, /* so for the likeliest release; see sv_compat_runs_before() */
	SV_SURELY,
};

/* Up to v1.6 charts go through Helm 3. */
enum sv_odds sv_compat_uses_helm_3(const struct sv_install *install,
				   const struct sv_cluster *cluster);
/*
 * Up to v1.13 the controller retries a release that is not `deployed` as an install, if its version
 * is the one asked for. When the Helm feature has a failure on record, that begins with an
 * uninstall.
 */
enum sv_odds sv_compat_uninstalls_on_retry(const struct sv_install *install,
					   const struct sv_cluster *cluster);
/* Up to v1.5 it uninstalls a pending release. Later it deletes only the pending revision. */
enum sv_odds sv_compat_uninstalls_pending(const struct sv_install *install,
					  const struct sv_cluster *cluster);
/* Since v1.6 it uninstalls one whose upgrade fails with "has no deployed releases". */
enum sv_odds sv_compat_uninstalls_undeployed(const struct sv_install *install,
					     const struct sv_cluster *cluster);
/* From v1.7 to v1.12 upgradeOptions.force clashes with Helm 4's apply, and fails the release. */
enum sv_odds sv_compat_fails_forced_upgrade(const struct sv_install *install,
					    const struct sv_cluster *cluster);
/*
 * Whether a deploy upgrades every Helm release, changed or not. It does with drift detection up to
 * v1.13, with patches from v1.8 to v1.13, and always in v1.8.0. `*rule` says which, as a clause.
 */
enum sv_odds sv_compat_upgrades_every_release(const struct sv_install *install,
					      const struct sv_summary *summary, const char **rule);
/*
 * A chartVersion that is no plain version fails the deploy after its upgrade, unless the controller
 * has put one in its place: since v1.6.1 for a chart with dependencies, and since v1.3 for a Flux
 * chart with no version, if its appVersion is one.
 */
bool sv_compat_resolves_version(const struct sv_install *install, const struct sv_cluster *cluster,
				bool has_dependencies, bool takes_app_version);
/* Since v1.12 extras make it apply an installed chart's objects to the management cluster. */
enum sv_odds sv_compat_misdirects_extras(const struct sv_install *install,
					 const struct sv_cluster *cluster);

/* A release's status has needsRedeploy since v1.14. */
enum sv_odds sv_compat_knows_needs_redeploy(const struct sv_install *install,
					    const struct sv_cluster *cluster);
/* The retrigger annotation wakes the controller since v1.5. */
enum sv_odds sv_compat_hears_retrigger(const struct sv_install *install,
				       const struct sv_cluster *cluster);
/* Since v1.5 each start of its pod overwrites the Helm hashes with today's, deploying nothing. */
enum sv_odds sv_compat_rehashes_on_start(const struct sv_install *install,
					 const struct sv_cluster *cluster);
