#include "kube/auth/exec.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/process.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/auth/kuberc.h"

#define GROUP "client.authentication.k8s.io"

enum {
	OUTPUT_LIMIT = 1 << 20,
	TIMEOUT_MS = 5 * 60 * 1000, /* time enough to log in with a browser */
};

static json_t *cluster_info(const json_t *cluster, const char *authority)
{
	json_t *info = json_object();
	sv_json_each_member(key, value, cluster) {
		if (sv_one_of(key, "server", "tls-server-name", "insecure-skip-tls-verify",
			      "proxy-url", "disable-compression"))
			json_object_set_new(info, key, json_deep_copy(value));
	}
	sv_auto_free char *encoded = sv_base64_encode(authority, strlen(authority));
	sv_json_set_text(info, "certificate-authority-data", encoded);
	const json_t *named =
		sv_json_find_peek(sv_at(cluster, "extensions"), "name", GROUP "/exec");
	if (sv_at(named, "extension"))
		json_object_set_new(info, "config", json_deep_copy(sv_at(named, "extension")));
	return info;
}

static bool check(const json_t *exec, struct sv_error *err)
{
	const char *version = sv_text_at(exec, "apiVersion");
	const char *mode = sv_text_at(exec, "interactiveMode");
	if (!*sv_text_at(exec, "command"))
		return sv_fail(err, SV_INVALID, "exec has no command");
	if (!sv_one_of(version, GROUP "/v1", GROUP "/v1beta1"))
		return sv_fail(err, SV_INVALID,
			       "exec has apiVersion \"%s\", not " GROUP
			       "/v1 or /v1beta1; write the "
			       "kubeconfig again with a current version of your cloud's tool",
			       version);
	if (*mode ? !sv_one_of(mode, "Never", "IfAvailable", "Always") : sv_ends(version, "/v1"))
		return sv_fail(err, SV_INVALID,
			       "exec needs an interactiveMode of Never, IfAvailable or Always");
	sv_json_each(argument, sv_at(exec, "args")) {
		if (!json_is_string(argument))
			return sv_fail(err, SV_INVALID,
				       "exec args must be text; put them in quotes");
	}
	sv_json_each(variable, sv_at(exec, "env")) {
		const json_t *value = sv_at(variable, "value");
		if (!*sv_text_at(variable, "name") ||
		    (value && !json_is_null(value) && !json_is_string(value)))
			return sv_fail(err, SV_INVALID,
				       "each exec env entry needs a name, and a value in quotes");
	}
	return true;
}

json_t *sv_exec_plan(const json_t *exec, const json_t *cluster, const char *authority, bool trusted,
		     struct sv_error *err)
{
	if (!check(exec, err) || !sv_kuberc_check_plugin(sv_text_at(exec, "command"), err))
		return NULL;
	const char *mode = sv_text_at(exec, "interactiveMode");
	bool interactive = trusted && !sv_equal(mode, "Never") && isatty(STDIN_FILENO);
	if (!interactive && sv_equal(mode, "Always")) {
		sv_error_set(err, SV_UNAUTHORIZED,
			     "the credential plugin %s needs a terminal, and there is none",
			     sv_text_at(exec, "command"));
		return NULL;
	}
	json_t *spec = json_pack("{sb}", "interactive", interactive);
	if (sv_true_at(exec, "provideClusterInfo"))
		json_object_set_new(spec, "cluster", cluster_info(cluster, authority));
	return json_pack("{so sb s{ss ss so}}", "exec", json_deep_copy(exec), "trusted", trusted,
			 "info", "kind", "ExecCredential", "apiVersion",
			 sv_text_at(exec, "apiVersion"), "spec", spec);
}

/* Borrows the strings. */
static const char **words_of(const char *first, const json_t *rest)
{
	const char **words = sv_alloc(json_array_size(rest) + 2, sizeof(char *));
	size_t count = 0;
	if (first)
		words[count++] = first;
	sv_json_each(word, rest)
		words[count++] = sv_json_text_peek(word);
	return words;
}

static json_t *variables_of(const json_t *plan)
{
	json_t *variables = json_array();
	sv_json_each(variable, sv_at(plan, "exec", "env"))
		json_array_append_new(variables,
				      sv_json_format("%s=%s", sv_text_at(variable, "name"),
						     sv_text_at(variable, "value")));
	sv_auto_free char *info = sv_json_dump(sv_at(plan, "info"), SV_JSON_PLAIN);
	json_array_append_new(variables, sv_json_format("KUBERNETES_EXEC_INFO=%s", info));
	return variables;
}

/* What is wrong with a plugin's answer, without quoting it; or NULL. */
static const char *flaw_peek(const json_t *answer, const json_t *exec)
{
	bool certificate = *sv_text_at(answer, "status", "clientCertificateData");
	bool key = *sv_text_at(answer, "status", "clientKeyData");
	if (!json_is_object(answer))
		return "did not print an ExecCredential in JSON";
	if (!sv_equal(sv_text_at(answer, "apiVersion"), sv_text_at(exec, "apiVersion")))
		return "answered in another apiVersion than the kubeconfig names";
	if (certificate != key)
		return "gave only one of a certificate and its key";
	if (!certificate && !*sv_text_at(answer, "status", "token"))
		return "gave neither a token nor a certificate";
	return NULL;
}

static json_t *read_answer(const struct sv_process *process, const json_t *exec,
			   struct sv_error *err)
{
	const char *command = process->argv[0];
	if (process->status != 0) {
		sv_auto_free char *said = sv_trim(sv_buffer_peek(&process->errors));
		sv_error_set(err, SV_UNAUTHORIZED,
			     "the credential plugin %s failed with status %d%s%s; log in again",
			     command, process->status, *said ? ": " : "", said);
		return NULL;
	}
	sv_auto_error ignored = {0};
	json_auto_t *answer =
		sv_json_parse(sv_buffer_peek(&process->output), process->output.length, &ignored);
	const char *flaw = flaw_peek(answer, exec);
	if (!flaw)
		return json_incref(sv_at(answer, "status"));
	sv_error_set(err, SV_UNAUTHORIZED, "the credential plugin %s %s; try it by hand", command,
		     flaw);
	return NULL;
}

json_t *sv_exec_run(const json_t *plan, const atomic_bool *cancelled, struct sv_error *err)
{
	const json_t *exec = sv_at(plan, "exec");
	json_auto_t *variables = variables_of(plan);
	sv_auto_free const char **argv = words_of(sv_text_at(exec, "command"), sv_at(exec, "args"));
	sv_auto_free const char **environment = words_of(NULL, variables);
	sv_auto_process process = {
		.argv = argv,
		.environment = environment,
		.inherit_input = sv_true_at(plan, "info", "spec", "interactive"),
		.inherit_errors = sv_true_at(plan, "trusted"),
		.output_limit = OUTPUT_LIMIT,
		.timeout_ms = TIMEOUT_MS,
		.cancelled = cancelled,
	};
	if (sv_process_run(&process, err))
		return read_answer(&process, exec, err);
	sv_auto_free char *hint = sv_trim(sv_text_at(exec, "installHint"));
	if (err->code == SV_TOOL_MISSING)
		sv_error_set(err, SV_TOOL_MISSING, "the credential plugin %s; %s", err->text,
			     sv_or(hint, "install it"));
	else if (err->code != SV_CANCELLED)
		sv_error_set(err, SV_UNAUTHORIZED, "credential plugin: %s", err->text);
	return NULL;
}
