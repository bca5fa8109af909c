#include "desired/proposal/syntax.h"

#include "base/encoding.h"
#include "base/text.h"
#include "desired/proposal/fault.h"
#include "doc/masking/secrets.h"
#include "doc/pointer.h"
#include "doc/selector.h"
#include "fleet/identity.h"

#define LONGEST_NAME 253
#define LONGEST_NAMESPACE 63
#define MOST_ANNOTATION_BYTES ((size_t)256 << 10)
#define MOST_DATA_BYTES ((size_t)1 << 20)

/* The message is "PATH.KEY", and then the text. */
static void complain(json_t *faults, unsigned traits, const char *path, const char *key,
		     const char *text)
{
	sv_auto_buffer pointer = {0};
	json_auto_t *steps = sv_json_split(path, '.');
	sv_json_each(step, steps)
		sv_pointer_add(&pointer, sv_json_text_peek(step));
	if (key)
		sv_pointer_add(&pointer, key);
	sv_fault_add_peek(faults, traits, pointer.data, "%s%s%s %s", path, key ? "." : "",
			  sv_or(key, ""), text);
}

static void check_fields(const json_t *record, const char *prefix, const char *const *known,
			 json_t *faults)
{
	/* A value that has slipped out of its place reads as a field without one. */
	bool secret = sv_object_is_secret(record);
	sv_json_each_member(key, value, record) {
		if (sv_among(key, known))
			continue;
		sv_auto_buffer pointer = {0};
		if (*prefix)
			sv_pointer_add(&pointer, prefix);
		sv_pointer_add(&pointer, key);
		sv_fault_add_peek(faults, SV_FAULT_STRAY, pointer.data, "unknown field %s%s%s",
				  prefix, *prefix ? "." : "",
				  secret && json_is_null(value) ? SV_MASK : key);
	}
}

static bool is_data_key(const char *key)
{
	size_t length = strspn(key, SV_ALPHANUMERIC "-_.");
	return length && length <= LONGEST_NAME && !key[length] && !sv_equal(key, ".") &&
	       !sv_starts(key, "..");
}

/* Yields the bytes of the values. */
static size_t check_texts(json_t *map, const char *path, bool encoded, json_t *faults)
{
	size_t size = 0;
	if (map && !json_is_object(map) && !json_is_null(map))
		complain(faults, SV_FAULT_STOPS, path, NULL, "must be a map");
	sv_json_each_member(key, value, map) {
		sv_auto_buffer bytes = {0};
		sv_auto_error ignored = {0}; /* it may quote the value */
		size_t length = json_string_length(value);
		const char *shown = sv_starts(path, "metadata") || is_data_key(key) ? key : SV_MASK;
		if (json_is_null(value))
			json_object_set_new(map, key, json_string(""));
		else if (!json_is_string(value))
			complain(faults, SV_FAULT_STOPS, path, shown,
				 "must be a string; quote it, or start it with |");
		else if (encoded &&
			 !sv_base64_decode(&bytes, json_string_value(value), length, &ignored))
			complain(faults, SV_FAULT_STOPS, path, shown, "is not base64");
		size += encoded ? bytes.length : length;
	}
	return size;
}

static bool is_subdomain(const char *name)
{
	size_t length = strspn(name, SV_LOWERCASE SV_DIGITS "-.");
	return length && !name[length] && !strchr("-.", name[0]) &&
	       !strchr("-.", name[length - 1]) && !sv_contains(name, "..") &&
	       !sv_contains(name, ".-") && !sv_contains(name, "-.");
}

/* Other kinds, such as a Role or those of an aggregated server, may allow more. */
static bool is_named_by_dns(const json_t *object)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	const char *kind = sv_object_kind(object);
	if (*group)
		return sv_object_is_sveltos(object) ||
		       sv_one_of(group, "apps", "batch", "autoscaling", "apiextensions.k8s.io") ||
		       (sv_equal(group, "networking.k8s.io") &&
			sv_one_of(kind, "Ingress", "NetworkPolicy"));
	return sv_one_of(kind, "ServiceAccount", "Pod", "ResourceQuota", "LimitRange");
}

static void check_dns_name(const char *name, unsigned traits, json_t *faults)
{
	if (!is_subdomain(name))
		complain(
			faults, traits, "metadata.name", NULL,
			"may hold only a-z, 0-9, '-' and '.', and must start and end with a letter "
			"or digit");
	else if (strlen(name) > LONGEST_NAME)
		complain(faults, 0, "metadata.name", NULL, "is longer than 253 characters");
}

void sv_syntax_check_custom_name(const json_t *object, json_t *faults)
{
	if (*sv_object_name(object) && !sv_object_is_sveltos(object) &&
	    !sv_object_is_cluster(object))
		check_dns_name(sv_object_name(object), 0, faults);
}

