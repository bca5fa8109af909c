/* What a profile's spec, or a ClusterSummary's copy of it, asks for. */
#pragma once

#include "doc/json.h"

enum sv_feature {
	SV_FEATURE_RESOURCES,
	SV_FEATURE_HELM,
	SV_FEATURE_KUSTOMIZE,
	SV_FEATURE_COUNT,
};

enum sv_sync_mode {
	SV_SYNC_CONTINUOUS,
	SV_SYNC_DRIFT_DETECTION,
	SV_SYNC_ONE_TIME,
	SV_SYNC_DRY_RUN,
};

/* "Resources", "Helm" or "Kustomize". */
const char *sv_feature_name_peek(enum sv_feature feature);
/* SV_FEATURE_COUNT for any other name. */
enum sv_feature sv_feature_from_name(const char *name);

/* "policyRefs", "helmCharts" or "kustomizationRefs". */
const char *sv_feature_entries_key_peek(enum sv_feature feature);
/* The list under that key; NULL when it has no entries. */
const json_t *sv_spec_entries_peek(const json_t *spec, enum sv_feature feature);
/* Whether any of them deploys to the management cluster. SV_FEATURE_COUNT means any feature. */
bool sv_spec_deploys_locally(const json_t *spec, enum sv_feature feature);
enum sv_sync_mode sv_spec_sync_mode(const json_t *spec);
bool sv_spec_leaves_policies(const json_t *spec);
/* Of a spec or of one of its references. */
json_int_t sv_spec_tier(const json_t *spec);

/* The spec that Sveltos would copy into a ClusterSummary: a Profile's namespace is forced. */
json_t *sv_spec_of_profile(const json_t *profile);

/* A ClusterSummary's featureSummaries entry, or NULL. */
json_t *sv_feature_status_peek(const json_t *summary_object, enum sv_feature feature);
