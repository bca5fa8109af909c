/*
 * How the running release deploys and withdraws, for predictions. Each answers for the controller
 * that serves the cluster. A release that is not known counts as the newest.
 */
#pragma once

#include "fleet/fleet.h"

/* From v1.1. Before, the annotation means nothing. */
bool sv_compat_pauses_profiles(const struct sv_cluster *cluster);
/* From v1.5 a summary gets the profile's latest spec on its way out. Before, its own copy decides.
 */
bool sv_compat_updates_leaving_summary(const struct sv_cluster *cluster);
/* From v1.9 a DryRun profile that stops matching keeps its summary, with no references in it. */
bool sv_compat_keeps_dry_run_summary(const struct sv_cluster *cluster);
/* From v1.14 nothing of a profile is removed while another summary's dependsOn names it. */
bool sv_compat_waits_for_dependents(const struct sv_cluster *cluster);

/* Up to v1.13 it writes fewer stamps; see controller/compat/stamps.h. */
bool sv_compat_has_older_stamps(const struct sv_cluster *cluster);
/* From v1.2 a reference has a tier, and a lower one takes an object from another source. */
bool sv_compat_has_reference_tiers(const struct sv_cluster *cluster);
/* From v1.13 the annotation forceRecreate deletes what the server refuses to change. */
bool sv_compat_recreates_by_force(const struct sv_cluster *cluster);
/*
 * The stamp without which the release passes over an object of its own when it prunes, or NULL if
 * it has all. Up to v1.1 the reference must be a label; up to v1.13 a Local object names its
 * cluster.
 */
const char *sv_compat_pruning_lacks_peek(const struct sv_cluster *cluster, const json_t *live,
					 bool local);

/* From v1.3 an edit of driftExclusions starts a deploy. */
bool sv_compat_hashes_exclusions(const struct sv_cluster *cluster);
/* From v1.5 a change in what the patches' templates read does. */
bool sv_compat_hashes_rendered_patches(const struct sv_cluster *cluster);
/* From v1.13 an empty kind, namespace or name is left out of what is hashed. */
bool sv_compat_omits_empty_names(const struct sv_cluster *cluster);
/* From v1.14 --disable-secret-caching takes only ConfigMaps out of the controller's cache. */
bool sv_compat_always_caches_secrets(const struct sv_cluster *cluster);

/* How well it is known what the release hashes for a feature. */
enum sv_hash_recipe {
	SV_RECIPE_OTHER,   /* up to v1.6 it hashes Go's spelling of its own structs */
	SV_RECIPE_CLOSE,   /* v1.7 to v1.12: but for which empty fields it writes */
	SV_RECIPE_EXACT,   /* v1.13 and v1.14.0 */
	SV_RECIPE_GUESSED, /* a newer release, or one that is not known */
};

enum sv_hash_recipe sv_compat_hash_recipe(const struct sv_cluster *cluster);

/* Up to v1.2 the objects of a policyRef are patched in one run, as a chart's are. */
bool sv_compat_patches_sources_whole(const struct sv_cluster *cluster);
/* From v1.3 to v1.9 a patch that seems to remove a missing path is skipped whole. */
bool sv_compat_skips_patches_whole(const struct sv_cluster *cluster);

/* As which version the controller reads a Flux source: up to v1.6 all but Git's are v1beta2. */
const char *sv_compat_flux_version_peek(const struct sv_cluster *cluster, const char *kind);
