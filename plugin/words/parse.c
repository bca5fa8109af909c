#include "words/parse.h"

#include "cli/flags.h"
#include "doc/utf8.h"
#include "words/commands.h"
#include "words/suggest.h"

struct parser {
	const char *const *next;
	struct cli_flags flags;
	struct cli_invocation *result;
	const char *const *command_word; /* the first that is neither a flag nor a flag's value */
	struct sv_error *err;            /* keeps the first fault; parsing goes on */
};

#define fault(parser, ...)                                                                         \
	((parser)->err->code ? (void)0 : sv_error_set((parser)->err, SV_INVALID, __VA_ARGS__))

static char *hint(const char *prefix, const char *typed, const json_t *candidates)
{
	const char *close = cli_suggest_peek(typed, candidates);
	return close ? sv_format("; did you mean %s%s?", prefix, close) : sv_copy("");
}

static void refuse_flag(struct parser *parser, const char *name)
{
	sv_auto_flags shared = cli_flags_of(NULL);
	if (parser->result->command && cli_flag_named_peek(&shared, name)) {
		fault(parser, "%s does not take --%s", parser->result->command->spec->name, name);
		return;
	}
	json_auto_t *names = json_array();
	for (size_t i = 0; i < parser->flags.count; i++)
		json_array_append_new(names, json_string(parser->flags.all[i]->name));
	sv_auto_free char *guess = hint("--", name, names);
	fault(parser, "unknown flag --%s%s", name, guess);
}

static void set_switch(struct parser *parser, const struct sv_flag *flag, const char *key,
		       const char *value)
{
	bool dry_run = sv_equal(flag->name, "dry-run");
	if (!value || sv_one_of(value, "1", "t", "T", "true", "True", "TRUE") ||
	    (dry_run && sv_one_of(value, "client", "server")))
		json_object_set_new(parser->result->flags, key, json_true());
	else if (sv_one_of(value, "0", "f", "F", "false", "False", "FALSE") ||
		 (dry_run && sv_equal(value, "none")))
		json_object_del(parser->result->flags, key);
	else
		fault(parser, "--%s takes true or false, not \"%s\"", flag->name, value);
}

/* The library checks the flags that it gets; those for the printers are checked here. */
static void check_choice(struct parser *parser, const struct sv_flag *flag, const char *value)
{
	json_auto_t *choices = cli_flag_choices(parser->result->command, flag);
	if (!json_array_size(choices) || sv_json_has_text(choices, value))
		return;
	sv_auto_free char *listed = sv_json_join(choices, ", ");
	sv_auto_free char *guess = hint("", value, choices);
	fault(parser, "--%s takes one of %s, not \"%s\"%s", flag->name, listed, value, guess);
}

static bool needs_value(const struct sv_flag *flag)
{
	return flag->kind != SV_FLAG_SWITCH && flag->kind != SV_FLAG_OPTIONAL;
}

/* `value` is what was attached to the flag's own word, or NULL. */
static void take_flag(struct parser *parser, const struct sv_flag *flag, const char *value)
{
	if (!value && needs_value(flag)) {
		if (!*parser->next) {
			parser->result->awaiting = flag;
			fault(parser, "--%s needs a value: %s", flag->name, flag->value);
			return;
		}
		value = *parser->next++;
	}
	sv_auto_free char *key = sv_flag_key(flag);
	json_t *flags = parser->result->flags;
	if (flag->kind == SV_FLAG_SWITCH || !value ||
	    (flag->kind == SV_FLAG_OPTIONAL && sv_one_of(value, "true", "false") &&
	     !flag->for_printers)) {
		set_switch(parser, flag, key, value);
		return;
	}
	if (flag->for_printers)
		check_choice(parser, flag, value);
	if (flag->kind == SV_FLAG_LIST) {
		json_array_append_new(sv_json_ensure_array_peek(flags, key), sv_json_string(value));
	} else if (json_is_string(sv_at(flags, key)) && sv_ends(flag->value, ",...")) {
		/* Repeating --fail-on must not silently drop a gate. */
		json_object_set_new(flags, key,
				    sv_json_format("%s,%s", sv_text_at(flags, key), value));
	} else if (sv_at(flags, key) && sv_equal(key, "accept")) {
		/* If the last --accept won, prune would delete what the first file keeps. */
		fault(parser,
		      "--accept is given twice; join the files, with a line of --- between");
	} else {
		json_object_set_new(flags, key, sv_json_string(value));
	}
}

