#include "kube/auth/kubeconfig.h"

#include "base/file.h"
#include "base/text.h"
#include "doc/document.h"

enum trait {
	PATH = 1 << 0,  /* relative to the defining file */
	LOCAL = 1 << 1, /* reads a local file, runs a program or uses a proxy */
};

static const struct setting {
	const char *part;
	const char *key;
	json_type type;
	unsigned traits;
	const char *flag;
	const char *displaces[2]; /* what the flag drops from the file's entry */
} settings[] = {
	{"cluster", "server", JSON_STRING, 0, "server", {"tls-server-name"}},
	{"cluster", "tls-server-name", JSON_STRING, 0, "tlsServerName"},
	{"cluster",
	 "insecure-skip-tls-verify",
	 JSON_TRUE,
	 0,
	 "insecureSkipTlsVerify",
	 {"certificate-authority", "certificate-authority-data"}},
	{"cluster",
	 "certificate-authority",
	 JSON_STRING,
	 PATH | LOCAL,
	 "certificateAuthority",
	 {"certificate-authority-data", "insecure-skip-tls-verify"}},
	{"cluster", "certificate-authority-data", JSON_STRING},
	{"cluster", "proxy-url", JSON_STRING, LOCAL},
	{"cluster", "disable-compression", JSON_TRUE, 0, "disableCompression"},
	{"user",
	 "client-certificate",
	 JSON_STRING,
	 PATH | LOCAL,
	 "clientCertificate",
	 {"client-certificate-data"}},
	{"user", "client-certificate-data", JSON_STRING},
	{"user", "client-key", JSON_STRING, PATH | LOCAL, "clientKey", {"client-key-data"}},
	{"user", "client-key-data", JSON_STRING},
	{"user", "token", JSON_STRING, 0, "token", {"tokenFile"}},
	{"user", "tokenFile", JSON_STRING, PATH | LOCAL},
	{"user", "username", JSON_STRING, 0, "username"},
	{"user", "password", JSON_STRING, 0, "password"},
	{"user", "as", JSON_STRING, 0, "as"},
	{"user", "as-uid", JSON_STRING, 0, "asUid"},
	{"user", "as-groups", JSON_ARRAY, 0, "asGroup"},
	{"user", "as-user-extra", JSON_OBJECT},
	{"user", "exec", JSON_OBJECT, LOCAL},
	{"user", "auth-provider", JSON_OBJECT, LOCAL},
	{"context", "cluster", JSON_STRING, 0, "cluster"},
	{"context", "user", JSON_STRING, 0, "user"},
	{"context", "namespace", JSON_STRING, 0, "namespace"},
};

static const struct config_section {
	const char *plural, *part;
} sections[] = {{"clusters", "cluster"}, {"users", "user"}, {"contexts", "context"}};

/* Go cannot tell a zero value from an absent one. */
static bool is_set(const json_t *value)
{
	return json_is_true(value) || json_is_number(value) || json_string_length(value) ||
	       json_array_size(value) || json_object_size(value);
}

static const char *type_name(json_type type)
{
	switch (type) {
	case JSON_STRING:
		return "text; put it in quotes";
	case JSON_TRUE:
		return "true or false";
	case JSON_ARRAY:
		return "a list";
	default:
		return "a mapping";
	}
}

static void anchor_path(json_t *holder, const char *key, const char *file)
{
	sv_auto_free char *path = sv_file_beside(file, sv_text_at(holder, key));
	json_object_set_new(holder, key, json_string_nocheck(path));
}

/* Checks the known settings and drops empty ones, so that others need only test for presence. */
static bool tidy_entry(json_t *entry, const char *part, const char *file, struct sv_error *err)
{
	for (size_t i = 0; i < SV_COUNT(settings); i++) {
		const struct setting *setting = &settings[i];
		const json_t *value = json_object_get(entry, setting->key);
		if (!sv_equal(setting->part, part))
			continue;
		if (!is_set(value))
			json_object_del(entry, setting->key);
		else if (json_typeof(value) != setting->type)
			return sv_fail(err, SV_INVALID, "%s must be %s", setting->key,
				       type_name(setting->type));
		else if (file && (setting->traits & PATH))
			anchor_path(entry, setting->key, file);
	}
	if (file && strchr(sv_text_at(entry, "exec", "command"), '/'))
		anchor_path(sv_at(entry, "exec"), "command", file);
	return true;
}

