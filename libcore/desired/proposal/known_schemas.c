#include "desired/proposal/known_schemas.h"

#include "base/text.h"
#include "fleet/names.h"

enum type {
	TEXT,
	FLAG,
	NUMBER,
	NUMBER_OR_TEXT,
	ANY,
	TEXTS,
	TEXT_MAP,
	RECORD,
	RECORDS,
};

struct rule {
	const char *rule;
	const char *message;
};

/* The tables give the first three by position. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
struct schema_field {
	const char *name;
	enum type type;
	const struct schema_field *members;
	const char *preset;  /* the default; a FLAG has false unless `bare` */
	const char *choices; /* parted by commas */
	const char *pattern;
	const char *key;          /* the member that tells RECORDS apart */
	const struct rule *rules; /* for the value, or each of RECORDS */
	int most;                 /* characters */
	bool filled;              /* neither empty nor below 1 */
	bool required;
	bool bare;
};

#define RULES(name) static const struct rule name[]
#define FOR_SCHEME(scheme, field, name)                                                            \
	{                                                                                          \
		"self.repositoryURL.startsWith('" scheme "') ? size(self." field ") >= 1 : true",  \
			name " must be defined"                                                    \
	}
#define FOR_PROVIDER(provider, field)                                                              \
	{                                                                                          \
		"(self.provider == '" provider "') == has(self." field ")",                        \
			field " must be set if and only if provider is " provider                  \
	}

RULES(chart_rules) = {
	FOR_SCHEME("http", "chartName", "ChartName"),
	FOR_SCHEME("oci", "chartName", "ChartName"),
	FOR_SCHEME("http", "chartVersion", "ChartVersion"),
	FOR_SCHEME("oci", "chartVersion", "ChartVersion"),
	FOR_SCHEME("http", "repositoryName", "RepositoryName"),
	FOR_SCHEME("oci", "repositoryName", "RepositoryName"),
	{0},
};

RULES(reference_rules) = {
	{"has(self.remoteURL) != has(self.kind)",
	 "either remoteURL or kind must be set, but not both"},
	{0},
};

RULES(check_rules) = {
	{"!has(self.jobCheck) || (!has(self.script) && !has(self.evaluateCEL))",
	 "jobCheck cannot be set together with script or evaluateCEL"},
	{0},
};

RULES(trigger_rules) = {
	{"has(self.manual) != has(self.auto)",
	 "A trigger must have either a 'manual' or 'auto' field, but not both."},
	{0},
};

RULES(cluster_rules) = {
	{"!has(self.workloadIdentity) || !has(self.kubeconfigName)",
	 "workloadIdentity, kubeconfigName: conflict"},
	{0},
};

RULES(identity_rules) = {
	FOR_PROVIDER("AWS", "aws"),
	FOR_PROVIDER("GCP", "gcp"),
	FOR_PROVIDER("Azure", "azure"),
	{0},
};

RULES(frozen) = {{"self == oldSelf", "Value is immutable"}, {0}};

#define NEEDED .required = true, .filled = true
#define FIELDS(name) static const struct schema_field name[]

FIELDS(secret_reference) = {{"name"}, {"namespace"}, {0}};

FIELDS(object_reference) = {
	{"apiVersion"}, {"fieldPath"},       {"kind"}, {"name"},
	{"namespace"},  {"resourceVersion"}, {"uid"},  {0},
};

FIELDS(expression) = {
	{"key", .required = true}, {"operator", .required = true}, {"values", TEXTS}, {0}};

FIELDS(selector) = {{"matchExpressions", RECORDS, expression}, {"matchLabels", TEXT_MAP}, {0}};

FIELDS(target) = {
	{"annotationSelector"}, {"group"},   {"kind"}, {"labelSelector"}, {"name"},
	{"namespace"},          {"version"}, {0},
};

FIELDS(exclusion) = {{"paths", TEXTS, .required = true}, {"target", RECORD, target}, {0}};

FIELDS(patch) = {{"patch", .required = true}, {"target", RECORD, target}, {0}};

FIELDS(value_source) = {
	{"kind", .required = true, .choices = "ConfigMap,Secret"},
	{"name", NEEDED},
	{"namespace"},
	{"optional", FLAG},
	{0},
};

FIELDS(install_options) = {
	{"createNamespace", FLAG, .preset = "true"},
	{"disableHooks", FLAG},
	{"recoverAfterConsecutiveFailures", NUMBER, .preset = "5"},
	{"replace", FLAG, .preset = "true"},
	{"takeOwnership", FLAG},
	{0},
};

FIELDS(uninstall_options) = {
	{"deletionPropagation", .choices = "orphan,foreground,background"},
	{"disableHooks", FLAG},
	{"keepHistory", FLAG, .bare = true},
	{0},
};

