#include "cli/flags.h"

#include <ctype.h>

static const struct cli_flag profile_flags[] = {
	{"profile", 'p', CLI_LIST, "[KIND/][NS/]NAME", "Only this profile",
	 .completion = CLI_COMPLETE_PROFILE},
	{0},
};

static const struct cli_flag object_flags[] = {
	{"namespace", 'n', CLI_VALUE, "NAME", "Only this namespace"},
	{"all-namespaces", 'A', CLI_SWITCH, NULL, "Every namespace in scope, which is the default"},
	{0},
};

static const struct cli_flag finding_flags[] = {
	{"fail-on", 0, CLI_VALUE, "VALUE,...", "Only these raise the exit status"},
	{"all", 0, CLI_SWITCH, NULL, "Also list what is in order"},
	{0},
};

static const struct cli_flag accept_flags[] = {
	{"accept", 0, CLI_VALUE, "FILE",
	 "Known findings, which are shown but do not raise the exit status",
	 .completion = CLI_COMPLETE_FILE},
	{0},
};

static const struct cli_flag writer_flags[] = {
	{"yes", 'y', CLI_SWITCH, NULL, "Do not ask"},
	{"dry-run", 0, CLI_SWITCH, NULL, "Show the changes and send nothing"},
	{0},
};

static const struct cli_flag source_flags[] = {
	{"source", 0, CLI_LIST, "KIND/NS/NAME=DIR", "A local checkout in place of a Flux source"},
	{"allow-remote", 0, CLI_SWITCH, NULL,
	 "Contact any address that a profile or file names, with the login that it names"},
	{0},
};

static const struct cli_flag fleet_flags[] = {
	{"managed-cluster", 'c', CLI_LIST, "[[TYPE/]NS/]NAME", "Only this managed cluster",
	 .completion = CLI_COMPLETE_CLUSTER},
	{"selector", 'l', CLI_VALUE, "SELECTOR", "Only managed clusters with these labels"},
	{"shard", 0, CLI_VALUE, "I/N", "Only part I of N of the clusters, to split a run"},
	{"cluster-kubeconfig", 0, CLI_LIST, "[TYPE/]NS/NAME=FILE",
	 "Reach a managed cluster through this kubeconfig"},
	{"cluster-context", 0, CLI_LIST, "[TYPE/]NS/NAME=CONTEXT",
	 "Reach a managed cluster through this context of your kubeconfig"},
	{"allow-exec", 0, CLI_SWITCH, NULL,
	 "Let a kubeconfig from a Secret run a program or read local files"},
	{"agent-mode", 0, CLI_VALUE, "MODE", "Where drift agents run, in place of what is detected",
	 CLI_WORDS("agent", "agentless")},
	{"concurrency", 0, CLI_VALUE, "N", "How many clusters to examine at once"},
	{"allow-gaps", 0, CLI_OPTIONAL, "REASON,...",
	 "Gaps, or those with these reasons, do not raise the exit status",
	 CLI_WORDS("Unreachable", "NoAccess", "Unauthorized", "Forbidden", "ServerError",
		   "SourceMissing", "RenderFailed", "Unsupported", "ToolMissing", "NoReport",
		   "NoManagedFields", "NotInSnapshot")},
	{0},
};

static const struct cli_flag stream_flags[] = {
	{"output", 'o', CLI_VALUE, "FORMAT", "In place of text for people",
	 CLI_WORDS("wide", "json", "yaml", "name"), .local = true},
	{"no-headers", 0, CLI_SWITCH, NULL,
	 "No table headings; notes, gaps and the summary go to stderr", .local = true},
	{"no-pager", 0, CLI_SWITCH, NULL, "Do not send long output through $PAGER", .local = true},
	{0},
};

static const struct cli_flag general_flags[] = {
	{"color", 0, CLI_OPTIONAL, "WHEN", "When to use colour",
	 CLI_WORDS("auto", "always", "never"), .local = true},
	{"help", 'h', CLI_SWITCH, NULL, "Show the help", .local = true},
	{0},
};

static const struct cli_flag connection_flags[] = {
	{"kubeconfig", 0, CLI_VALUE, "FILE", "The kubeconfig of the management cluster",
	 .completion = CLI_COMPLETE_FILE},
	{"context", 0, CLI_VALUE, "NAME", "The kubeconfig context of the management cluster"},
	{"from", 0, CLI_VALUE, "DIR", "Read a snapshot instead of the clusters",
	 .completion = CLI_COMPLETE_DIRECTORY},
	{"config", 0, CLI_VALUE, "FILE", "This plugin's configuration file",
	 .completion = CLI_COMPLETE_FILE},
	{"show-secrets", 0, CLI_SWITCH, NULL, "Do not mask Secret values"},
	{"v", 'v', CLI_VALUE, "LEVEL", "From 6 up, log each request to stderr"},
	{0},
};

