/* The manifest that a member's Work gets from a template. */
#pragma once

#include "base/error.h"
#include "karmada/policy/policies.h"

/* Stands in a manifest for a number of replicas that the scheduler is yet to decide. */
#define SV_UNKNOWN_SHARE "(unknown)"

/*
 * A copy without what Karmada strips from a template, its stamps, and kubectl's last-applied
 * annotation. A Work is up to date if this of its manifest equals sv_manifest_predict().
 */
json_t *sv_manifest_content(const json_t *manifest);

/* Sets a member of its spec, if that is there, as Karmada does. Null is unknown; NULL is 0. */
void sv_manifest_set_count(json_t *manifest, const char *field, const json_t *count);

struct sv_manifest_inputs {
	const json_t *template; /* whole, as stored */
	const json_t *binding;  /* its spec. A share that is null is unknown */
	const json_t *cluster;  /* the member's Cluster: its name, labels and spec */
	const struct sv_policies *policies;
};

/*
 * Sets the member's share, applies the overrides and gives the content. A custom kind keeps its
 * replicas, as only its interpreter knows where they are. Fails, as Karmada does, if an override
 * cannot be applied; the Work then stays as it is. `applied` is that of sv_overrides_apply().
 */
json_t *sv_manifest_predict(struct sv_manifest_inputs inputs, json_t *applied,
			    struct sv_error *err);