static void check_dns_label(const char *text, const char *path, json_t *faults)
{
	if (*text && (!is_subdomain(text) || strchr(text, '.') || strlen(text) > LONGEST_NAMESPACE))
		complain(faults, 0, path, NULL,
			 "may hold only a-z, 0-9 and '-', at most 63 of them");
}

/* A name that the server would refuse must not pass for a new, unused object. */
static void check_name(const json_t *object, json_t *faults)
{
	const char *name = sv_object_name(object);
	bool rendered = sv_object_is_data(object) || sv_object_is_profile(object) ||
			sv_object_is_cluster(object);
	if (!*name)
		complain(faults, SV_FAULT_STOPS, "metadata.name", NULL,
			 "is missing, or not a string");
	else if (sv_object_is(object, "", "Namespace") || sv_object_is(object, "", "Service"))
		check_dns_label(name, "metadata.name", faults);
	else if (rendered || is_named_by_dns(object))
		check_dns_name(name, rendered ? SV_FAULT_STOPS : 0, faults);
	check_dns_label(sv_object_namespace(object), "metadata.namespace", faults);
}

#define NAME_RULE "at most 63 of A-Z, a-z, 0-9, '-', '_' and '.', from and to a letter or digit"
#define KEY_RULE "has a bad key: after any DOMAIN/, it takes " NAME_RULE

void sv_syntax_check_metadata(json_t *object, json_t *faults)
{
	static const char *const fields[] = {
		"annotations",
		"creationTimestamp",
		"deletionGracePeriodSeconds",
		"deletionTimestamp",
		"finalizers",
		"generateName",
		"generation",
		"labels",
		"managedFields",
		"name",
		"namespace",
		"ownerReferences",
		"resourceVersion",
		"selfLink",
		"uid",
		NULL,
	};
	json_t *metadata = sv_at(object, "metadata");
	json_t *labels = sv_at(metadata, "labels"), *annotations = sv_at(metadata, "annotations");
	check_name(object, faults);
	check_fields(metadata, "metadata", fields, faults);
	check_texts(labels, "metadata.labels", false, faults);
	sv_json_each_member(key, value, labels) {
		if (!sv_label_key_is_valid(key))
			complain(faults, 0, "metadata.labels", key, KEY_RULE);
		else if (!sv_label_value_is_valid(sv_json_text_peek(value)))
			complain(faults, 0, "metadata.labels", key,
				 "has a bad value: a label takes " NAME_RULE);
	}
	if (check_texts(annotations, "metadata.annotations", false, faults) > MOST_ANNOTATION_BYTES)
		complain(faults, 0, "metadata.annotations", NULL, "holds more than 256 KiB");
	sv_json_each_member(key, value, annotations) {
		sv_auto_free char *lower = sv_lower(key);
		if (!sv_label_key_is_valid(lower))
			complain(faults, 0, "metadata.annotations", key, KEY_RULE);
	}
}

/* A bad key is not quoted: in a Secret it may be a value that slipped. */
static size_t check_data(json_t *object, const char *field, bool encoded, json_t *faults)
{
	sv_json_each_member(key, value, sv_at(object, field)) {
		if (is_data_key(key))
			continue;
		sv_auto_buffer pointer = {0};
		sv_pointer_add(&pointer, field);
		sv_pointer_add(&pointer, key);
		sv_fault_add_peek(faults, 0, pointer.data,
				  "a key of %s may hold only A-Z, a-z, 0-9, '-', '_' and '.'",
				  field);
	}
	return check_texts(sv_at(object, field), field, encoded, faults);
}

#define DATA_FIELDS(...)                                                                           \
	SV_WORDS("apiVersion", "kind", "metadata", "data", "immutable", __VA_ARGS__)

void sv_syntax_check_source(json_t *object, json_t *faults)
{
	bool secret = sv_object_is(object, "", "Secret");
	check_fields(object, "",
		     secret ? DATA_FIELDS("stringData", "type") : DATA_FIELDS("binaryData"),
		     faults);
	size_t size = check_data(object, "data", secret, faults);
	size += check_data(object, "stringData", false, faults);
	size += check_data(object, "binaryData", true, faults);
	if (size > MOST_DATA_BYTES)
		sv_fault_add_peek(faults, 0, "", "it holds more than 1 MiB; split it");
	sv_json_each_member(key, value, sv_at(object, "binaryData"))
		if (sv_at(object, "data", key))
			complain(faults, 0, "binaryData", key, "is in data too");
	const json_t *immutable = sv_at(object, "immutable");
	if (immutable && !json_is_boolean(immutable) && !json_is_null(immutable))
		complain(faults, 0, "immutable", NULL, "must be true or false");
}
