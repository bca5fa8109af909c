/* The schema of a profile's spec, as far as rendering and warnings need it. */
#include "desired/proposal/profile_schema.h"

#include <strings.h>

#include "base/text.h"
#include "doc/json.h"

enum type {
	TEXT,
	FLAG,
	NUMBER,
	ANY,
	TEXTS,
	TEXT_MAP,
	RECORD,
	RECORDS,
};

/* The tables give the first three by position. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
struct schema_field {
	const char *name;
	enum type type;
	const struct schema_field *members;
	const char *preset;  /* the default; a FLAG has false unless `bare` */
	const char *choices; /* parted by commas */
	bool required;
	bool bare;
};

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
	{"name", .required = true},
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

FIELDS(chart) = {
	{"chartName"},
	{"chartVersion"},
	{"helmChartAction", .preset = "Install", .choices = "Install,Uninstall"},
	{"options", RECORD, helm_options},
	{"provenanceVerification", ANY},
	{"registryCredentialsConfig", RECORD, registry_credentials},
	{"releaseName", .required = true},
	{"releaseNamespace", .required = true},
	{"repositoryName"},
	{"repositoryURL", .required = true},
	{"signatureVerification", ANY},
	{"values"},
	{"valuesFrom", RECORDS, value_source},
	{0},
};

#define REMOTE_FIELDS                                                                              \
	{"insecureSkipTLSVerify", FLAG}, {"interval"}, {"plainHTTP", FLAG},                        \
		{"secretRef", RECORD, secret_reference},                                           \
	{                                                                                          \
		"url", .required = true                                                            \
	}

FIELDS(remote_archive) = {REMOTE_FIELDS, {0}};
FIELDS(remote_manifests) = {REMOTE_FIELDS, {"template", FLAG, .bare = true}, {0}};

#define REFERENCE_FIELDS                                                                           \
	{"deploymentType", .preset = "Remote", .choices = "Local,Remote"}, {"force", FLAG},        \
		{"kind", .choices = "ConfigMap,Secret,GitRepository,OCIRepository,Bucket"},        \
		{"name"}, {"namespace"}, {"optional", FLAG}, {"path"},                             \
		{"skipNamespaceCreation", FLAG},                                                   \
	{                                                                                          \
		"tier", NUMBER, .preset = "100"                                                    \
	}

FIELDS(policy) = {REFERENCE_FIELDS, {"remoteURL", RECORD, remote_manifests}, {0}};