FIELDS(upgrade_options) = {
	{"cleanupOnFail", FLAG}, {"disableHooks", FLAG},
	{"force", FLAG},         {"maxHistory", NUMBER, .preset = "2"},
	{"recreate", FLAG},      {"resetThenReuseValues", FLAG},
	{"resetValues", FLAG},   {"reuseValues", FLAG},
	{"subNotes", FLAG},      {"takeOwnership", FLAG},
	{"upgradeCRDs", FLAG},   {0},
};

FIELDS(helm_options) = {
	{"atomic", FLAG},
	{"dependencyUpdate", FLAG},
	{"description"},
	{"disableHooks", FLAG},
	{"disableOpenAPIValidation", FLAG},
	{"enableClientCache", FLAG},
	{"installOptions", RECORD, install_options},
	{"labels", TEXT_MAP},
	{"passCredentialsAll", FLAG, .bare = true},
	{"postRenderStrategy", .choices = "combined,separate,nohooks"},
	{"runTests", FLAG},
	{"skipCRDs", FLAG},
	{"skipSchemaValidation", FLAG},
	{"timeout"},
	{"uninstallOptions", RECORD, uninstall_options},
	{"upgradeOptions", RECORD, upgrade_options},
	{"wait", FLAG},
	{"waitForJobs", FLAG},
	{0},
};

FIELDS(registry_credentials) = {
	{"ca", RECORD, secret_reference},
	{"credentials", RECORD, secret_reference},
	{"insecureSkipTLSVerify", FLAG, .bare = true},
	{"key"},
	{"plainHTTP", FLAG, .bare = true},
	{0},
};

FIELDS(provenance) = {{"keyringSecretRef", RECORD, secret_reference, .required = true}, {0}};

FIELDS(signer) = {{"issuer", NEEDED}, {"subject", NEEDED}, {0}};

FIELDS(signature) = {
	{"matchOIDCIdentity", RECORDS, signer},
	{"provider", .required = true, .choices = "PublicKey,Keyless"},
	{"secretRef", RECORD, secret_reference},
	{0},
};

FIELDS(chart) = {
	{"chartName"},
	{"chartVersion"},
	{"helmChartAction", .preset = "Install", .choices = "Install,Uninstall"},
	{"options", RECORD, helm_options},
	{"provenanceVerification", RECORD, provenance},
	{"registryCredentialsConfig", RECORD, registry_credentials},
	{"releaseName", NEEDED},
	{"releaseNamespace", NEEDED},
	{"repositoryName"},
	{"repositoryURL", NEEDED},
	{"signatureVerification", RECORD, signature},
	{"values"},
	{"valuesFrom", RECORDS, value_source},
	{0},
};

#define REMOTE_FIELDS                                                                              \
	{"insecureSkipTLSVerify", FLAG}, {"interval"}, {"plainHTTP", FLAG},                        \
		{"secretRef", RECORD, secret_reference},                                           \
	{                                                                                          \
		"url", .required = true, .pattern = "^(https?|oci)://"                             \
	}

FIELDS(remote_archive) = {REMOTE_FIELDS, {0}};
FIELDS(remote_manifests) = {REMOTE_FIELDS, {"template", FLAG, .bare = true}, {0}};

#define REFERENCE_FIELDS                                                                           \
	{"deploymentType", .preset = "Remote", .choices = "Local,Remote"}, {"force", FLAG},        \
		{"kind", .choices = "ConfigMap,Secret,GitRepository,OCIRepository,Bucket"},        \
		{"name"}, {"namespace"}, {"optional", FLAG}, {"path"},                             \
		{"skipNamespaceCreation", FLAG},                                                   \
	{                                                                                          \
		"tier", NUMBER, .preset = "100", .filled = true                                    \
	}

FIELDS(policy) = {REFERENCE_FIELDS, {"remoteURL", RECORD, remote_manifests}, {0}};

FIELDS(kustomization) = {
	REFERENCE_FIELDS,
	{"components", TEXTS},
	{"remoteURL", RECORD, remote_archive},
	{"targetNamespace", .filled = true, .most = 63},
	{"values", TEXT_MAP},
	{"valuesFrom", RECORDS, value_source},
	{0},
};

FIELDS(label_filter) = {
	{"key", .required = true},
	{"operation", .required = true, .choices = "Equal,Different,Has,DoesNotHave"},
	{"value"},
	{0},
};

FIELDS(cel_check) = {{"name", .required = true}, {"rule", .required = true}, {0}};

FIELDS(job_reference) = {
	{"kind", .required = true, .choices = "Secret,ConfigMap"},
	{"name", NEEDED},
	{"namespace", .required = true},
	{0},
};

FIELDS(job_check) = {{"jobRef", RECORD, job_reference, .required = true}, {"timeout"}, {0}};

