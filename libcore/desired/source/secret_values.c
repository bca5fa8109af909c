#include "desired/source/secret_values.h"

#include "base/text.h"
#include "doc/masking/spellings.h"
#include "doc/object.h"
#include "doc/yaml.h"

#define MIN_DIGEST_DIGITS 32

bool sv_key_only_names(const char *key)
{
	return sv_one_of(key, "apiVersion", "apiGroup", "apiGroups", "kind", "name", "namespace",
			 "labels", "matchLabels", "selector", "resources", "verbs", "type",
			 "protocol", "imagePullPolicy", "restartPolicy", "serviceAccountName",
			 "secretName", "fieldPath", "op", "path", "from", "bases", "components");
}

static void add_content(struct sv_secrets *secrets, const json_t *value, const json_t *object)
{
	const char *text = json_string_value(value);
	if (text && !sv_one_of(text, sv_object_name(object), sv_object_namespace(object)))
		sv_secrets_add(secrets, text, json_string_length(value));
	sv_json_each(item, value)
		add_content(secrets, item, object);
	sv_json_each_member(key, member, value) {
		if (sv_one_of(key, "data", "stringData", "binaryData"))
			sv_secrets_add_leaves(secrets, member);
		else if (!sv_key_only_names(key))
			add_content(secrets, member, object);
	}
}

void sv_secrets_add_manifest(struct sv_secrets *secrets, const json_t *object)
{
	sv_secrets_add_object(secrets, object);
	add_content(secrets, object, object);
}

static void add_file(struct sv_secrets *secrets, const struct sv_file *file)
{
	sv_secrets_add(secrets, file->bytes, file->length);
	sv_auto_error ignored = {0}; /* what is no YAML has been added line by line */
	json_auto_t *documents = sv_yaml_parse_all(file->bytes, file->length, &ignored);
	sv_json_each(document, documents) {
		const char *patch = sv_text_at(document, "patch");
		json_auto_t *body = sv_yaml_parse(patch, strlen(patch), SV_YAML_INTEGERS, &ignored);
		if (*patch)
			sv_secrets_add_manifest(secrets, body);
		else if (*sv_object_kind(document) || sv_contains(file->path, "ustomization"))
			sv_secrets_add_manifest(secrets, document);
		else
			sv_secrets_add_leaves(secrets, document);
	}
}

void sv_secrets_add_data(struct sv_secrets *secrets, const struct sv_tree *data)
{
	for (size_t i = 0; i < data->count; i++) {
		const struct sv_file *file = &data->files[i];
		sv_auto_error ignored = {0};
		sv_auto(sv_tree_freep) struct sv_tree *archive = sv_tree_new();
		sv_tree_add_archive(archive, file->bytes, file->length, SV_TREE_MAX_BYTES,
				    &ignored);
		for (size_t at = 0; at < archive->count; at++)
			add_file(secrets, &archive->files[at]);
		add_file(secrets, file);
	}
}

/* A chart's "existingSecret" and its kin hold a name. */
bool sv_value_key_is_secret(const char *key)
{
	return sv_names_a_credential(key) && !sv_starts(key, "existing");
}

/* "clientSecret" holds a credential, but "tlsSecret" and the like only name the object that does.
 */
static bool names_a_secret(const char *key, const char *value)
{
	sv_auto_free char *lower = sv_lower(key);
	const char *const *ending =
		SV_WORDS("pullsecret", "registrysecret", "tlssecret", "casecret", "certsecret",
			 "certssecret", "certificatesecret", "configsecret", "credentialssecret",
			 "envsecret");
	while (*ending && !sv_ends(lower, *ending))
		ending++;
	return *ending && !value[strspn(value, SV_LOWERCASE SV_DIGITS "-.")];
}

bool sv_value_is_password(const char *key, const json_t *value)
{
	return json_string_length(value) && sv_value_key_is_secret(key) &&
	       !names_a_secret(key, json_string_value(value));
}

void sv_secrets_add_passwords(struct sv_secrets *secrets, const json_t *values)
{
	sv_json_each(item, values)
		sv_secrets_add_passwords(secrets, item);
	sv_json_each_member(key, member, values) {
		if (sv_value_is_password(key, member))
			sv_secrets_add_leaves(secrets, member);
		sv_secrets_add_passwords(secrets, member);
	}
}

static void add_digests_in(void *digests, const json_t *leaf)
{
	const char *text = sv_json_text_peek(leaf);
	for (const char *at = text; *at;) {
		size_t digits = strspn(at, "0123456789abcdef");
		size_t lead = strlen("@sha256:");
		bool of_image = (size_t)(at - text) >= lead && sv_starts(at - lead, "@sha256:");
		if (digits >= MIN_DIGEST_DIGITS && !of_image)
			json_array_append_new(digests, json_stringn(at, digits));
		at += digits ? digits : 1;
	}
}

json_t *sv_digests_in(const json_t *values)
{
	json_t *digests = json_array();
	sv_json_visit_leaves(values, add_digests_in, digests);
	return digests;
}

void sv_secrets_spare_references(struct sv_secrets *secrets, const json_t *object)
{
	sv_json_each(item, object)
		sv_secrets_spare_references(secrets, item);
	sv_json_each_member(key, member, object) {
		if (sv_key_only_names(key) || sv_equal(key, "image"))
			sv_secrets_spare_names(secrets, member);
		else
			sv_secrets_spare_references(secrets, member);
	}
}
