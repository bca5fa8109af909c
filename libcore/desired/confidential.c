#include "desired/confidential.h"

#include "base/text.h"
#include "doc/object.h"
#include "doc/spellings.h"
#include "doc/yaml.h"

/* Masking these would hide which object a report is about, wherever the word occurs. */
static bool only_names_things(const char *key)
{
	return sv_one_of(key, "apiVersion", "apiGroup", "apiGroups", "kind", "name", "namespace",
			 "labels", "matchLabels", "selector", "resources", "verbs", "type",
			 "protocol", "imagePullPolicy", "restartPolicy", "serviceAccountName",
			 "secretName", "fieldPath", "op", "path", "from", "bases", "components");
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

static void confide_documents(struct sv_secrets *secrets, const struct sv_file *file)
{
	sv_auto_error ignored = {0}; /* what is no YAML has been registered line by line */
	json_auto_t *documents =
		sv_yaml_parse_all(file->bytes, file->length, SV_YAML_INTEGERS, NULL, &ignored);
	sv_json_each(document, documents) {
		if (*sv_text_at(document, "patch"))
			sv_confide_patch(secrets, sv_text_at(document, "patch"));
		else if (*sv_object_kind(document) || sv_contains(file->path, "ustomization"))
			sv_confide_object(secrets, document);
		else
			sv_secrets_add_leaves(secrets, document);
	}
}

void sv_confide_archive(struct sv_secrets *secrets, const struct sv_tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		const struct sv_file *file = &tree->files[i];
		sv_secrets_add(secrets, file->bytes, file->length);
		confide_documents(secrets, file);
	}
}

void sv_confide_data(struct sv_secrets *secrets, const struct sv_tree *data)
{
	for (size_t i = 0; i < data->count; i++) {
		const struct sv_file *file = &data->files[i];
		sv_auto_error ignored = {0};
		sv_auto(sv_tree_freep) struct sv_tree *archive = sv_tree_new();
		if (sv_tree_add_archive(archive, file->bytes, file->length, SV_TREE_MAX_BYTES,
					&ignored))
			sv_confide_archive(secrets, archive);
		else
			confide_documents(secrets, file);
	}
}

/* They are not registered for the whole run, as most of them are only keys and formats. */
void sv_confide_literals(struct sv_error *err, const char *program)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *literals = sv_secrets_new();
	for (const char *quote = "\"'`"; *quote; quote++) {
		for (const char *at = strchr(program, *quote); at; at = strchr(at + 1, *quote))
			sv_secrets_add(literals, at + 1,
				       strcspn(at + 1, (char[]){*quote, '\n', 0}));
	}
	sv_auto_free char *scrubbed = sv_secrets_scrub_text(literals, err->text);
	sv_error_set(err, err->code, "%s", scrubbed);
}

/* A chart's "existingSecret" and its kin hold a name. */
static bool sounds_secret(const char *key)
{
	return sv_names_a_credential(key) && !sv_starts(key, "existing");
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