static void take_long(struct parser *parser, const char *word)
{
	size_t length = strcspn(word, "=");
	sv_auto_free char *name = sv_copy_bytes(word, length);
	for (char *at = strchr(name, '_'); at; at = strchr(at, '_'))
		*at = '-';
	const struct sv_flag *flag = cli_flag_named_peek(&parser->flags, name);
	if (flag)
		take_flag(parser, flag, word[length] ? word + length + 1 : NULL);
	else
		refuse_flag(parser, name);
}

static void take_letters(struct parser *parser, const char *letters)
{
	/* -context=x would otherwise select the managed cluster "ontext=x". */
	sv_auto_free char *name = sv_copy_bytes(letters, strcspn(letters, "="));
	if (strlen(name) > 1 && cli_flag_named_peek(&parser->flags, name)) {
		fault(parser, "unknown flag -%s; did you mean --%s?", name, name);
		return;
	}
	for (const char *at = letters; *at; at++) {
		const struct sv_flag *flag = cli_flag_lettered_peek(&parser->flags, *at);
		if (!flag) {
			fault(parser, "unknown flag -%c", *at);
			return;
		}
		if (at[1] == '=' || (at[1] && needs_value(flag))) {
			take_flag(parser, flag, at + 1 + (at[1] == '='));
			return;
		}
		take_flag(parser, flag, NULL);
	}
}

static void take_word(struct parser *parser)
{
	const char *const *place = parser->next++;
	const char *word = *place;
	struct cli_invocation *result = parser->result;
	if (!result->flags_ended && word[0] == '-' && word[1]) {
		if (sv_equal(word, "--"))
			result->flags_ended = true;
		else if (word[1] == '-')
			take_long(parser, word + 2);
		else
			take_letters(parser, word + 1);
	} else if (!parser->command_word) {
		parser->command_word = place;
	} else if (result->command && !result->command->spec->arguments) {
		fault(parser, "%s takes no arguments, but got \"%s\"", result->command->spec->name,
		      word);
	} else {
		json_array_append_new(sv_json_ensure_array_peek(result->flags, "arguments"),
				      sv_json_string(word));
	}
}

/* Reads the words with the flags of `command`, and gives the place of the command's word. */
static const char *const *parse_as(const struct cli_command *command, const char *const *words,
				   struct cli_invocation *result, struct sv_error *err)
{
	cli_invocation_clear(result);
	sv_error_clear(err);
	*result = (struct cli_invocation){.command = command, .flags = json_object()};
	struct parser parser = {words, cli_flags_of(command), result, NULL, err};
	for (const char *const *word = words; *word; word++)
		if (!sv_utf8_is_valid(*word, strlen(*word)))
			fault(&parser, "argument %td is not UTF-8", word - words + 1);
	while (*parser.next)
		take_word(&parser);
	cli_flags_clear(&parser.flags);
	return parser.command_word;
}

static bool refuse_command(const char *word, struct sv_error *err)
{
	json_auto_t *names = json_array();
	for (size_t i = 0; cli_command_at_peek(i); i++)
		json_array_append_new(names, json_string(cli_command_at_peek(i)->spec->name));
	sv_auto_free char *guess = hint("", word, names);
	return sv_fail(err, SV_INVALID, "unknown command \"%s\"%s", word, guess);
}

/* Flags may precede the command, and only the command says which of them take a value. */
bool cli_parse(const char *const *words, struct cli_invocation *invocation, struct sv_error *err)
{
	const struct cli_command *faulty = NULL;
	for (const char *const *word = words; *word; word++) {
		const struct cli_command *command = cli_command_find_peek(*word);
		if (!command || parse_as(command, words, invocation, err) != word)
			continue;
		if (!err->code)
			return true;
		faulty = faulty ? faulty : command;
	}
	const char *const *word = parse_as(NULL, words, invocation, err);
	if (!faulty && word) /* perhaps preceded by a shared flag that it does not take */
		faulty = cli_command_find_peek(*word);
	if (faulty)
		parse_as(faulty, words, invocation, err);
	else if (word && (word == words || !err->code))
		return refuse_command(*word, err);
	return !err->code;
}
