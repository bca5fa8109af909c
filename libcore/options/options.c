#include "options/options.h"

#include <errno.h>
#include <stddef.h>
#include <strings.h>

#include "base/text.h"
#include "options/flags.h"
#include "template/go/time.h"

#define NANOSECONDS_PER_MS 1000000

/* Where each row of sv_flags[] keeps its value. */
static const struct {
	size_t offset;
	size_t size; /* 0: nowhere */
} fields[] = {
#define FLAG(kind, field, ...) {offsetof(struct sv_options, field), sizeof(SV_FIELD_##kind)},
#define AGAIN FLAG
#define PLAIN(...) {0},
#include "options/flag_list.h"
};

static void *field_of(struct sv_options *options, const struct sv_flag *flag)
{
	return (char *)options + fields[flag - sv_flags].offset;
}

/* A NUL would cut the value short wherever it is used. */
static bool is_text(const json_t *value)
{
	return json_is_string(value) &&
	       strlen(json_string_value(value)) == json_string_length(value);
}

static bool is_text_list(const json_t *value)
{
	sv_json_each(element, value)
		if (!is_text(element))
			return false;
	return json_is_array(value);
}

static const char *unmet_expectation(enum sv_flag_kind kind, const json_t *value)
{
	if (kind == SV_FLAG_SWITCH)
		return json_is_boolean(value) ? NULL : "true or false";
	if (kind == SV_FLAG_LIST)
		return is_text_list(value) ? NULL : "an array of strings";
	if (kind == SV_FLAG_OPTIONAL)
		return json_is_boolean(value) || is_text(value) ? NULL : "true, false or a string";
	return is_text(value) ? NULL : "a string";
}

static bool read_number(const struct sv_flag *flag, const char *text, long *number,
			struct sv_error *err)
{
	char *end = NULL;
	errno = 0;
	*number = strtol(text, &end, 10);
	return (!errno && end != text && !*end && *number >= flag->least &&
		*number <= flag->most) ||
	       sv_fail(err, SV_INVALID, "%s%s \"%s\": give a whole number from %ld to %ld",
		       flag->name[1] ? "--" : "-", flag->name, text, flag->least, flag->most);
}

static bool read_duration(const struct sv_flag *flag, const char *text,
			  struct sv_duration *duration, struct sv_error *err)
{
	bool bare = *text && !text[strspn(text, SV_DIGITS)];
	sv_auto_free char *spelt = sv_format("%s%s", text, bare ? "s" : "");
	int64_t nanoseconds = 0;
	if (!sv_time_read_duration(sv_slice_of(spelt), &nanoseconds) || nanoseconds < 0)
		return sv_fail(err, SV_INVALID,
			       "--%s: \"%s\" is not a duration: give a number with a unit, such as "
			       "30s, 5m or 1h30m",
			       flag->name, text);
	/* Zero often means "no limit", so a tiny duration is rounded up. */
	*duration = (struct sv_duration){(long)(nanoseconds / NANOSECONDS_PER_MS) +
						 (nanoseconds % NANOSECONDS_PER_MS != 0),
					 true};
	return true;
}

static bool read_choice(const struct sv_flag *flag, const char **text, struct sv_error *err)
{
	sv_auto_buffer listed = {0};
	for (const char *const *choice = flag->choices; *choice; choice++) {
		if (strcasecmp(*choice, *text) == 0) {
			*text = *choice;
			return true;
		}
		sv_buffer_join(&listed, " or ", *choice);
	}
	return sv_fail(err, SV_INVALID, "--%s \"%s\": write %s", flag->name, *text, listed.data);
}

bool sv_options_list_has(const char *text, const char *word)
{
	json_auto_t *words = text ? sv_json_split(text, ',') : NULL;
	sv_json_each(listed, words)
		if (strcasecmp(sv_json_text_peek(listed), word) == 0)
			return true;
	return false;
}

static bool check_several(const struct sv_flag *flag, const struct sv_command *command,
			  const char *text, struct sv_error *err)
{
	json_auto_t *choices = sv_flag_choices(flag, command);
	sv_auto_free char *known = sv_json_join(choices, ", ");
	json_auto_t *words = sv_json_split(text, ',');
	bool valid = json_array_size(words);
	sv_json_each(word, words)
		valid &= sv_options_list_has(known, sv_json_text_peek(word));
	return valid || !json_array_size(choices) ||
	       sv_fail(err, SV_INVALID, "--%s \"%s\": choose from %s", flag->name, text, known);
}