FIELDS(metric_query) = {{"name", NEEDED}, {"query", NEEDED}, {0}};

FIELDS(metric_source) = {{"path"}, {"secretRef", RECORD, secret_reference}, {"url", NEEDED}, {0}};

FIELDS(health_check) = {
	{"evaluateCEL", RECORDS, cel_check},
	{"featureID", .required = true, .choices = "Resources,Helm,Kustomize"},
	{"group"},
	{"jobCheck", RECORD, job_check},
	{"kind"},
	{"labelFilters", RECORDS, label_filter},
	{"metricQueries", RECORDS, metric_query},
	{"metricSource", RECORD, metric_source},
	{"name", .required = true},
	{"namespace"},
	{"script"},
	{"version"},
	{0},
};

FIELDS(template_resource) = {
	{"identifier", .required = true},
	{"ignoreStatusChanges", FLAG},
	{"optional", FLAG},
	{"resource", RECORD, object_reference, .required = true},
	{"watchFields", TEXTS},
	{0},
};

#define CHECKS(name)                                                                               \
	{                                                                                          \
		name, RECORDS, health_check, .rules = check_rules                                  \
	}

/* A ClusterPromotion's profileSpec has those from PROMOTED on. */
#define PROMOTED 5

FIELDS(profile) = {
	{"clusterRefs", RECORDS, object_reference},
	{"clusterSelector", RECORD, selector},
	{"extraAnnotations", TEXT_MAP},
	{"extraLabels", TEXT_MAP},
	{"setRefs", TEXTS},
	[PROMOTED] = {"continueOnConflict", FLAG},
	{"continueOnError", FLAG},
	{"dependsOn", TEXTS},
	{"driftExclusions", RECORDS, exclusion},
	{"helmCharts", RECORDS, chart, .rules = chart_rules},
	{"kustomizationRefs", RECORDS, kustomization, .rules = reference_rules},
	{"maxConsecutiveFailures", NUMBER},
	{"maxUpdate", NUMBER_OR_TEXT, .pattern = "^((100|[0-9]{1,2})%|[0-9]+)$"},
	{"patches", RECORDS, patch},
	{"patchesFrom", RECORDS, value_source},
	{"policyRefs", RECORDS, policy, .rules = reference_rules},
	CHECKS("postDeleteChecks"),
	CHECKS("preDeleteChecks"),
	CHECKS("preDeployChecks"),
	{"reloader", FLAG},
	{"stopMatchingBehavior", .preset = "WithdrawPolicies",
	 .choices = "WithdrawPolicies,LeavePolicies"},
	{"syncMode", .preset = "Continuous",
	 .choices = "OneTime,Continuous,ContinuousWithDriftDetection,DryRun"},
	{"templateResourceRefs", RECORDS, template_resource, .key = "identifier"},
	{"tier", NUMBER, .preset = "100", .filled = true},
	CHECKS("validateHealths"),
	{0},
};

FIELDS(window) = {{"from", NEEDED}, {"to", NEEDED}, {0}};

#define TRIGGER_FIELDS                                                                             \
	{"delay"}, CHECKS("postDelayHealthChecks"),                                                \
	{                                                                                          \
		"preHealthCheckDeployment", RECORDS, policy, .rules = reference_rules              \
	}

FIELDS(automatic) = {TRIGGER_FIELDS, {"promotionWindow", RECORD, window}, {0}};

FIELDS(manual) = {
	TRIGGER_FIELDS,
	{"approved", FLAG, .bare = true},
	{"automaticReset", FLAG, .preset = "true"},
	{0},
};

FIELDS(trigger) = {{"auto", RECORD, automatic}, {"manual", RECORD, manual}, {0}};

FIELDS(stage) = {
	{"clusterSelector", RECORD, selector},
	{"name", .required = true},
	{"trigger", RECORD, trigger, .rules = trigger_rules},
	{0},
};

FIELDS(promotion) = {
	{"preserveClusterProfilesOnDelete", FLAG, .bare = true},
	{"profileSpec", RECORD, profile + PROMOTED},
	{"stages", RECORDS, stage, .key = "name", NEEDED},
	{0},
};

FIELDS(set) = {
	{"clusterRefs", RECORDS, object_reference},
	{"clusterSelector", RECORD, selector},
	{"maxReplicas", NUMBER},
	{0},
};

FIELDS(cluster_check) = {
	{"condition", .required = true},
	{"name", .required = true},
	{"resourceSelectors", ANY, .required = true},
	{0},
};

FIELDS(token_renewal) = {
	{"kubeconfigKeyName"},
	{"renewTokenRequestInterval", .required = true},
	{"saName"},
	{"saNamespace"},
	{"tokenDuration"},
	{0},
};

