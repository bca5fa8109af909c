#include "fleet/spec.h"

#include "base/text.h"
#include "doc/object.h"

#define DEFAULT_TIER 100

static const struct {
	const char *name;
	const char *entries;
} features[SV_FEATURE_COUNT] = {
	[SV_FEATURE_RESOURCES] = {"Resources", "policyRefs"},
	[SV_FEATURE_HELM] = {"Helm", "helmCharts"},
	[SV_FEATURE_KUSTOMIZE] = {"Kustomize", "kustomizationRefs"},
};

const char *sv_feature_name_peek(enum sv_feature feature)
{
	return features[feature].name;
}

const char *sv_feature_entries_key_peek(enum sv_feature feature)
{
	return features[feature].entries;
}

enum sv_feature sv_feature_from_name(const char *name)
{
	enum sv_feature feature = 0;
	while (feature < SV_FEATURE_COUNT && !sv_equal(features[feature].name, name))
		feature++;
	return feature;
}

const json_t *sv_spec_entries_peek(const json_t *spec, enum sv_feature feature)
{
	const json_t *entries = sv_at(spec, features[feature].entries);
	return json_array_size(entries) ? entries : NULL;
}

bool sv_spec_deploys_locally(const json_t *spec, enum sv_feature feature)
{
	if (feature == SV_FEATURE_COUNT)
		return sv_spec_deploys_locally(spec, SV_FEATURE_RESOURCES) ||
		       sv_spec_deploys_locally(spec, SV_FEATURE_KUSTOMIZE);
	return sv_json_find_peek(sv_spec_entries_peek(spec, feature), "deploymentType", "Local");
}

enum sv_sync_mode sv_spec_sync_mode(const json_t *spec)
{
	const char *mode = sv_text_at(spec, "syncMode");
	if (sv_equal(mode, "ContinuousWithDriftDetection"))
		return SV_SYNC_DRIFT_DETECTION;
	if (sv_equal(mode, "OneTime"))
		return SV_SYNC_ONE_TIME;
	return sv_equal(mode, "DryRun") ? SV_SYNC_DRY_RUN : SV_SYNC_CONTINUOUS;
}

bool sv_spec_leaves_policies(const json_t *spec)
{
	return sv_equal(sv_text_at(spec, "stopMatchingBehavior"), "LeavePolicies");
}

json_int_t sv_spec_tier(const json_t *spec)
{
	json_int_t tier = sv_integer_at(spec, "tier");
	return tier ? tier : DEFAULT_TIER;
}

static void confine(json_t *reference, const char *namespace)
{
	if (json_is_object(reference))
		sv_json_set_text(reference, "namespace", namespace);
}

static void confine_each(const json_t *references, const char *namespace)
{
	sv_json_each(reference, references)
		confine(reference, namespace);
}

json_t *sv_spec_of_profile(const json_t *profile)
{
	const json_t *given = sv_at(profile, "spec");
	json_t *spec = json_is_object(given) ? json_deep_copy(given) : json_object();
	if (!sv_equal(sv_object_kind(profile), "Profile"))
		return spec;
	const char *namespace = sv_object_namespace(profile);
	confine_each(sv_at(spec, "clusterRefs"), namespace);
	confine_each(sv_at(spec, "policyRefs"), namespace);
	/* Sveltos does not do the same for the login of a kustomization's remoteURL. */
	sv_json_each(reference, sv_at(spec, "policyRefs"))
		confine(sv_at(reference, "remoteURL", "secretRef"), namespace);
	confine_each(sv_at(spec, "kustomizationRefs"), namespace);
	sv_json_each(reference, sv_at(spec, "kustomizationRefs"))
		confine_each(sv_at(reference, "valuesFrom"), namespace);
	sv_json_each(chart, sv_at(spec, "helmCharts")) {
		confine(sv_at(chart, "registryCredentialsConfig", "credentials"), namespace);
		confine(sv_at(chart, "registryCredentialsConfig", "ca"), namespace);
	}
	return spec;
}

json_t *sv_feature_status_peek(const json_t *summary_object, enum sv_feature feature)
{
	return sv_json_find_peek(sv_at(summary_object, "status", "featureSummaries"), "featureID",
				 features[feature].name);
}