static bool read_value(struct sv_options *options, const struct sv_flag *flag, const json_t *value,
		       struct sv_error *err)
{
	void *field = field_of(options, flag);
	const char *text = json_string_value(value);
	if (flag->kind == SV_FLAG_NUMBER)
		return read_number(flag, text, field, err);
	if (flag->kind == SV_FLAG_DURATION)
		return read_duration(flag, text, field, err);
	if (flag->kind == SV_FLAG_SWITCH)
		*(bool *)field = json_is_true(value);
	else if (flag->kind == SV_FLAG_LIST)
		*(const json_t **)field = value;
	else
		*(const char **)field = json_is_true(value) ? "" : text;
	if (text && sv_ends(flag->value, ",..."))
		return check_several(flag, options->command, text, err);
	return !text || !flag->choices || read_choice(flag, field, err);
}

static const struct sv_flag *flag_for_key(const struct sv_command *command, const char *key)
{
	for (const struct sv_flag *flag = sv_flags; flag->name; flag++) {
		sv_auto_free char *own = sv_flag_key(flag);
		if ((flag->commands & command->id) && !flag->for_printers && sv_equal(own, key))
			return flag;
	}
	return NULL;
}

static bool read_member(struct sv_options *options, const char *key, const json_t *value,
			struct sv_error *err)
{
	const struct sv_flag *flag = flag_for_key(options->command, key);
	if (!flag && !(sv_equal(key, "arguments") && options->command->arguments))
		return sv_fail(err, SV_INVALID, "%s does not take \"%s\"", options->command->name,
			       key);
	const char *expected = unmet_expectation(flag ? flag->kind : SV_FLAG_LIST, value);
	if (expected)
		return sv_fail(err, SV_INVALID, "\"%s\" must be %s", key, expected);
	return !flag || !fields[flag - sv_flags].size || read_value(options, flag, value, err);
}

static struct sv_options defaults_of(const struct sv_command *command)
{
	struct sv_options options = {command};
	for (const struct sv_flag *flag = sv_flags; flag->name; flag++)
		if (flag->initial && (flag->commands & command->id))
			*(long *)field_of(&options, flag) = flag->initial;
	return options;
}

bool sv_options_parse(struct sv_options *options, const json_t *request, struct sv_error *err)
{
	const char *name = is_text(sv_at(request, "command")) ? sv_text_at(request, "command") : "";
	const struct sv_command *command = sv_command_find_peek(name);
	if (!command)
		return sv_fail(
			err, SV_INVALID,
			"unknown command \"%s\"; a request looks like {\"command\": \"drift\"}",
			name);
	*options = defaults_of(command);
	options->arguments = sv_at(request, "arguments");
	options->kubectl_flags = request;
	sv_json_each_member(key, value, request)
		if (!sv_equal(key, "command") && !read_member(options, key, value, err))
			return false;
	return true;
}

struct sv_options sv_options_for(const struct sv_options *options, const struct sv_command *command)
{
	struct sv_options theirs = defaults_of(command);
	struct sv_options ours = *options;
	for (const struct sv_flag *flag = sv_flags; flag->name; flag++) {
		bool shared = false;
		for (const struct sv_flag *row = sv_flags; row->name; row++)
			shared |= sv_equal(row->name, flag->name) &&
				  (row->commands & ours.command->id);
		if (shared && (flag->commands & command->id))
			memcpy(field_of(&theirs, flag), field_of(&ours, flag),
			       fields[flag - sv_flags].size);
	}
	theirs.arguments = ours.command->id & SV_TAKE_OBJECTS ? ours.arguments : NULL;
	theirs.partial = false;
	return theirs;
}

bool sv_options_have_files(const struct sv_options *options)
{
	return json_array_size(options->filename) || options->kustomize;
}

bool sv_options_fail_on(const struct sv_options *options, enum sv_verdict verdict)
{
	return sv_options_list_has(options->fail_on, sv_verdict_name_peek(verdict));
}

bool sv_finding_fails(const char *fail_on, const char *verdict)
{
	return !fail_on || sv_options_list_has(fail_on, verdict);
}

bool sv_options_allow_gap(const struct sv_options *options, enum sv_code code)
{
	return sv_equal(options->allow_gaps, "") ||
	       sv_options_list_has(options->allow_gaps, sv_code_reason_peek(code));
}
