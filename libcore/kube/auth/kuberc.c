#include "kube/auth/kuberc.h"

#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "doc/yaml.h"

#define GROUP "kubectl.config.k8s.io/"
#define KUBERC_LIMIT ((size_t)16 << 20)

/* Where the program would be found, less any "." steps. Links are not followed, as in kubectl. */
static char *locate(const char *command)
{
	json_auto_t *places =
		sv_json_split(strchr(command, '/') ? "" : sv_environment_peek("PATH"), ':');
	sv_auto_free char *found = NULL;
	sv_json_each(place, places) {
		sv_auto_free char *path = sv_format("%s/%s", sv_json_text_peek(place), command);
		if (!found && access(path, X_OK) == 0 && !sv_file_is_directory(path))
			found = sv_copy(path);
	}
	const char *path = sv_or(found, command);
	json_auto_t *steps = sv_json_split(path, '/');
	struct sv_buffer clean = {0};
	sv_json_each(step, steps)
		if (!sv_equal(sv_json_text_peek(step), "."))
			sv_buffer_format(&clean, "%s/%s", clean.length || *path == '/' ? "" : ".",
					 sv_json_text_peek(step));
	return sv_buffer_take(&clean);
}

static bool check_allowlist(const json_t *allowlist, const char *command, struct sv_error *err)
{
	if (!json_array_size(allowlist))
		return sv_fail(err, SV_NO_ACCESS,
			       "credentialPluginAllowlist has no entry; add one");
	sv_auto_free char *program = locate(command);
	bool listed = false;
	sv_json_each(entry, allowlist) {
		/* It was `name` in kubectl 1.35. */
		const char *allowed =
			sv_or(sv_text_at(entry, "command"), sv_text_at(entry, "name"));
		if (!*allowed)
			return sv_fail(err, SV_NO_ACCESS,
				       "each entry of credentialPluginAllowlist needs a command");
		sv_auto_free char *place = locate(allowed);
		listed |= sv_equal(place, program);
	}
	return listed ||
	       sv_fail(err, SV_NO_ACCESS,
		       "credentialPluginAllowlist lacks it; add it there if you trust it");
}

static bool check_policy(const json_t *preferences, const char *command, struct sv_error *err)
{
	const json_t *policy = sv_at(preferences, "credentialPluginPolicy");
	const json_t *allowlist = sv_at(preferences, "credentialPluginAllowlist");
	const char *name = policy && !json_is_null(policy) ? json_string_value(policy) : "";
	if (sv_equal(name, "Allowlist"))
		return check_allowlist(allowlist, command, err);
	if (sv_equal(name, "DenyAll"))
		return sv_fail(err, SV_NO_ACCESS,
			       "credentialPluginPolicy is DenyAll; change that, or use a token");
	if (!sv_one_of(name, "", "AllowAll"))
		return sv_fail(err, SV_NO_ACCESS,
			       "credentialPluginPolicy must be AllowAll, DenyAll or Allowlist");
	return !allowlist || json_is_null(allowlist) ||
	       sv_fail(err, SV_NO_ACCESS,
		       "credentialPluginAllowlist needs credentialPluginPolicy: Allowlist");
}

/*
 * kubectl only warns of a broken file at the default place. We have no way to warn here, so one
 * that speaks of plugins stops them, and any other is passed over.
 */
static bool check_file(const char *path, bool named, const char *command, struct sv_error *err)
{
	sv_auto_buffer text = {0};
	if (!named && !sv_file_exists(path))
		return true;
	if (!sv_file_read(path, KUBERC_LIMIT, &text, err))
		return false;
	sv_auto_error cause = {0};
	json_auto_t *documents = sv_yaml_parse_all(sv_buffer_peek(&text), text.length, &cause);
	sv_json_each(document, documents)
		if (sv_equal(sv_text_at(document, "kind"), "Preference") &&
		    sv_one_of(sv_text_at(document, "apiVersion"), GROUP "v1", GROUP "v1beta1",
			      GROUP "v1alpha1"))
			return check_policy(document, command, err);
	if (!json_array_size(documents) && !cause.code)
		return true;
	return (!named && !sv_contains(sv_buffer_peek(&text), "credentialPlugin")) ||
	       sv_fail(err, SV_NO_ACCESS, "%s; mend the file, or set KUBERC=off",
		       sv_or(cause.text, "it holds no Preference of " GROUP "v1 or v1beta1"));
}

bool sv_kuberc_check_plugin(const char *command, struct sv_error *err)
{
	const char *named = sv_environment_peek("KUBERC");
	if (sv_equal(named, "off") || sv_equal(sv_environment_peek("KUBECTL_KUBERC"), "false"))
		return true;
	sv_auto_free char *usual = sv_format("%s/.kube/kuberc", sv_environment_peek("HOME"));
	const char *path = sv_or(named, usual);
	return check_file(path, *named, command, err) ||
	       sv_fail(err, SV_NO_ACCESS, "%s does not let the credential plugin %s run: %s", path,
		       command, err->text);
}
