#include "controller/spec_bytes.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/compat/deploys.h"
#include "doc/json_text.h"

#define POLICY_REF                                                                                 \
	"namespace name kind path deploymentType optional tier skipNamespaceCreation force "       \
	"remoteURL"

/* Go writes a struct's fields as they are declared. Those not named here are in alphabetical order.
 */
static const struct {
	const char *member;
	const char *fields;
} orders[] = {
	{"policyRefs", POLICY_REF},
	{"jobRef", POLICY_REF},
	{"remoteURL", "url interval secretRef template insecureSkipTLSVerify plainHTTP"},
	{"kustomizationRefs", "namespace name kind path components optional targetNamespace "
			      "deploymentType values valuesFrom tier skipNamespaceCreation force"},
	{"valuesFrom", "namespace name kind optional"},
	{"helmCharts", "repositoryURL repositoryName chartName chartVersion releaseName "
		       "releaseNamespace values valuesFrom helmChartAction options "
		       "registryCredentialsConfig signatureVerification provenanceVerification"},
	{"options", "skipCRDs skipSchemaValidation wait waitForJobs timeout disableHooks "
		    "disableOpenAPIValidation atomic dependencyUpdate labels enableClientCache "
		    "description passCredentialsAll runTests postRenderStrategy installOptions "
		    "upgradeOptions uninstallOptions"},
	{"installOptions", "createNamespace replace disableHooks takeOwnership "
			   "recoverAfterConsecutiveFailures"},
	{"upgradeOptions", "force resetValues reuseValues resetThenReuseValues recreate maxHistory "
			   "cleanupOnFail subNotes upgradeCRDs disableHooks takeOwnership"},
	{"uninstallOptions", "keepHistory deletionPropagation disableHooks"},
	{"registryCredentialsConfig", "credentials key ca insecureSkipTLSVerify plainHTTP"},
	{"signatureVerification", "provider secretRef matchOIDCIdentity"},
	{"validateHealths", "name featureID group version kind labelFilters namespace metricSource "
			    "metricQueries script evaluateCEL jobCheck"},
	{"metricSource", "url path secretRef"},
	{"target", "version group kind namespace name annotationSelector labelSelector"},
};

static json_t *fields_in_order(const char *member, const json_t *object)
{
	const char *declared = "";
	for (size_t i = 0; i < SV_COUNT(orders); i++)
		if (sv_equal(orders[i].member, member))
			declared = orders[i].fields;
	json_t *fields = sv_json_split(declared, ' ');
	json_auto_t *present = sv_json_sorted_keys(object);
	json_array_extend(fields, present);
	return fields;
}

/* The controller wrote the summary, so its only zeros are defaults that the server filled in. */
static bool is_omitted(const struct sv_cluster *cluster, const char *field, const json_t *value)
{
	if (json_is_object(value) || sv_one_of(field, "createNamespace", "replace"))
		return false;
	return sv_json_is_zero(value) &&
	       (!json_is_string(value) || sv_compat_omits_empty_names(cluster));
}

static json_t *as_written(const struct sv_cluster *cluster, const char *member, const json_t *value)
{
	if (json_is_array(value)) {
		json_t *items = json_array();
		sv_json_each(item, value)
			json_array_append_new(items, as_written(cluster, member, item));
		return items;
	}
	if (!json_is_object(value))
		return json_deep_copy(value);
	bool is_map = sv_one_of(member, "labels", "values");
	json_t *written = json_object();
	json_auto_t *fields = fields_in_order(member, value);
	sv_json_each(name, fields) {
		const char *field = json_string_value(name);
		const json_t *part = sv_at(value, field);
		if (part && !sv_at(written, field) && (is_map || !is_omitted(cluster, field, part)))
			json_object_set_new(written, field, as_written(cluster, field, part));
	}
	return written;
}

char *sv_spec_part_digest(const struct sv_cluster *cluster, const char *member, const json_t *part)
{
	json_auto_t *written = as_written(cluster, member, part);
	sv_auto_free char *text = sv_json_dump(written, SV_JSON_IN_ORDER);
	return sv_sha256_hex(text, strlen(text));
}
