#include "desired/proposal/admission.h"

#include "base/text.h"
#include "desired/proposal/fault.h"
#include "desired/proposal/known_schemas.h"
#include "desired/proposal/syntax.h"
#include "desired/proposal/validation.h"
#include "doc/masking/secret_data.h"
#include "doc/pointer.h"
#include "doc/selector.h"
#include "fleet/identity.h"
#include "fleet/names.h"

static void add_expression(json_t *selector, const char *key, const char *relation, json_t *values)
{
	json_array_append_new(
		sv_json_ensure_array_peek(selector, "matchExpressions"),
		json_pack("{ssssso*}", "key", key, "operator", relation, "values", values));
}

/* One term of a selector that has been checked: "a=b", "a!=b", "a in (b,c)", "a" or "!a". */
static bool add_term(json_t *selector, const char *term, struct sv_error *err)
{
	bool negated = *term == '!';
	term += strspn(term, "! ");
	sv_auto_free char *key = sv_copy_bytes(term, strcspn(term, "=! <>"));
	const char *rest = term + strlen(key);
	rest += strspn(rest, " ");
	const char *operand =
		strchr(rest, '(') ? strchr(rest, '(') + 1 : rest + strspn(rest, "=! ");
	sv_auto_free char *values = sv_copy_bytes(operand, strcspn(operand, ")"));
	if (*rest == '<' || *rest == '>')
		return sv_fail(err, SV_INVALID, "a cluster selector cannot compare with < or >");
	if (!*rest)
		add_expression(selector, key, negated ? "DoesNotExist" : "Exists", NULL);
	else if (*rest == '=' && !sv_at(selector, "matchLabels", key))
		json_object_set_new(sv_json_ensure_object_peek(selector, "matchLabels"), key,
				    sv_json_string(values));
	else
		add_expression(selector, key, *rest == '=' || *rest == 'i' ? "In" : "NotIn",
			       *values ? sv_json_split(values, ',') : json_pack("[s]", ""));
	return true;
}

static json_t *selector_from_text(const char *text, struct sv_error *err)
{
	sv_auto(sv_selector_freep) struct sv_selector *checked = sv_selector_parse(text, err);
	if (!checked)
		return NULL;
	json_auto_t *selector = json_object();
	while (*text) {
		size_t length = strcspn(text, ",(");
		if (text[length] == '(')
			length += strcspn(text + length, ")");
		length += strcspn(text + length, ",");
		sv_auto_free char *written = sv_copy_bytes(text, length);
		sv_auto_free char *term = sv_trim(written);
		if (*term && !add_term(selector, term, err))
			return NULL;
		text += length + (text[length] == ',');
	}
	return json_incref(selector);
}

static void convert(json_t *object, const char *current, json_t *warnings, json_t *faults)
{
	const char *version = sv_version_of_peek(sv_text_at(object, "apiVersion"));
	if (sv_equal(version, "v1alpha1"))
		json_array_append_new(warnings,
				      sv_json_format("read as %s; Sveltos no longer serves "
						     "v1alpha1",
						     current));
	else if (!sv_equal(version, "v1beta1"))
		sv_fault_add_peek(faults, SV_FAULT_STOPS, "/apiVersion",
				  "there is no version %s; write %s", version, current);
	sv_json_set_text(object, "apiVersion", current);
}

static void convert_selector(json_t *spec, bool current, json_t *faults)
{
	const char *text = json_string_value(sv_at(spec, "clusterSelector"));
	if (!text)
		return;
	sv_auto_error err = {0};
	json_t *selector = selector_from_text(text, &err);
	json_object_set_new(spec, "clusterSelector", selector ? selector : json_object());
	if (!selector) {
		sv_fault_add_peek(faults, SV_FAULT_STOPS, "/spec/clusterSelector",
				  "spec.clusterSelector: %s", err.text);
	} else if (current) {
		json_t *fault = sv_fault_add_peek(
			faults, 0, "/spec/clusterSelector",
			"the server refuses a string as spec.clusterSelector in v1beta1; write "
			"matchLabels");
		json_object_set(fault, "warning", sv_at(fault, "message"));
	}
}

static void admit_profile(json_t *object, json_t *warnings, json_t *faults)
{
	bool current = sv_equal(sv_text_at(object, "apiVersion"), SV_CONFIG_API);
	convert(object, SV_CONFIG_API, warnings, faults);
	json_object_del(object, "status");
	json_t *spec = sv_at(object, "spec");
	if (!spec || json_is_null(spec))
		spec = sv_json_ensure_object_peek(object, "spec");
	convert_selector(spec, current, faults);
	json_auto_t *schema = sv_known_schema(sv_ref_of(object));
	sv_validation_default(object, schema);
	sv_validate(object, NULL, schema, faults);
	sv_json_each(fault, faults)
		if (sv_fault_is(fault, SV_FAULT_UNKNOWN))
			sv_pointer_remove(object, sv_text_at(fault, "pointer"));
}

/* A file seldom has a status, and no selector matches a cluster that is not ready. */
static void admit_cluster(json_t *object, json_t *warnings, json_t *faults)
{
	bool capi = sv_equal(sv_object_kind(object), "Cluster");
	if (!capi)
		convert(object, SV_LIB_API, warnings, faults);
	json_t *status = sv_json_ensure_object_peek(object, "status");
	json_t *holder = status;
	const char *flag = capi ? "controlPlaneReady" : "ready";
	if (sv_equal(sv_text_at(object, "apiVersion"), SV_CAPI_V1BETA2)) {
		holder = sv_json_ensure_object_peek(status, "initialization");
		flag = "controlPlaneInitialized";
	}
	if (!sv_at(holder, flag))
		json_object_set_new(holder, flag, json_true());
}

static void admit_source(json_t *object, json_t *warnings, json_t *faults)
{
	sv_syntax_check_source(object, faults);
	sv_secret_fold_string_data(object);
	sv_json_each_member(key, value, sv_at(object, "metadata", "annotations")) {
		bool near = sv_contains(key, "sveltos") &&
			    (sv_contains(key, "/templ") || sv_contains(key, "/subres"));
		if (near && !sv_one_of(key, SV_KEY("template"), SV_KEY("subresources")))
			json_array_append_new(warnings,
					      sv_json_format("Sveltos does not know the annotation "
							     "%s; it reads %s and %s",
							     key, SV_KEY("template"),
							     SV_KEY("subresources")));
	}
}

void sv_admit(json_t *object, json_t *warnings, json_t *faults)
{
	sv_syntax_check_metadata(object, faults);
	/* What a pasted `kubectl get` brings along. */
	static const char *const served[] = {"managedFields", "resourceVersion", "generation",
					     "deletionTimestamp"};
	for (size_t i = 0; i < SV_COUNT(served); i++)
		json_object_del(sv_at(object, "metadata"), served[i]);
	if (sv_object_is_profile(object))
		admit_profile(object, warnings, faults);
	else if (sv_object_is_cluster(object))
		admit_cluster(object, warnings, faults);
	else if (sv_object_is_data(object))
		admit_source(object, warnings, faults);
}
