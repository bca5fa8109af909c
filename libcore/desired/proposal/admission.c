#include "desired/proposal/admission.h"

#include "base/encoding.h"
#include "base/text.h"
#include "desired/proposal/profile_schema.h"
#include "doc/masking/secret_data.h"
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

static bool convert(json_t *object, const char *current, json_t *warnings, struct sv_error *err)
{
	const char *version = sv_version_of_peek(sv_text_at(object, "apiVersion"));
	if (!sv_one_of(version, "v1alpha1", "v1beta1"))
		return sv_fail(err, SV_INVALID, "there is no version %s; write %s", version,
			       current);
	if (sv_equal(version, "v1alpha1"))
		json_array_append_new(warnings,
				      sv_json_format("read as %s; Sveltos no longer serves "
						     "v1alpha1",
						     current));
	sv_json_set_text(object, "apiVersion", current);
	return true;
}

static bool admit_profile(json_t *object, json_t *warnings, struct sv_error *err)
{
	bool current = sv_equal(sv_text_at(object, "apiVersion"), SV_CONFIG_API);
	if (!convert(object, SV_CONFIG_API, warnings, err))
		return false;
	json_object_del(object, "status");
	json_t *spec = sv_at(object, "spec");
	if (!spec || json_is_null(spec))
		spec = sv_json_ensure_object_peek(object, "spec");
	const char *text = json_string_value(sv_at(spec, "clusterSelector"));
	if (text) {
		json_t *selector = selector_from_text(text, err);
		if (!selector)
			return sv_fail_within(err, "spec.clusterSelector");
		json_object_set_new(spec, "clusterSelector", selector);
	}
	if (text && current)
		json_array_append_new(
			warnings, json_string("the server refuses a string as spec.clusterSelector "
					      "in v1beta1; write matchLabels"));
	sv_json_each_member(key, value, object) {
		if (!sv_one_of(key, "apiVersion", "kind", "metadata", "spec"))
			json_array_append_new(warnings,
					      sv_json_format("unknown field %s is ignored", key));
	}
	return sv_admit_profile_spec(spec, warnings, err);
}

/* A file seldom has a status, and no selector matches a cluster that is not ready. */
static bool admit_cluster(json_t *object, json_t *warnings, struct sv_error *err)
{
	bool capi = sv_equal(sv_object_kind(object), "Cluster");
	if (!capi && !convert(object, SV_LIB_API, warnings, err))
		return false;
	json_t *status = sv_json_ensure_object_peek(object, "status");
	json_t *holder = status;
	const char *flag = capi ? "controlPlaneReady" : "ready";
	if (sv_equal(sv_text_at(object, "apiVersion"), SV_CAPI_V1BETA2)) {
		holder = sv_json_ensure_object_peek(status, "initialization");
		flag = "controlPlaneInitialized";
	}
	if (!sv_at(holder, flag))
		json_object_set_new(holder, flag, json_true());
	return true;
}

static bool check_texts(json_t *map, const char *path, bool encoded, struct sv_error *err)
{
	if (map && !json_is_object(map) && !json_is_null(map))
		return sv_fail(err, SV_INVALID, "%s must be a map", path);
	sv_json_each_member(key, value, map) {
		sv_auto_buffer bytes = {0};
		if (json_is_null(value))
			json_object_set_new(map, key, json_string(""));
		else if (!json_is_string(value))
			return sv_fail(err, SV_INVALID,
				       "%s.%s must be a string; quote it, or start it with |", path,
				       key);
		else if (encoded && !sv_base64_decode(&bytes, json_string_value(value),
						      json_string_length(value), err))
			return sv_fail(err, SV_INVALID, "%s.%s is not base64", path, key);
	}
	return true;
}

static bool admit_source(json_t *object, json_t *warnings, struct sv_error *err)
{
	bool secret = sv_object_is(object, "", "Secret");
	if (!check_texts(sv_at(object, "data"), "data", secret, err) ||
	    !check_texts(sv_at(object, "stringData"), "stringData", false, err) ||
	    !check_texts(sv_at(object, "binaryData"), "binaryData", true, err))
		return false;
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
	return true;
}

/* A name that the server would refuse must not pass for a new, unused object. */
static bool check_name(const char *name, struct sv_error *err)
{
	size_t length = strspn(name, SV_LOWERCASE SV_DIGITS "-.");
	if (!name[length] && !strchr("-.", name[0]) && !strchr("-.", name[length - 1]))
		return true;
	return sv_fail(err, SV_INVALID,
		       "metadata.name may hold only a-z, 0-9, '-' and '.', and must start and end "
		       "with a letter or digit");
}

bool sv_admit(json_t *object, json_t *warnings, struct sv_error *err)
{
	if (!*sv_object_name(object))
		return sv_fail(err, SV_INVALID, "metadata.name is missing, or not a string");
	json_t *metadata = sv_at(object, "metadata");
	if (!check_texts(sv_at(metadata, "labels"), "metadata.labels", false, err) ||
	    !check_texts(sv_at(metadata, "annotations"), "metadata.annotations", false, err))
		return false;
	/* What a pasted `kubectl get` brings along. */
	static const char *const served[] = {"managedFields", "resourceVersion", "generation",
					     "deletionTimestamp"};
	for (size_t i = 0; i < SV_COUNT(served); i++)
		json_object_del(metadata, served[i]);
	bool source = sv_object_is(object, "", "ConfigMap") || sv_object_is(object, "", "Secret");
	if ((source || sv_object_is_profile(object) || sv_object_is_cluster(object)) &&
	    !check_name(sv_object_name(object), err))
		return false;
	if (sv_object_is_profile(object))
		return admit_profile(object, warnings, err);
	if (sv_object_is_cluster(object))
		return admit_cluster(object, warnings, err);
	return !source || admit_source(object, warnings, err);
}
