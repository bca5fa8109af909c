#include "desired/files/tools.h"

#include <pthread.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define TIMEOUT_MS (5L * 60 * 1000)
#define OUTPUT_LIMIT ((size_t)64 << 20)
#define LEAST_CHILDREN 2
#define MOST_CHILDREN 8
#define DOCKER_CONFIG "config.json"

extern char **environ;

struct sv_tools {
	pthread_mutex_t lock;
	pthread_cond_t vacancy;
	long vacant;
	const atomic_bool *cancelled;
};

struct sv_tools *sv_tools_new(const atomic_bool *cancelled)
{
	struct sv_tools *tools = sv_alloc(1, sizeof(*tools));
	pthread_mutex_init(&tools->lock, NULL);
	pthread_cond_init(&tools->vacancy, NULL);
	long processors = sysconf(_SC_NPROCESSORS_ONLN);
	tools->vacant = processors < LEAST_CHILDREN ? LEAST_CHILDREN : processors;
	if (tools->vacant > MOST_CHILDREN)
		tools->vacant = MOST_CHILDREN;
	tools->cancelled = cancelled;
	return tools;
}

void sv_tools_free(struct sv_tools *tools)
{
	pthread_cond_destroy(&tools->vacancy);
	pthread_mutex_destroy(&tools->lock);
	free(tools);
}

static bool is_users_setting(const char *name)
{
	return (sv_starts(name, "HELM_") && !sv_ends(name, "_HOME")) ||
	       sv_starts(name, "KUSTOMIZE_") || sv_starts(name, "GIT_CONFIG") ||
	       sv_one_of(name, "GIT_ASKPASS", "SSH_ASKPASS", "NETRC", "DOCKER_AUTH_CONFIG");
}

/* The changes to the environment: "NAME=value" sets a variable, and "NAME" removes it. */
static json_t *private_environment(struct sv_tool_call call)
{
	static const char *const homes[] = {"HELM_CONFIG_HOME", "HELM_CACHE_HOME",
					    "HELM_DATA_HOME"};
	json_auto_t *settings = json_pack(
		"{ss ss ss ss ss ss}", "KUBECONFIG", "/dev/null", "KUBERC", "off",
		"GIT_TERMINAL_PROMPT", "0", "GIT_CONFIG_NOSYSTEM", "1", "GIT_CONFIG_GLOBAL",
		"/dev/null", "GIT_ALLOW_PROTOCOL", call.allow_git ? "https:http:git" : "none");
	for (size_t i = 0; i < SV_COUNT(homes); i++)
		json_object_set_new(settings, homes[i], sv_json_format("%s/helm", call.directory));
	json_object_set_new(settings, "HELM_REGISTRY_CONFIG",
			    sv_json_format("%s/" DOCKER_CONFIG, call.directory));
	sv_json_set_text(settings, "DOCKER_CONFIG", call.directory);
	sv_json_set_text(settings, "TMPDIR", call.directory);
	sv_json_set_text(settings, "KUBECACHEDIR", call.directory);
	sv_json_set_text(settings, "TZ", sv_or(call.time_zone, "UTC"));
	/* Git reads ~/.netrc. Otherwise the home stays, since version managers' shims need it. */
	sv_json_set_text(settings, "HOME", call.allow_git ? call.directory : "");

	json_t *changes = json_array();
	sv_json_each_member(name, value, settings)
		json_array_append_new(changes,
				      sv_json_format("%s=%s", name, json_string_value(value)));
	for (char **variable = environ; *variable; variable++) {
		sv_auto_free char *name = sv_copy_bytes(*variable, strcspn(*variable, "="));
		if (is_users_setting(name) && !sv_at(settings, name))
			json_array_append_new(changes, sv_json_string(name));
	}
	return changes;
}

/* Finding no login at all in Docker's config, helm would turn to the user's keychain. */
static bool write_docker_config(const char *directory, struct sv_error *err)
{
	static const char config[] = "{\"auths\": {\"nowhere.invalid\": {}}}";
	sv_auto_free char *path = sv_format("%s/" DOCKER_CONFIG, directory);
	return sv_file_exists(path) || sv_file_create(path, config, strlen(config), err);
}

static const char **as_vector(const json_t *texts)
{
	const char **vector = sv_alloc(json_array_size(texts) + 1, sizeof(*vector));
	for (size_t i = 0; i < json_array_size(texts); i++)
		vector[i] = sv_json_text_peek(json_array_get(texts, i));
	return vector;
}

static bool run_in_turn(struct sv_tools *tools, struct sv_process *process, struct sv_error *err)
{
	pthread_mutex_lock(&tools->lock);
	while (tools->vacant == 0)
		pthread_cond_wait(&tools->vacancy, &tools->lock);
	tools->vacant--;
	pthread_mutex_unlock(&tools->lock);

	bool ran = sv_process_run(process, err);

	pthread_mutex_lock(&tools->lock);
	tools->vacant++;
	pthread_cond_signal(&tools->vacancy);
	pthread_mutex_unlock(&tools->lock);
	return ran;
}

/* On one line, without the tool's warnings and advice, or the temporary directory's name. */
static char *complaint(const struct sv_process *process, const char *directory)
{
	sv_auto_buffer text = {0};
	json_auto_t *lines = sv_json_split(sv_buffer_peek(&process->errors), '\n');
	sv_json_each(entry, lines) {
		const char *line = sv_json_text_peek(entry);
		if (sv_starts(line, "# Warning") || sv_starts(line, "WARNING") ||
		    sv_starts(line, "level=") || sv_starts(line, "Use --debug"))
			continue;
		if (sv_starts(line, "Error: ") || sv_starts(line, "error: "))
			line += strlen("error: ");
		sv_buffer_join(&text, " ", "");
		for (const char *at; (at = strstr(line, directory));
		     line = at + strlen(directory)) {
			sv_buffer_add_bytes(&text, line, (size_t)(at - line));
			sv_buffer_add_char(&text, '.');
		}
		sv_buffer_add(&text, line);
	}
	if (!text.length)
		sv_buffer_format(&text, "exit status %d", process->status);
	return sv_buffer_take(&text);
}

char *sv_tools_run(struct sv_tools *tools, struct sv_tool_call call, struct sv_error *err)
{
	json_auto_t *changes = private_environment(call);
	sv_auto_free const char **argv = as_vector(call.arguments);
	sv_auto_free const char **environment = as_vector(changes);
	sv_auto_process process = {
		.argv = argv,
		.environment = environment,
		.input = call.input,
		.input_length = call.input ? strlen(call.input) : 0,
		.output_limit = OUTPUT_LIMIT,
		.errors_kept = call.complains_at_length ? OUTPUT_LIMIT : 0,
		.timeout_ms = call.timeout_ms ? call.timeout_ms : TIMEOUT_MS,
		.service = call.service,
		.cancelled = tools->cancelled,
	};
	if (!write_docker_config(call.directory, err) || !run_in_turn(tools, &process, err))
		return NULL;
	if (process.status == 0)
		return sv_buffer_take(&process.output);
	sv_auto_free char *cause = complaint(&process, call.directory);
	sv_error_set(err, SV_RENDER_FAILED, "%s %s: %s", argv[0], argv[1], cause);
	return NULL;
}
