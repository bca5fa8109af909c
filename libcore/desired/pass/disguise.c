#include "desired/pass/disguise.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

/* It will do for a port, a count or a size. */
#define NUMBER 4242

struct series {
	enum sv_disguise style;
	size_t count; /* of the stand-ins so far, which are to differ from each other too */
};

/*
 * Base64 of plain letters and digits, so it may be decoded once more. Its length and first letter
 * differ from the value's, since templates take those too.
 */
static char *stand_in(const char *text, size_t length, struct series *series)
{
	sv_auto_free char *usual = sv_format("decoy%07zu", ++series->count);
	sv_auto_free char *other = sv_format("other%010zu", series->count);
	sv_auto_free char *encoded = sv_base64_encode(usual, strlen(usual));
	if (series->style == SV_DISGUISE_COMPOUND)
		return sv_format("decoy%zu://ua-ub_uc:pa@ha.hb.hc:%d/ra/rb,rc,rd;re|rf?ka=va&kb=vb",
				 series->count, NUMBER);
	bool alike = length == strlen(encoded) || (*text | 0x20) == (*encoded | 0x20);
	return alike ? sv_base64_encode(other, strlen(other)) : sv_copy(encoded);
}

static char *disguise_bytes(const char *bytes, size_t length, struct series *series);

static json_t *disguise(const json_t *value, struct series *series)
{
	if (json_is_number(value))
		return json_integer(json_number_value(value) == NUMBER ? NUMBER + 1 : NUMBER);
	if (json_string_length(value)) {
		sv_auto_free char *text =
			disguise_bytes(json_string_value(value), json_string_length(value), series);
		return sv_json_string(text);
	}
	if (!json_is_array(value) && !json_is_object(value))
		return json_deep_copy(value);
	json_t *copy = json_is_array(value) ? json_array() : json_object();
	sv_json_each(item, value)
		json_array_append_new(copy, disguise(item, series));
	sv_json_each_member(key, member, value)
		json_object_set_new(copy, key, disguise(member, series));
	return copy;
}

json_t *sv_disguise_value(const json_t *value, enum sv_disguise style)
{
	struct series series = {style};
	return disguise(value, &series);
}

static bool has_leaf(const json_t *value)
{
	sv_json_each(item, value)
		if (has_leaf(item))
			return true;
	sv_json_each_member(key, member, value)
		if (has_leaf(member))
			return true;
	return json_is_string(value) || json_is_number(value) || json_is_boolean(value);
}

/* Maps and lists without a leaf do not count: the password "{abc}" or "abc:" parses as one. */
static bool are_structures(const json_t *documents)
{
	sv_json_each(document, documents)
		if (!(json_is_object(document) || json_is_array(document)) || !has_leaf(document))
			return false;
	return json_array_size(documents);
}

static char *disguise_bytes(const char *bytes, size_t length, struct series *series)
{
	sv_auto_free char *trimmed = sv_trim(bytes);
	sv_auto_free char *word = sv_lower(trimmed);
	if (strlen(bytes) == length &&
	    sv_one_of(word, "", "true", "false", "yes", "no", "on", "off", "null", "{}", "[]"))
		return sv_copy(bytes);
	sv_auto_error ignored = {0};
	json_auto_t *documents = sv_yaml_parse_all(bytes, length, &ignored);
	bool number = json_is_number(json_array_get(documents, 0));
	/* The password "abc: def" parses as a map, and keeping its key would reveal half of it. */
	bool one_line = !strchr(bytes, '\n') && !strchr("{[", *trimmed);
	if (!number &&
	    (!are_structures(documents) || (one_line && series->style == SV_DISGUISE_PLAIN)))
		return stand_in(bytes, length, series);
	struct sv_buffer text = {0};
	sv_json_each(document, documents) {
		json_auto_t *disguised = disguise(document, series);
		sv_buffer_add(&text, text.length ? "\n---\n" : "");
		if (number || strchr("{[", *trimmed))
			sv_json_write(&text, disguised, SV_JSON_PLAIN);
		else
			sv_yaml_write(&text, disguised, SV_YAML_IN_ORDER | SV_YAML_UNFOLDED);
		/* On one line, such a value also fits where a template expects a word. */
		if (text.data[text.length - 1] == '\n')
			sv_buffer_set_length(&text, text.length - 1);
	}
	return sv_buffer_take(&text);
}

char *sv_disguise_text(const char *text, enum sv_disguise style)
{
	struct series series = {style};
	return disguise_bytes(text, strlen(text), &series);
}

bool sv_kind_holds_secrets(const char *kind)
{
	return sv_one_of(kind, "Secret", "ConfigurationBundle", "ClusterReport", "Work");
}

static json_t *disguise_data(const json_t *data, struct series *series)
{
	json_t *disguised = json_object();
	sv_json_each_member(key, value, data) {
		sv_auto_buffer bytes = {0};
		sv_auto_error ignored = {0};
		sv_base64_decode(&bytes, sv_json_text_peek(value), json_string_length(value),
				 &ignored);
		sv_auto_free char *text =
			disguise_bytes(sv_buffer_peek(&bytes), bytes.length, series);
		sv_auto_free char *encoded = sv_base64_encode(text, strlen(text));
		json_object_set_new(disguised, key, json_string(encoded));
	}
	return disguised;
}

json_t *sv_disguise_object(const json_t *object, enum sv_disguise style)
{
	struct series series = {style};
	json_t *copy = json_deep_copy(object);
	sv_json_each_member(key, member, object) {
		if (sv_equal(key, "data"))
			json_object_set_new(copy, key, disguise_data(member, &series));
		else if (!sv_one_of(key, "apiVersion", "kind", "metadata", "type"))
			json_object_set_new(copy, key, disguise(member, &series));
	}
	/* kubectl and other tools keep copies of the data there. */
	const json_t *annotations = sv_at(object, "metadata", "annotations");
	if (annotations)
		json_object_set_new(sv_at(copy, "metadata"), "annotations",
				    disguise(annotations, &series));
	return copy;
}
