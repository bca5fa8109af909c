#include "fleet/schema.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "fleet/names.h"

/* Oldest first. A field is of a profile's spec, unless it is of a ClusterSummary's status. */
static const struct later_field {
	int64_t since;
	const char *path;
} later_fields[] = {
	{SV_V(1, 1, 0), "helmCharts.options.passCredentialsAll"},
	{SV_V(1, 1, 0), "kustomizationRefs.components"},
	{SV_V(1, 1, 0), "validateHealths.evaluateCEL"},
	{SV_V(1, 2, 0), "kustomizationRefs.tier"},
	{SV_V(1, 2, 0), "policyRefs.tier"},
	{SV_V(1, 3, 0), "helmCharts.options.installOptions.takeOwnership"},
	{SV_V(1, 3, 0), "helmCharts.options.upgradeOptions.takeOwnership"},
	{SV_V(1, 5, 0), "patchesFrom"},
	{SV_V(1, 5, 0), "postDeleteChecks"},
	{SV_V(1, 5, 0), "preDeleteChecks"},
	{SV_V(1, 5, 0), "templateResourceRefs.ignoreStatusChanges"},
	{SV_V(1, 7, 0), "status.helmReleaseSummaries.failureMessage"},
	{SV_V(1, 8, 0), "helmCharts.options.runTests"},
	{SV_V(1, 8, 0), "kustomizationRefs.skipNamespaceCreation"},
	{SV_V(1, 8, 0), "policyRefs.skipNamespaceCreation"},
	{SV_V(1, 9, 0), "policyRefs.remoteURL"},
	{SV_V(1, 9, 0), "preDeployChecks"},
	{SV_V(1, 9, 0), "templateResourceRefs.watchFields"},
	{SV_V(1, 11, 0), "postDeleteChecks.metricQueries"},
	{SV_V(1, 11, 0), "postDeleteChecks.metricSource"},
	{SV_V(1, 11, 0), "preDeleteChecks.metricQueries"},
	{SV_V(1, 11, 0), "preDeleteChecks.metricSource"},
	{SV_V(1, 11, 0), "preDeployChecks.metricQueries"},
	{SV_V(1, 11, 0), "preDeployChecks.metricSource"},
	{SV_V(1, 11, 0), "validateHealths.metricQueries"},
	{SV_V(1, 11, 0), "validateHealths.metricSource"},
	{SV_V(1, 12, 0), "helmCharts.provenanceVerification"},
	{SV_V(1, 12, 0), "helmCharts.signatureVerification"},
	{SV_V(1, 12, 0), "policyRefs.remoteURL.secretRef.namespace"},
	{SV_V(1, 13, 0), "helmCharts.options.postRenderStrategy"},
	{SV_V(1, 13, 0), "kustomizationRefs.force"},
	{SV_V(1, 13, 0), "kustomizationRefs.remoteURL"},
	{SV_V(1, 13, 0), "policyRefs.force"},
	{SV_V(1, 14, 0), "helmCharts.options.installOptions.recoverAfterConsecutiveFailures"},
	{SV_V(1, 14, 0), "kustomizationRefs.remoteURL.insecureSkipTLSVerify"},
	{SV_V(1, 14, 0), "kustomizationRefs.remoteURL.plainHTTP"},
	{SV_V(1, 14, 0), "policyRefs.remoteURL.insecureSkipTLSVerify"},
	{SV_V(1, 14, 0), "policyRefs.remoteURL.plainHTTP"},
	{SV_V(1, 14, 0), "postDeleteChecks.jobCheck"},
	{SV_V(1, 14, 0), "preDeleteChecks.jobCheck"},
	{SV_V(1, 14, 0), "preDeployChecks.jobCheck"},
	{SV_V(1, 14, 0), "validateHealths.jobCheck"},
};

const json_t *sv_crd_schema_peek(const json_t *crd, const char *api_version)
{
	const json_t *version = sv_json_find_peek(sv_at(crd, "spec", "versions"), "name",
						  sv_version_of_peek(api_version));
	return sv_at(version, "schema", "openAPIV3Schema");
}