static bool index_section(json_t *config, const json_t *document,
			  const struct config_section *section, const char *file,
			  struct sv_error *err)
{
	json_t *entries = sv_json_ensure_object_peek(config, section->plural);
	const json_t *list = sv_at(document, section->plural);
	if (is_set(list) && !json_is_array(list))
		return sv_fail(err, SV_INVALID, "%s must be a list", section->plural);
	sv_json_each(named, list) {
		const char *name = sv_text_at(named, "name");
		if (!json_is_object(named) || (!*name && is_set(sv_at(named, "name"))))
			return sv_fail(err, SV_INVALID, "each of %s needs a name that is %s",
				       section->plural, type_name(JSON_STRING));
		if (json_object_get(entries, name))
			return sv_fail(err, SV_INVALID, "two %s are named \"%s\"; rename one",
				       section->plural, name);
		json_t *entry = json_deep_copy(sv_json_ensure_object_peek(named, section->part));
		json_object_set_new(entries, name, entry);
		if (!tidy_entry(entry, section->part, file, err))
			return sv_fail_within(err, "%s \"%s\"", section->part, name);
	}
	return true;
}

static bool index_document(json_t *config, const json_t *document, const char *file,
			   struct sv_error *err)
{
	const char *kind = sv_or(sv_text_at(document, "kind"), "Config");
	if (!json_is_null(document) && (!json_is_object(document) || !sv_equal(kind, "Config")))
		return sv_fail(err, SV_INVALID,
			       "this is not a kubeconfig, which has clusters, users and contexts");
	for (size_t i = 0; i < SV_COUNT(sections); i++)
		if (!index_section(config, document, &sections[i], file, err))
			return false;
	sv_json_set_text(config, "current-context", sv_text_at(document, "current-context"));
	return true;
}

/* As under kubectl, only the first document counts. */
static json_t *index_first(const json_t *documents, const char *file, struct sv_error *err)
{
	json_t *document = json_array_size(documents) ? json_array_get(documents, 0) : json_null();
	json_auto_t *config = json_object();
	return index_document(config, document, file, err) ? json_incref(config) : NULL;
}

json_t *sv_kubeconfig_parse(const char *text, size_t length, const char *file, struct sv_error *err)
{
	json_auto_t *documents = sv_document_parse(text, length, SV_DOCUMENT_KUBECONFIG, NULL, err);
	return documents ? index_first(documents, file, err) : NULL;
}

static bool merge_file(json_t *merged, const char *file, struct sv_error *err)
{
	json_auto_t *documents = sv_document_read(file, SV_DOCUMENT_KUBECONFIG, NULL, err);
	if (!documents) {
		if (err->code == SV_INVALID)
			sv_error_set(err, SV_INVALID, "kubeconfig %s", err->text);
		return false;
	}
	/* With a directory part, an exec command of "./login" is not looked up on PATH. */
	sv_auto_free char *place = sv_format("%s%s", strchr(file, '/') ? "" : "./", file);
	json_auto_t *config = index_first(documents, place, err);
	if (!config)
		return sv_fail_within(err, "kubeconfig %s", file);
	for (size_t i = 0; i < SV_COUNT(sections); i++)
		json_object_update_missing(sv_json_ensure_object_peek(merged, sections[i].plural),
					   sv_at(config, sections[i].plural));
	json_object_update_missing(merged, config);
	return true;
}

static bool merge_default_files(json_t *merged, struct sv_error *err)
{
	json_auto_t *files = sv_json_split(sv_environment_peek("KUBECONFIG"), ':');
	if (!*sv_environment_peek("KUBECONFIG"))
		json_array_append_new(
			files, sv_json_format("%s/.kube/config", sv_environment_peek("HOME")));
	sv_json_each(file, files) {
		const char *path = sv_json_text_peek(file);
		if (sv_file_exists(path) && !merge_file(merged, path, err))
			return false;
	}
	return true;
}

json_t *sv_kubeconfig_load(const char *file, struct sv_error *err)
{
	json_auto_t *merged = json_object();
	if (sv_empty(file) ? merge_default_files(merged, err) : merge_file(merged, file, err))
		return json_incref(merged);
	if (err->code == SV_NOT_FOUND)
		sv_error_set(err, SV_IO, "%s; check the kubeconfig's path", err->text);
	return NULL;
}

static void override(json_t *entry, const char *part, const json_t *flags)
{
	json_auto_t *given = json_object();
	for (size_t i = 0; i < SV_COUNT(settings); i++) {
		const struct setting *setting = &settings[i];
		const json_t *value = setting->flag ? sv_at(flags, setting->flag) : NULL;
		if (!sv_equal(setting->part, part) || !is_set(value))
			continue;
		json_object_set_new(given, setting->key, json_deep_copy(value));
		for (size_t j = 0; j < SV_COUNT(setting->displaces) && setting->displaces[j]; j++)
			json_object_del(entry, setting->displaces[j]);
	}
	/* After all the dropping, so that two flags that contradict each other both stay. */
	json_object_update(entry, given);
}

