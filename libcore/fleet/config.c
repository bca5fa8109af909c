#include "fleet/config.h"

#include "base/file.h"
#include "base/text.h"
#include "doc/document.h"

#define CONFIG_API "kubectl-sveltos/v1"

/* Those among `lists`, which may be NULL, are left for their sections to check. */
static bool check_keys(const json_t *map, const char *const *known, const char *const *lists,
		       const char *expected, struct sv_error *err)
{
	if (!json_is_object(map))
		return sv_fail(err, SV_INVALID, "expected a map with %s", expected);
	sv_json_each_member(key, value, map) {
		if (lists && sv_among(key, lists))
			continue;
		if (!sv_among(key, known))
			return sv_fail(err, SV_INVALID, "unknown key \"%s\"; expected %s", key,
				       expected);
		if (!json_is_string(value))
			return sv_fail(err, SV_INVALID, "%s must be text; put it in quotes", key);
	}
	return true;
}

static bool check_document(const json_t *document, struct sv_error *err)
{
	if (!check_keys(document, SV_WORDS("apiVersion", "kind"), SV_WORDS("clusters", "health"),
			"apiVersion, kind, clusters and health", err))
		return false;
	const char *version = sv_or(sv_text_at(document, "apiVersion"), CONFIG_API);
	return sv_equal(version, CONFIG_API) ||
	       sv_fail(err, SV_INVALID, "apiVersion is \"%s\", but this release reads " CONFIG_API,
		       version);
}

/* NULL when there is none. */
static char *find_file(const char *given)
{
	given = sv_or(given, sv_environment_peek("KUBECTL_SVELTOS_CONFIG"));
	if (*given)
		return sv_copy(given);
	const char *base = sv_environment_peek("XDG_CONFIG_HOME");
	sv_auto_free char *usual =
		sv_format("%s%s/kubectl-sveltos/config.yaml",
			  sv_or(base, sv_environment_peek("HOME")), *base ? "" : "/.config");
	return sv_file_exists(usual) ? sv_copy(usual) : NULL;
}

bool sv_config_read(struct sv_config *config, const char *given, struct sv_error *err)
{
	config->path = find_file(given);
	if (!config->path)
		return true;
	config->documents = sv_document_read(config->path, SV_DOCUMENT_SETTINGS, NULL, err);
	sv_json_each(document, config->documents)
		if (!check_document(document, err))
			return sv_fail_within(err, "%s", config->path);
	return config->documents != NULL;
}

void sv_config_clear(struct sv_config *config)
{
	free(config->path);
	json_decref(config->documents);
}

bool sv_config_each(const struct sv_config *config, const struct sv_config_section *section,
		    void *context, struct sv_error *err)
{
	sv_json_each(document, config->documents) {
		const json_t *entries = sv_at(document, section->name);
		if (entries && !json_is_array(entries) && !json_is_null(entries))
			return sv_fail(err, SV_INVALID,
				       "%s: %s must be a list of entries with a %s each",
				       config->path, section->name, section->keys[0]);
		for (size_t i = 0; i < json_array_size(entries); i++) {
			const json_t *entry = json_array_get(entries, i);
			if (!check_keys(entry, section->keys, NULL, section->expected, err) ||
			    !section->add(context, config->path, entry, err))
				return sv_fail_within(err, "%s: entry %zu of %s", config->path,
						      i + 1, section->name);
		}
	}
	return true;
}
