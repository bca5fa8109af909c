#include "options/options.h"

#include <errno.h>

#include "base/clock.h"
#include "base/text.h"
#include "template/go/time.h"

#define ALWAYS 0

static const struct {
	unsigned group;
	struct sv_option option;
} shared_options[] = {
	{ALWAYS, {"command", SV_OPTION_TEXT}},
	{ALWAYS, {"kubeconfig", SV_OPTION_TEXT}},
	{ALWAYS, {"context", SV_OPTION_TEXT}},
	{ALWAYS, {"cluster", SV_OPTION_TEXT}},
	{ALWAYS, {"user", SV_OPTION_TEXT}},
	{ALWAYS, {"server", SV_OPTION_TEXT}},
	{ALWAYS, {"token", SV_OPTION_TEXT}},
	{ALWAYS, {"as", SV_OPTION_TEXT}},
	{ALWAYS, {"asGroup", SV_OPTION_LIST}},
	{ALWAYS, {"asUid", SV_OPTION_TEXT}},
	{ALWAYS, {"asUserExtra", SV_OPTION_LIST}},
	{ALWAYS, {"certificateAuthority", SV_OPTION_TEXT}},
	{ALWAYS, {"clientCertificate", SV_OPTION_TEXT}},
	{ALWAYS, {"clientKey", SV_OPTION_TEXT}},
	{ALWAYS, {"tlsServerName", SV_OPTION_TEXT}},
	{ALWAYS, {"insecureSkipTlsVerify", SV_OPTION_SWITCH}},
	{ALWAYS, {"requestTimeout", SV_OPTION_TEXT}},
	{ALWAYS, {"disableCompression", SV_OPTION_SWITCH}},
	{ALWAYS, {"cacheDir", SV_OPTION_TEXT}},
	{ALWAYS, {"username", SV_OPTION_TEXT}},
	{ALWAYS, {"password", SV_OPTION_TEXT}},
	{ALWAYS, {"v", SV_OPTION_TEXT}},
	{ALWAYS, {"from", SV_OPTION_TEXT}},
	{ALWAYS, {"config", SV_OPTION_TEXT}},
	{ALWAYS, {"showSecrets", SV_OPTION_SWITCH}},
	{ALWAYS, {"partial", SV_OPTION_SWITCH}},
	{SV_TAKES_CLUSTERS, {"managedCluster", SV_OPTION_LIST}},
	{SV_TAKES_CLUSTERS, {"selector", SV_OPTION_TEXT}},
	{SV_TAKES_CLUSTERS, {"shard", SV_OPTION_TEXT}},
	{SV_TAKES_CLUSTERS, {"clusterKubeconfig", SV_OPTION_LIST}},
	{SV_TAKES_CLUSTERS, {"clusterContext", SV_OPTION_LIST}},
	{SV_TAKES_CLUSTERS, {"allowExec", SV_OPTION_SWITCH}},
	{SV_TAKES_CLUSTERS, {"agentMode", SV_OPTION_TEXT}},
	{SV_TAKES_CLUSTERS, {"concurrency", SV_OPTION_TEXT}},
	{SV_TAKES_CLUSTERS, {"allowGaps", SV_OPTION_SWITCH_OR_TEXT}},
	{SV_TAKES_PROFILES, {"profile", SV_OPTION_LIST}},
	{SV_TAKES_OBJECTS, {"namespace", SV_OPTION_TEXT}},
	{SV_TAKES_OBJECTS, {"allNamespaces", SV_OPTION_SWITCH}},
	{SV_TAKES_OBJECTS, {"arguments", SV_OPTION_LIST}},
	{SV_TAKES_SOURCES, {"source", SV_OPTION_LIST}},
	{SV_TAKES_SOURCES, {"allowRemote", SV_OPTION_SWITCH}},
	{SV_TAKES_FINDINGS, {"failOn", SV_OPTION_TEXT}},
	{SV_TAKES_FINDINGS, {"all", SV_OPTION_SWITCH}},
	{SV_TAKES_ACCEPT, {"accept", SV_OPTION_TEXT}},
	{SV_TAKES_CONSENT, {"yes", SV_OPTION_SWITCH}},
	{SV_TAKES_CONSENT, {"dryRun", SV_OPTION_SWITCH}},
};