static json_t *pick(const json_t *config, const char *part, const char *name, const json_t *flags,
		    struct sv_error *err)
{
	sv_auto_free char *plural = sv_format("%ss", part);
	const json_t *found = sv_at(config, plural, name);
	if (!found && *name) {
		sv_error_set(err, SV_INVALID,
			     "the kubeconfig has no %s \"%s\"; `kubectl config get-%s` lists them",
			     part, name, plural);
		return NULL;
	}
	json_t *entry = found ? json_deep_copy(found) : json_object();
	override(entry, part, flags);
	return entry;
}

static bool override_extras(json_t *user, const json_t *pairs, struct sv_error *err)
{
	sv_json_each(pair, pairs) {
		const char *text = sv_json_text_peek(pair), *equals = strchr(text, '=');
		if (!equals || equals == text)
			return sv_fail(err, SV_INVALID,
				       "--as-user-extra takes KEY=VALUE, not \"%s\"", text);
		sv_auto_free char *key = sv_copy_bytes(text, (size_t)(equals - text));
		json_t *extras = sv_json_ensure_object_peek(user, "as-user-extra");
		sv_json_add_unique(sv_json_ensure_array_peek(extras, key), equals + 1);
	}
	return true;
}

/* As in kubectl, a context may name a user or cluster that flags stand in for. */
static const char *entry_name_peek(const json_t *config, const json_t *context, const char *part,
				   const json_t *flags)
{
	sv_auto_free char *plural = sv_format("%ss", part);
	const char *name = sv_text_at(context, part);
	bool optional = sv_equal(part, "user") || *sv_text_at(flags, "server");
	return optional && !*sv_text_at(flags, part) && !sv_at(config, plural, name) ? "" : name;
}

json_t *sv_kubeconfig_select(const json_t *config, const json_t *flags, struct sv_error *err)
{
	const char *name =
		sv_or(sv_text_at(flags, "context"), sv_text_at(config, "current-context"));
	json_auto_t *context = pick(config, "context", name, flags, err);
	if (!context)
		return NULL;
	json_auto_t *selection = json_object();
	sv_json_set_text(selection, "namespace", sv_text_at(context, "namespace"));
	static const char *const parts[] = {"cluster", "user"};
	for (size_t i = 0; i < SV_COUNT(parts); i++) {
		name = entry_name_peek(config, context, parts[i], flags);
		json_t *entry = pick(config, parts[i], name, flags, err);
		if (!entry)
			return NULL;
		json_object_set_new(selection, parts[i], entry);
	}
	if (!override_extras(sv_at(selection, "user"), sv_at(flags, "asUserExtra"), err))
		return NULL;
	return json_incref(selection);
}

bool sv_kubeconfig_check(const json_t *selection, struct sv_error *err)
{
	static const char *const exclusive[][3] = {
		{"cluster", "certificate-authority", "certificate-authority-data"},
		{"cluster", "certificate-authority", "insecure-skip-tls-verify"},
		{"cluster", "certificate-authority-data", "insecure-skip-tls-verify"},
		{"user", "client-certificate", "client-certificate-data"},
		{"user", "client-key", "client-key-data"},
		{"user", "token", "username"},
		{"user", "exec", "auth-provider"},
	};
	for (size_t i = 0; i < SV_COUNT(exclusive); i++) {
		const char *const *rule = exclusive[i];
		if (sv_at(selection, rule[0], rule[1]) && sv_at(selection, rule[0], rule[2]))
			return sv_fail(err, SV_INVALID, "the %s has both %s and %s; remove one",
				       rule[0], rule[1], rule[2]);
	}
	const json_t *user = sv_at(selection, "user");
	if ((sv_at(user, "client-certificate") || sv_at(user, "client-certificate-data")) &&
	    !sv_at(user, "client-key") && !sv_at(user, "client-key-data"))
		return sv_fail(err, SV_INVALID,
			       "the user has a client certificate but no key; add client-key-data");
	if (!sv_at(user, "as") &&
	    (sv_at(user, "as-groups") || sv_at(user, "as-uid") || sv_at(user, "as-user-extra")))
		return sv_fail(err, SV_INVALID,
			       "impersonating a group, uid or extra needs a user too; add --as");
	return true;
}

const char *sv_kubeconfig_local_setting_peek(const json_t *selection)
{
	for (size_t i = 0; i < SV_COUNT(settings); i++)
		if ((settings[i].traits & LOCAL) &&
		    sv_at(selection, settings[i].part, settings[i].key))
			return settings[i].key;
	return NULL;
}