static const struct cli_flag kubectl_flags[] = {
	{"as", 0, CLI_VALUE, "USER", "The user to impersonate"},
	{"as-group", 0, CLI_LIST, "GROUP", "A group to impersonate"},
	{"as-uid", 0, CLI_VALUE, "UID", "The UID to impersonate"},
	{"as-user-extra", 0, CLI_LIST, "KEY=VALUE", "An extra field to impersonate"},
	{"cache-dir", 0, CLI_VALUE, "DIR", "The cache directory",
	 .completion = CLI_COMPLETE_DIRECTORY},
	{"certificate-authority", 0, CLI_VALUE, "FILE", "The certificate authority to trust",
	 .completion = CLI_COMPLETE_FILE},
	{"client-certificate", 0, CLI_VALUE, "FILE", "The client certificate for TLS",
	 .completion = CLI_COMPLETE_FILE},
	{"client-key", 0, CLI_VALUE, "FILE", "The client key for TLS",
	 .completion = CLI_COMPLETE_FILE},
	{"cluster", 0, CLI_VALUE, "NAME",
	 "The kubeconfig cluster to use; -c chooses managed clusters"},
	{"disable-compression", 0, CLI_SWITCH, NULL, "Do not ask for compressed replies"},
	{"insecure-skip-tls-verify", 0, CLI_SWITCH, NULL, "Do not check the server's certificate"},
	{"password", 0, CLI_VALUE, "PASSWORD", "The password for basic authentication"},
	{"request-timeout", 0, CLI_VALUE, "DURATION", "How long to wait for one request"},
	{"server", 's', CLI_VALUE, "URL", "The address of the API server"},
	{"tls-server-name", 0, CLI_VALUE, "NAME", "The name to check the server's certificate for"},
	{"token", 0, CLI_VALUE, "TOKEN", "A bearer token"},
	{"user", 0, CLI_VALUE, "NAME", "The kubeconfig user to use"},
	{"username", 0, CLI_VALUE, "NAME", "The user name for basic authentication"},
	{0},
};

static const struct {
	const struct cli_flag *flags;
	enum cli_group group;
	enum cli_section section;
} groups[] = {
	{profile_flags, CLI_PROFILE, CLI_SECTION_COMMAND},
	{object_flags, CLI_OBJECTS, CLI_SECTION_COMMAND},
	{finding_flags, CLI_FINDINGS, CLI_SECTION_COMMAND},
	{accept_flags, CLI_ACCEPT, CLI_SECTION_COMMAND},
	{writer_flags, CLI_WRITER, CLI_SECTION_COMMAND},
	{source_flags, CLI_SOURCES, CLI_SECTION_COMMAND},
	{fleet_flags, CLI_FLEET, CLI_SECTION_FLEET},
	{connection_flags, CLI_CONNECTION, CLI_SECTION_CONNECTION},
	{kubectl_flags, CLI_CONNECTION, CLI_SECTION_KUBECTL},
};

static void add_flags(struct cli_flags *to, const struct cli_flag *flags, enum cli_section section)
{
	for (const struct cli_flag *flag = flags; flag && flag->name; flag++)
		if (!cli_flag_named(to, flag->name))
			*SV_APPEND(to->all, to->count) = (struct cli_listed_flag){flag, section};
}

struct cli_flags cli_flags_of(const struct cli_command *command)
{
	struct cli_flags flags = {0};
	if (command)
		add_flags(&flags, command->flags, CLI_SECTION_COMMAND);
	for (size_t i = 0; i < SV_COUNT(groups); i++)
		if (!command || command->groups & groups[i].group)
			add_flags(&flags, groups[i].flags, groups[i].section);
	if (!command || !command->full_screen)
		add_flags(&flags, stream_flags, CLI_SECTION_OUTPUT);
	add_flags(&flags, general_flags, CLI_SECTION_OUTPUT);
	return flags;
}

void cli_flags_clear(struct cli_flags *flags)
{
	free(flags->all);
	*flags = (struct cli_flags){0};
}

const struct cli_flag *cli_flag_named(const struct cli_flags *flags, const char *name)
{
	for (size_t i = 0; i < flags->count; i++)
		if (sv_equal(flags->all[i].flag->name, name))
			return flags->all[i].flag;
	return NULL;
}

const struct cli_flag *cli_flag_lettered(const struct cli_flags *flags, char letter)
{
	for (size_t i = 0; letter && i < flags->count; i++)
		if (flags->all[i].flag->letter == letter)
			return flags->all[i].flag;
	return NULL;
}

char *cli_flag_key(const struct cli_flag *flag)
{
	struct sv_buffer key = {0};
	for (const char *at = flag->name; *at; at++) {
		int letter = *at == '-' ? toupper((unsigned char)*++at) : *at;
		sv_buffer_add_char(&key, (char)letter);
	}
	return sv_buffer_take(&key);
}

json_t *cli_flag_choices(const struct cli_command *command, const struct cli_flag *flag)
{
	json_t *choices = json_array();
	const char *const *words = flag->choices;
	if (command && !words && sv_equal(flag->name, "fail-on"))
		words = command->verdicts;
	for (; words && *words; words++)
		sv_json_add_unique(choices, *words);
	if (command && sv_equal(flag->name, "output"))
		for (const struct cli_format *own = command->formats; own && own->name; own++)
			sv_json_add_unique(choices, own->name);
	return choices;
}

const char *cli_arguments_usage_peek(const struct cli_command *command)
{
	if (command->arguments)
		return command->arguments;
	return command->groups & CLI_OBJECTS ? "[KIND/NAME...]" : NULL;
}