FIELDS(identity) = {
	{"aws", ANY},
	{"azure", ANY},
	{"caSecretRef", ANY},
	{"endpoint", NEEDED},
	{"gcp", ANY},
	{"provider", .required = true, .choices = "AWS,GCP,Azure"},
	{0},
};

FIELDS(cluster) = {
	{"activeWindow", RECORD, window},
	{"consecutiveFailureThreshold", NUMBER, .preset = "3"},
	{"data", TEXT_MAP},
	{"kubeconfigKeyName"},
	{"kubeconfigName"},
	{"livenessChecks", RECORDS, cluster_check},
	{"paused", FLAG, .bare = true},
	{"pullMode", FLAG, .rules = frozen},
	{"readinessChecks", RECORDS, cluster_check},
	{"tokenRequestRenewalOption", RECORD, token_renewal},
	{"workloadIdentity", RECORD, identity, .rules = identity_rules},
	{0},
};

static json_t *default_of(const struct schema_field *field)
{
	if (field->type == FLAG)
		return field->bare ? NULL : json_boolean(field->preset != NULL);
	if (!field->preset)
		return NULL;
	return field->type == NUMBER ? json_integer(strtol(field->preset, NULL, 10))
				     : json_string(field->preset);
}

static json_t *schema_of(const struct schema_field *field);

static json_t *record_of(const struct schema_field *fields)
{
	json_t *schema = json_pack("{ss}", "type", "object");
	for (const struct schema_field *field = fields; field->name; field++) {
		json_object_set_new(sv_json_ensure_object_peek(schema, "properties"), field->name,
				    schema_of(field));
		if (field->required)
			sv_json_add_unique(sv_json_ensure_array_peek(schema, "required"),
					   field->name);
	}
	return schema;
}

static json_t *type_of(const struct schema_field *field)
{
	switch (field->type) {
	case TEXT:
		return json_pack("{ss}", "type", "string");
	case FLAG:
		return json_pack("{ss}", "type", "boolean");
	case NUMBER:
		return json_pack("{ss}", "type", "integer");
	case NUMBER_OR_TEXT:
		return json_pack("{sb}", "x-kubernetes-int-or-string", true);
	case TEXTS:
		return json_pack("{ss s{ss}}", "type", "array", "items", "type", "string");
	case TEXT_MAP:
		return json_pack("{ss s{ss}}", "type", "object", "additionalProperties", "type",
				 "string");
	case RECORD:
		return record_of(field->members);
	case RECORDS:
		return json_pack("{ss so}", "type", "array", "items", record_of(field->members));
	default:
		return json_pack("{sb}", "x-kubernetes-preserve-unknown-fields", true);
	}
}

static json_t *schema_of(const struct schema_field *field)
{
	static const char *const least[] = {
		[TEXT] = "minLength", [NUMBER] = "minimum", [RECORDS] = "minItems"};
	json_t *schema = type_of(field);
	json_t *preset = default_of(field);
	if (preset)
		json_object_set_new(schema, "default", preset);
	if (field->choices)
		json_object_set_new(schema, "enum", sv_json_split(field->choices, ','));
	sv_json_set_text(schema, "pattern", field->pattern);
	if (field->filled)
		json_object_set_new(schema, least[field->type], json_integer(1));
	if (field->most)
		json_object_set_new(schema, "maxLength", json_integer(field->most));
	if (field->key)
		json_object_update_new(schema,
				       json_pack("{ss s[s]}", "x-kubernetes-list-type", "map",
						 "x-kubernetes-list-map-keys", field->key));
	json_t *ruled = field->type == RECORDS ? sv_at(schema, "items") : schema;
	for (const struct rule *rule = field->rules; rule && rule->rule; rule++)
		json_array_append_new(
			sv_json_ensure_array_peek(ruled, "x-kubernetes-validations"),
			json_pack("{ss ss}", "rule", rule->rule, "message", rule->message));
	return schema;
}

json_t *sv_known_schema(struct sv_ref ref)
{
	static const struct {
		const char *api_version;
		const char *kind;
		const struct schema_field *spec;
		const struct rule *rules;
	} kinds[] = {
		{SV_CONFIG_API, "ClusterProfile", profile},
		{SV_CONFIG_API, "Profile", profile},
		{SV_CONFIG_API, "ClusterPromotion", promotion},
		{SV_LIB_API, "ClusterSet", set},
		{SV_LIB_API, "Set", set},
		{SV_LIB_API, "SveltosCluster", cluster, cluster_rules},
	};
	for (size_t i = 0; i < SV_COUNT(kinds); i++) {
		const struct schema_field fields[] = {
			{"spec", RECORD, kinds[i].spec, .rules = kinds[i].rules}, {0}};
		if (sv_equal(ref.api_version, kinds[i].api_version) &&
		    sv_equal(ref.kind, kinds[i].kind))
			return record_of(fields);
	}
	return NULL;
}