/* There a schema is named by its group in reverse, its version and its kind. */
static json_t *read_openapi(struct sv_management_cache *cache, const char *api_version,
			    const char *kind)
{
	sv_auto_free char *group = sv_group_of(api_version);
	json_auto_t *labels = sv_json_split(group, '.');
	sv_auto_buffer name = {0};
	for (size_t i = json_array_size(labels); i-- > 0;)
		sv_buffer_format(&name, "%s.", sv_json_text_peek(json_array_get(labels, i)));
	sv_buffer_format(&name, "%s.%s", sv_version_of_peek(api_version), kind);
	const char *const keys[] = {"components", "schemas", name.data, NULL};
	sv_auto_free char *path = sv_format("/openapi/v3/apis/%s", api_version);
	sv_auto_lease lease = sv_cache_lease(cache);
	sv_auto_buffer body = {0};
	sv_auto_error ignored = {0};
	if (!sv_api_fetch(lease.api, path, &body, &ignored))
		return NULL;
	return sv_json_pick(sv_buffer_peek(&body), body.length, keys);
}

json_t *sv_schema_of_kind(struct sv_management_cache *cache, const char *api_version,
			  const char *kind, const char *resource)
{
	sv_auto_free char *group = sv_group_of(api_version);
	sv_auto_free char *name = sv_format("%s.%s", resource, group);
	sv_auto_error err = {0};
	const json_t *crd = sv_cache_get_live_peek(
		cache,
		(struct sv_ref){"apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name},
		&err);
	return err.code == SV_FORBIDDEN ? read_openapi(cache, api_version, kind)
					: json_deep_copy(sv_crd_schema_peek(crd, api_version));
}

json_t *sv_schema_read(struct sv_management_cache *cache)
{
	json_auto_t *schema =
		sv_schema_of_kind(cache, SV_CONFIG_API, "ClusterSummary", "clustersummaries");
	return sv_schema_has(schema, "policyRefs") ? json_incref(schema) : NULL;
}

bool sv_schema_has(const json_t *schema, const char *field)
{
	if (!sv_starts(field, "status."))
		schema = sv_at(schema, "properties", "spec", "properties", "clusterProfileSpec");
	json_auto_t *steps = sv_json_split(field, '.');
	sv_json_each(step, steps) {
		const json_t *items = sv_at(schema, "items");
		schema = sv_at(items ? items : schema, "properties", sv_json_text_peek(step));
	}
	return schema != NULL;
}

struct sv_schema_age sv_schema_age(const json_t *schema)
{
	struct sv_schema_age age = {SV_OLDEST_KNOWN, SV_FIRST_UNKNOWN};
	for (size_t i = 0; i < SV_COUNT(later_fields); i++)
		if (sv_schema_has(schema, later_fields[i].path))
			age.first = later_fields[i].since;
	for (size_t i = SV_COUNT(later_fields); i-- > 0 && later_fields[i].since > age.first;)
		age.before = later_fields[i].since;
	return age;
}

/* Whether `value`, or any item of a list on the way, has a member at `path`. */
static bool find(json_t *value, const char *path, bool drop)
{
	bool found = false;
	sv_json_each(item, value)
		found |= find(item, path, drop);
	size_t length = strcspn(path, ".");
	json_t *member = json_object_getn(value, path, length);
	if (!member || json_is_null(member))
		return found;
	if (path[length])
		return find(member, path + length + 1, drop);
	if (drop)
		json_object_del(value, path);
	return true;
}

json_t *sv_spec_later_fields(const json_t *spec)
{
	json_t *fields = json_object();
	for (size_t i = 0; i < SV_COUNT(later_fields); i++)
		if (find((json_t *)spec, later_fields[i].path, false))
			json_object_set_new(fields, later_fields[i].path,
					    json_integer(later_fields[i].since));
	return fields;
}

void sv_spec_drop_field(json_t *spec, const char *field)
{
	find(spec, field, true);
}

void sv_spec_drop_later_fields(json_t *spec, int64_t release)
{
	for (size_t i = SV_COUNT(later_fields); i-- > 0 && later_fields[i].since > release;)
		sv_spec_drop_field(spec, later_fields[i].path);
}