FIELDS(kustomization) = {
	REFERENCE_FIELDS,
	{"components", TEXTS},
	{"remoteURL", RECORD, remote_archive},
	{"targetNamespace"},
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

FIELDS(health_check) = {
	{"evaluateCEL", ANY},
	{"featureID", .required = true, .choices = "Resources,Helm,Kustomize"},
	{"group"},
	{"jobCheck", ANY},
	{"kind"},
	{"labelFilters", RECORDS, label_filter},
	{"metricQueries", ANY},
	{"metricSource", ANY},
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

FIELDS(spec_fields) = {
	{"clusterRefs", RECORDS, object_reference},
	{"clusterSelector", RECORD, selector},
	{"continueOnConflict", FLAG},
	{"continueOnError", FLAG},
	{"dependsOn", TEXTS},
	{"driftExclusions", RECORDS, exclusion},
	{"extraAnnotations", TEXT_MAP},
	{"extraLabels", TEXT_MAP},
	{"helmCharts", RECORDS, chart},
	{"kustomizationRefs", RECORDS, kustomization},
	{"maxConsecutiveFailures", NUMBER},
	{"maxUpdate", ANY},
	{"patches", RECORDS, patch},
	{"patchesFrom", RECORDS, value_source},
	{"policyRefs", RECORDS, policy},
	{"postDeleteChecks", RECORDS, health_check},
	{"preDeleteChecks", RECORDS, health_check},
	{"preDeployChecks", RECORDS, health_check},
	{"reloader", FLAG},
	{"setRefs", TEXTS},
	{"stopMatchingBehavior", .preset = "WithdrawPolicies",
	 .choices = "WithdrawPolicies,LeavePolicies"},
	{"syncMode", .preset = "Continuous",
	 .choices = "OneTime,Continuous,ContinuousWithDriftDetection,DryRun"},
	{"templateResourceRefs", RECORDS, template_resource},
	{"tier", NUMBER, .preset = "100"},
	{"validateHealths", RECORDS, health_check},
	{0},
};

static bool holds_only_texts(const json_t *container)
{
	bool texts = true;
	sv_json_each(item, container)
		texts &= json_is_string(item);
	sv_json_each_member(key, member, container)
		texts &= json_is_string(member);
	return texts;
}

/* NULL when the value is of the right type. */
static const char *expectation(enum type type, const json_t *value)
{
	switch (type) {
	case TEXT:
		return json_is_string(value) ? NULL : "a string; quote it, or start it with |";
	case FLAG:
		return json_is_boolean(value) ? NULL : "true or false";
	case NUMBER:
		return json_is_integer(value) ? NULL : "a whole number";
	case TEXTS:
		return json_is_array(value) && holds_only_texts(value) ? NULL : "a list of strings";
	case TEXT_MAP:
		return json_is_object(value) && holds_only_texts(value)
			       ? NULL
			       : "a map of strings; quote numbers, true and false";
	case RECORD:
		return json_is_object(value) ? NULL : "a map";
	case RECORDS:
		return json_is_array(value) ? NULL : "a list";
	default:
		return NULL;
	}
}

static json_t *default_of(const struct schema_field *field)
{
	if (field->type == FLAG)
		return field->bare ? NULL : json_boolean(field->preset != NULL);
	if (!field->preset)
		return NULL;
	return field->type == NUMBER ? json_integer(strtol(field->preset, NULL, 10))
				     : json_string(field->preset);
}

static bool admit_record(json_t *record, const struct schema_field *fields, const char *path,
			 json_t *warnings, struct sv_error *err);

static bool admit_value(json_t *value, const struct schema_field *field, const char *path,
			json_t *warnings, struct sv_error *err)
{
	const char *expected = expectation(field->type, value);
	if (expected)
		return sv_fail(err, SV_INVALID, "%s must be %s", path, expected);
	json_auto_t *choices = field->choices ? sv_json_split(field->choices, ',') : NULL;
	if (choices && !sv_json_has_text(choices, json_string_value(value))) {
		sv_auto_free char *listed = sv_json_join(choices, ", ");
		return sv_fail(err, SV_INVALID, "%s is \"%s\"; choose from %s", path,
			       json_string_value(value), listed);
	}
	if (field->type == RECORD)
		return admit_record(value, field->members, path, warnings, err);
	for (size_t i = 0; field->type == RECORDS && i < json_array_size(value); i++) {
		sv_auto_free char *item_path = sv_format("%s[%zu]", path, i);
		if (!admit_record(json_array_get(value, i), field->members, item_path, warnings,
				  err))
			return false;
	}
	return true;
}

static char *hint_for(const char *key, const struct schema_field *fields)
{
	for (const struct schema_field *field = fields; field->name; field++) {
		size_t length = strlen(field->name) - sv_ends(field->name, "s");
		if (strncasecmp(key, field->name, length) == 0 && strlen(key) <= length + 1)
			return sv_format("; did you mean %s?", field->name);
		for (const struct schema_field *inner = field->members; inner && inner->name;
		     inner++) {
			if (sv_equal(inner->name, key))
				return sv_format("; does it belong under %s?", field->name);
		}
	}
	return sv_copy("");
}

static void prune(json_t *record, const struct schema_field *fields, const char *path,
		  json_t *warnings)
{
	json_auto_t *keys = sv_json_sorted_keys(record);
	sv_json_each(name, keys) {
		const char *key = sv_json_text_peek(name);
		const struct schema_field *field = fields;
		while (field->name && !sv_equal(field->name, key))
			field++;
		if (!field->name) {
			sv_auto_free char *hint = hint_for(key, fields);
			json_array_append_new(warnings,
					      sv_json_format("unknown field %s.%s is ignored%s",
							     path, key, hint));
		}
		if (!field->name || json_is_null(sv_at(record, key)))
			json_object_del(record, key);
	}
}

static bool admit_record(json_t *record, const struct schema_field *fields, const char *path,
			 json_t *warnings, struct sv_error *err)
{
	if (!json_is_object(record))
		return sv_fail(err, SV_INVALID, "%s must be a map", path);
	prune(record, fields, path, warnings);
	for (const struct schema_field *field = fields; field->name; field++) {
		sv_auto_free char *field_path = sv_format("%s.%s", path, field->name);
		json_t *value = sv_at(record, field->name);
		if (value && !admit_value(value, field, field_path, warnings, err))
			return false;
		if (!value && field->required)
			return sv_fail(err, SV_INVALID, "%s is required", field_path);
		json_t *preset = value ? NULL : default_of(field);
		if (preset)
			json_object_set_new(record, field->name, preset);
	}
	return true;
}

bool sv_admit_profile_spec(json_t *spec, json_t *warnings, struct sv_error *err)
{
	return admit_record(spec, spec_fields, "spec", warnings, err);
}
