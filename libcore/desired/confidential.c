#include "desired/confidential.h"

#include "base/text.h"
#include "doc/object.h"
#include "doc/yaml.h"

/* Masking these would hide which object a report is about, wherever the word occurs. */
static bool only_names_things(const char *key)
{
	return sv_one_of(key, "apiVersion", "apiGroup", "apiGroups", "kind", "name", "namespace",
			 "labels", "matchLabels", "selector", "resources", "verbs", "type",
			 "protocol", "imagePullPolicy", "restartPolicy", "serviceAccountName",
			 "secretName", "fieldPath", "op", "path", "from");
}

static void confide(struct sv_secrets *secrets, const json_t *value, const json_t *object)
{
	const char *text = json_string_value(value);
	if (text && !sv_one_of(text, sv_object_name(object), sv_object_namespace(object)))
		sv_secrets_add(secrets, text, json_string_length(value));
	sv_json_each(item, value)
		confide(secrets, item, object);
	sv_json_each_member(key, member, value) {
		if (sv_one_of(key, "data", "stringData", "binaryData"))
			sv_secrets_add_leaves(secrets, member);
		else if (!only_names_things(key))
			confide(secrets, member, object);
	}
}

void sv_confide_object(struct sv_secrets *secrets, const json_t *object)
{
	sv_secrets_add_object(secrets, object);
	confide(secrets, object, object);
}

void sv_confide_patch(struct sv_secrets *secrets, const char *patch)
{
	sv_auto_error ignored = {0};
	json_auto_t *body = sv_yaml_parse(patch, strlen(patch), SV_YAML_INTEGERS, &ignored);
	sv_confide_object(secrets, body);
}

static bool sounds_secret(const char *key)
{
	sv_auto_free char *word = sv_lower(key);
	if (sv_starts(word, "existing"))
		return false;
	return sv_ends(word, "password") || sv_ends(word, "token") || sv_ends(word, "secret") ||
	       sv_ends(word, "credentials") || sv_ends(word, "apikey") ||
	       sv_ends(word, "accesskey") || sv_ends(word, "secretkey") ||
	       sv_ends(word, "privatekey");
}

static bool is_public(struct sv_secrets *secrets, const json_t *wanted)
{
	if (!wanted || json_is_object(wanted) || json_is_array(wanted))
		return false;
	sv_auto_free char *scrubbed = sv_secrets_scrub_text(secrets, sv_json_text_peek(wanted));
	return sv_equal(scrubbed, sv_json_text_peek(wanted));
}

void sv_confide_stored_values(struct sv_secrets *secrets, const json_t *stored,
			      const json_t *wanted, bool has_secret_inputs)
{
	sv_json_each_member(key, member, stored) {
		if (json_is_string(member) && sounds_secret(key))
			sv_secrets_add_leaves(secrets, member);
		else
			sv_confide_stored_values(secrets, member, json_object_get(wanted, key),
						 has_secret_inputs);
	}
	for (size_t i = 0; i < json_array_size(stored); i++)
		sv_confide_stored_values(secrets, json_array_get(stored, i),
					 json_array_get(wanted, i), has_secret_inputs);
	/* An earlier value in a place that the profile now fills openly was open too. */
	if (has_secret_inputs && json_is_string(stored) && !sv_json_equal(stored, wanted) &&
	    !is_public(secrets, wanted))
		sv_secrets_add_leaves(secrets, stored);
}
