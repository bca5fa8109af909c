/* The fields that Karmada takes from a member's copy when it writes it, and so never repairs. */
#pragma once

#include "fleet/management_cache.h"

#define SV_RETAIN_REPLICAS_LABEL "resourcetemplate.karmada.io/retain-replicas"

/* The control plane's own rules. Once loaded they never change, so threads share them. */
struct sv_retention {
	json_t *customizations;
	json_t *webhook_configurations;
	struct sv_error unread;
};

#define sv_auto_retention sv_auto(sv_retention_clear) struct sv_retention

struct sv_retention sv_retention_load(struct sv_management_cache *cache);
void sv_retention_clear(struct sv_retention *retention);

/*
 * The manifest as Karmada would write it over `live`, by the rule for its kind. Labels,
 * annotations, finalizers and owners, which every kind retains, are left as they are. Fails when
 * the rule cannot be read or run here.
 */
json_t *sv_retention_apply(const struct sv_retention *retention, const json_t *manifest,
			   const json_t *live, struct sv_error *err);
