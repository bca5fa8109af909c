#include "words/complete.h"

#include "cli/flags.h"
#include "cli/run.h"
#include "words/commands.h"
#include "words/parse.h"

enum directive {
	OFFER_FILES = 0,
	NO_FILES = 4,
	ONLY_DIRECTORIES = 16
};

/* The shell is frozen while the server is asked. */
#define NAMES_TIMEOUT "3s"

/* The shell evaluates what we print, so a name with anything unusual in it is not offered. */
#define NAME_CHARACTERS SV_ALPHANUMERIC "-._/"

static void offer(struct cli_out *out, const char *partial, const char *word,
		  const char *description)
{
	if (!sv_starts(word, partial))
		return;
	cli_print(out, CLI_PLAIN, "%s", word);
	if (description) {
		cli_span(out, CLI_PLAIN, "\t", 1);
		cli_print(out, CLI_PLAIN, "%s", description);
	}
	cli_newline(out);
}

/* Flags take a name without its leading parts too: "edge-1" for "fleet/edge-1". */
static void offer_names(struct cli_out *out, const struct cli_invocation *invocation,
			const char *what, const char *partial)
{
	json_auto_t *flags = json_pack("{s:s}", "requestTimeout", NAMES_TIMEOUT);
	json_object_update(flags, invocation->flags);
	sv_auto_error ignored = {0};
	json_auto_t *report = cli_ask_names(what, flags, &ignored);
	json_auto_t *offered = json_object();
	sv_json_each(item, sv_at(report, "items")) {
		const char *name = sv_text_at(item, "name");
		if (name[strspn(name, NAME_CHARACTERS)])
			continue;
		while (!sv_starts(name, partial) && strchr(name, '/'))
			name = strchr(name, '/') + 1;
		if (!sv_at(offered, name))
			offer(out, partial, name, NULL);
		json_object_set_new(offered, name, json_true());
	}
}

static enum directive complete_kind(struct cli_out *out, const struct cli_invocation *invocation,
				    enum sv_offer kind, const char *partial)
{
	if (kind == SV_OFFER_FILES)
		return OFFER_FILES;
	if (kind == SV_OFFER_DIRECTORIES)
		return ONLY_DIRECTORIES;
	if (kind == SV_OFFER_CLUSTERS || kind == SV_OFFER_PROFILES)
		offer_names(out, invocation, kind == SV_OFFER_CLUSTERS ? "clusters" : "profiles",
			    partial);
	return NO_FILES;
}

static enum directive complete_value(struct cli_out *out, const struct cli_invocation *invocation,
				     const struct sv_flag *flag, const char *partial)
{
	const char *comma = strrchr(partial, ',');
	int chosen = comma ? (int)(comma - partial) + 1 : 0;
	json_auto_t *choices = cli_flag_choices(invocation->command, flag);
	sv_json_each(choice, choices) {
		sv_auto_free char *word =
			sv_format("%.*s%s", chosen, partial, sv_json_text_peek(choice));
		offer(out, partial, word, NULL);
	}
	return complete_kind(out, invocation, flag->offer, partial);
}

static enum directive complete_flag(struct cli_out *out, const struct cli_invocation *invocation,
				    const char *partial)
{
	sv_auto_flags flags = cli_flags_of(invocation->command);
	const char *equals = strchr(partial, '=');
	for (size_t i = 0; i < flags.count; i++) {
		const struct sv_flag *flag = flags.all[i];
		sv_auto_free char *name = sv_format("--%s", flag->name);
		const char letter[] = {'-', flag->letter, '\0'};
		if (!equals) {
			offer(out, partial, name, flag->help);
			if (flag->letter)
				offer(out, partial, letter, flag->help);
			continue;
		}
		sv_auto_free char *typed = sv_copy_bytes(partial, (size_t)(equals - partial));
		if (sv_equal(typed, name) || (flag->letter && sv_equal(typed, letter)))
			return complete_value(out, invocation, flag, equals + 1);
	}
	return NO_FILES;
}

static enum directive complete_word(struct cli_out *out, const struct cli_invocation *invocation,
				    const char *partial)
{
	if (invocation->awaiting)
		return complete_value(out, invocation, invocation->awaiting, partial);
	if (partial[0] == '-' && !invocation->flags_ended)
		return complete_flag(out, invocation, partial);
	if (invocation->command)
		return complete_kind(out, invocation, invocation->command->argument_offer, partial);
	const struct cli_command *command;
	for (size_t i = 0; (command = cli_command_at_peek(i)); i++)
		offer(out, partial, command->spec->name, command->summary);
	return NO_FILES;
}

void cli_complete(struct cli_out *out, const char *const *words)
{
	size_t count = 0;
	while (words[count])
		count++;
	sv_auto_free const char **whole = sv_alloc(count + 1, sizeof(*whole));
	for (size_t i = 0; i + 1 < count; i++)
		whole[i] = words[i];
	sv_auto_invocation invocation = {0};
	sv_auto_error ignored = {0};
	cli_parse(whole, &invocation, &ignored);
	enum directive directive = complete_word(out, &invocation, count ? words[count - 1] : "");
	cli_line(out, CLI_PLAIN, ":%d", directive);
}