static const struct sv_option *find_option(const struct sv_command *command, const char *key)
{
	for (const struct sv_option *own = command->options; own && own->key; own++) {
		if (sv_equal(own->key, key))
			return own;
	}
	for (size_t i = 0; i < SV_COUNT(shared_options); i++) {
		unsigned group = shared_options[i].group;
		if ((command->groups & group) == group &&
		    sv_equal(shared_options[i].option.key, key))
			return &shared_options[i].option;
	}
	return NULL;
}

/* A NUL would cut the value short wherever it is used. */
static bool is_text(const json_t *value)
{
	return json_is_string(value) &&
	       strlen(json_string_value(value)) == json_string_length(value);
}

static bool is_text_list(const json_t *value)
{
	sv_json_each(element, value) {
		if (!is_text(element))
			return false;
	}
	return json_is_array(value);
}

static const char *unmet_expectation(enum sv_option_type type, const json_t *value)
{
	switch (type) {
	case SV_OPTION_SWITCH:
		return json_is_boolean(value) ? NULL : "true or false";
	case SV_OPTION_TEXT:
		return is_text(value) ? NULL : "a string";
	case SV_OPTION_LIST:
		return is_text_list(value) ? NULL : "an array of strings";
	default:
		return json_is_boolean(value) || is_text(value) ? NULL : "true, false or a string";
	}
}

const struct sv_command *sv_request_check_peek(const json_t *request, struct sv_error *err)
{
	const char *name = sv_text_at(request, "command");
	const struct sv_command *command = sv_command_find_peek(name);
	if (!command) {
		sv_error_set(
			err, SV_INVALID,
			"unknown command \"%s\"; a request looks like {\"command\": \"drift\"}",
			name);
		return NULL;
	}
	sv_json_each_member(key, value, request) {
		const struct sv_option *option = find_option(command, key);
		const char *expected = option ? unmet_expectation(option->type, value) : NULL;
		if (!option)
			sv_error_set(err, SV_INVALID, "%s does not take \"%s\"", name, key);
		else if (expected)
			sv_error_set(err, SV_INVALID, "\"%s\" must be %s", key, expected);
		if (!option || expected)
			return NULL;
	}
	return command;
}

static char *flag_for(const char *key)
{
	struct sv_buffer flag = {0};
	sv_buffer_add(&flag, key[1] ? "--" : "-");
	for (; *key; key++) {
		if (*key >= 'A' && *key <= 'Z')
			sv_buffer_format(&flag, "-%c", *key - 'A' + 'a');
		else
			sv_buffer_add_char(&flag, *key);
	}
	return sv_buffer_take(&flag);
}

bool sv_request_duration(const json_t *request, const char *key, long *ms, struct sv_error *err)
{
	const char *text = json_string_value(sv_at(request, key));
	if (!text)
		return true;
	bool bare = *text && !text[strspn(text, "0123456789")];
	sv_auto_free char *spelt = sv_format("%s%s", text, bare ? "s" : "");
	int64_t duration = 0;
	if (!sv_time_read_duration(sv_slice_of(spelt), &duration) || duration < 0) {
		sv_auto_free char *flag = flag_for(key);
		return sv_fail(err, SV_INVALID,
			       "%s: \"%s\" is not a duration: give a number with a unit, such as "
			       "30s, 5m or 1h30m",
			       flag, text);
	}
	*ms = (long)(duration / 1000000 + (duration % 1000000 != 0));
	return true;
}

bool sv_request_number(const json_t *request, const char *key, long least, long most, long *number,
		       struct sv_error *err)
{
	const char *text = json_string_value(sv_at(request, key));
	if (!text)
		return true;
	char *end = NULL;
	errno = 0;
	long value = strtol(text, &end, 10);
	if (errno || end == text || *end || value < least || value > most) {
		sv_auto_free char *flag = flag_for(key);
		return sv_fail(err, SV_INVALID, "%s \"%s\": give a whole number from %ld to %ld",
			       flag, text, least, most);
	}
	*number = value;
	return true;
}

json_t *sv_request_derive(const json_t *request, const char *command)
{
	const struct sv_command *target = sv_command_find_peek(command);
	json_t *derived = json_object();
	sv_json_each_member(key, value, request) {
		if (target && find_option(target, key) && !sv_equal(key, "partial"))
			json_object_set_new(derived, key, json_deep_copy(value));
	}
	sv_json_set_text(derived, "command", command);
	return derived;
}
