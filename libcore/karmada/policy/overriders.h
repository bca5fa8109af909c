/* What override policies do to a manifest. */
#pragma once

#include "base/error.h"
#include "karmada/policy/policies.h"

/*
 * Applies, in place and in Karmada's order, each rule that selects the manifest and the Cluster.
 * `applied`, if given, gains the id of each such policy, once; after a failure the last is the one
 * that failed. Errors name that policy and the path, and quote no value. SV_NOT_IN_SNAPSHOT
 * means that the result is not known; with any other code, Karmada fails too.
 */
bool sv_overrides_apply(json_t *manifest, const struct sv_policies *policies, const json_t *cluster,
			json_t *applied, struct sv_error *err);
