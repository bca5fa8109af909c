#include "../support.h"
#include "cli/confirm.h"
#include "cli/flags.h"
#include "cli/invocation.h"
#include "options/options.h"
#include "words/commands.h"
#include "words/parse.h"

static json_t *request_of(const char *const *words)
{
	sv_auto_invocation invocation = {0};
	sv_auto_error err = {0};
	if (!cli_parse(words, &invocation, &err))
		return json_string(err.text);
	return cli_request(invocation.command->spec, invocation.flags);
}

#define assert_request(expected, ...)                                                              \
	do {                                                                                       \
		json_auto_t *request = request_of(SV_WORDS(__VA_ARGS__));                          \
		assert_document(request, expected);                                                \
	} while (0)

#define assert_refused(part, ...)                                                                  \
	do {                                                                                       \
		json_auto_t *refusal = request_of(SV_WORDS(__VA_ARGS__));                          \
		assert_contains(sv_json_text_peek(refusal), part);                                 \
	} while (0)

TEST(kubectl_spellings)
{
	assert_request("{command: drift, managedCluster: [a, b, c, d, e]}", "drift", "-ca", "-c=b",
		       "-c", "c", "--managed-cluster=d", "--managed_cluster", "e");
	assert_request("{command: drift, v: '6', allNamespaces: true}", "drift", "-Av6");
	assert_request("{command: drift, v: '6'}", "drift", "--all", "--all=false", "-A=false",
		       "--v=6");
	assert_request("{command: drift, selector: 'a=b,c!=d'}", "drift", "-lx", "-la=b,c!=d");
	assert_request("{command: prune, dryRun: true}", "prune", "--dry-run=client");
	assert_request("{command: prune}", "prune", "--dry-run=none");
}

TEST(flags_go_anywhere)
{
	assert_request("{command: drift, context: clusters, arguments: [deploy/web, -x]}",
		       "--context", "clusters", "drift", "deploy/web", "--", "-x");
	assert_request("{command: drift, ignoreManager: [stale]}", "--ignore-manager", "stale",
		       "drift");
}

TEST(an_optional_value_needs_its_equals_sign)
{
	assert_request("{command: drift, allowGaps: true, arguments: [a/b]}", "drift",
		       "--allow-gaps", "a/b");
	assert_request("{command: drift, allowGaps: NoAccess}", "drift", "--allow-gaps=NoAccess");
	assert_request("{command: drift}", "drift", "--allow-gaps=false");
}

TEST(repeated_gates_add_up)
{
	assert_request("{command: drift, failOn: 'Missing,Modified'}", "drift", "--fail-on",
		       "Missing", "--fail-on=Modified");
}

TEST(local_flags_stay_out_of_the_request)
{
	assert_request("{command: clusters}", "clusters", "-ojson", "--color=never", "--no-headers",
		       "--no-pager");
}

TEST(mistakes_are_explained)
{
	assert_refused("did you mean drift?", "dirft", "--strict");
	assert_refused("did you mean --context?", "clusters", "--contxt=x");
	assert_refused("did you mean --context?", "clusters", "-context=x");
	assert_refused("did you mean json?", "clusters", "-o", "jsno");
	assert_refused("unknown flag --recursive", "clusters", "--recursive");
	assert_refused("clusters does not take --yes", "clusters", "--yes");
	assert_refused("clusters does not take --accept", "--accept", "file", "clusters");
	assert_refused("--selector needs a value", "clusters", "-l");
	assert_refused("takes true or false", "prune", "--yes=no");
	assert_refused("takes no arguments", "clusters", "edge");
	assert_refused("unknown flag -Z", "clusters", "-Z");
	assert_refused("not UTF-8", "clusters", "-c", "\xff");
}

static json_t *example_value(const struct sv_flag *flag, const struct sv_command *command)
{
	json_auto_t *choices = sv_flag_choices(flag, command);
	if (flag->kind == SV_FLAG_LIST)
		return json_pack("[s]", "x");
	if (flag->kind == SV_FLAG_SWITCH || flag->kind == SV_FLAG_OPTIONAL)
		return json_true();
	return json_array_size(choices) ? json_incref(json_array_get(choices, 0))
					: json_string("1");
}

static void check_flags(const struct cli_command *command)
{
	sv_auto_flags flags = cli_flags_of(command);
	json_auto_t *typed = json_object();
	for (size_t i = 0; i < flags.count; i++) {
		const struct sv_flag *flag = flags.all[i];
		sv_auto_free char *key = sv_flag_key(flag);
		json_object_set_new(typed, key, example_value(flag, command->spec));
		assert_true(!flag->letter || cli_flag_lettered_peek(&flags, flag->letter) == flag);
		assert_true(flag->kind == SV_FLAG_SWITCH || flag->value);
	}
	json_auto_t *request = cli_request(command->spec, typed);
	sv_auto_error err = {0};
	if (sv_command_find_peek(command->spec->name) &&
	    !sv_options_parse(&(struct sv_options){0}, request, &err))
		fail_msg("%s", err.text);
}

TEST(the_library_takes_every_flag)
{
	for (size_t i = 0; cli_command_at_peek(i); i++)
		check_flags(cli_command_at_peek(i));
}

/* Examples quote no spaces; a pipe or redirection ends the command. */
static void check_example(const char *example)
{
	json_auto_t *parts = sv_json_split(example, ' ');
	sv_auto_free const char **words = sv_alloc(json_array_size(parts) + 1, sizeof(*words));
	size_t count = 0;
	sv_json_each(part, parts) {
		if (strchr("|<>&", json_string_value(part)[0]))
			break;
		words[count++] = json_string_value(part);
	}
	json_auto_t *request = request_of(words);
	if (json_is_string(request))
		fail_msg("%s: %s", example, json_string_value(request));
}

TEST(every_example_parses)
{
	for (size_t i = 0; cli_command_at_peek(i); i++)
		for (const struct cli_example *one = cli_command_at_peek(i)->examples; one->words;
		     one++)
			check_example(one->words);
}

TEST(only_an_offered_answer_counts)
{
	struct cli_confirmation confirmation = {.command = cli_command_find_peek("prune")};
	json_auto_t *all = document("{items: [{}, {}], oneByOne: true}");
	json_auto_t *one = document("{items: [{}]}");
	enum sveltos_answer answer = SVELTOS_YES;
	assert_true(cli_confirm_answer(&confirmation, all, "", &answer));
	assert_int_equal(answer, SVELTOS_NO);
	assert_false(cli_confirm_answer(&confirmation, all, "yeah", &answer));
	assert_false(cli_confirm_answer(&confirmation, one, "o", &answer));
	assert_true(cli_confirm_answer(&confirmation, all, " O\r", &answer));
	assert_int_equal(answer, SVELTOS_ONE_BY_ONE);
	assert_false(cli_confirm_answer(&confirmation, one, "all", &answer));
	sv_auto_free char *question = cli_confirm_question(&confirmation, one);
	assert_contains(question, " this? [y]es, [N]o, [q]uit");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(kubectl_spellings),
		cmocka_unit_test(flags_go_anywhere),
		cmocka_unit_test(an_optional_value_needs_its_equals_sign),
		cmocka_unit_test(repeated_gates_add_up),
		cmocka_unit_test(local_flags_stay_out_of_the_request),
		cmocka_unit_test(mistakes_are_explained),
		cmocka_unit_test(the_library_takes_every_flag),
		cmocka_unit_test(every_example_parses),
		cmocka_unit_test(only_an_offered_answer_counts),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
