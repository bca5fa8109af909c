/* A request, checked and read. Its keys are the flags' names in camel case. */
#pragma once

#include "base/error.h"
#include "doc/json.h"
#include "options/commands.h"
#include "options/verdicts.h"

struct sv_duration {
	long ms;
	bool given;
};

#define SV_FIELD_SWITCH bool
#define SV_FIELD_TEXT const char *     /* NULL when absent */
#define SV_FIELD_LIST const json_t *   /* an array of strings; NULL when absent */
#define SV_FIELD_OPTIONAL const char * /* NULL when absent, "" when it has no value */
#define SV_FIELD_NUMBER long
#define SV_FIELD_DURATION struct sv_duration

/* It borrows from the request, so it may be copied and changed freely. */
struct sv_options { // NOLINT(*.Padding): the fields keep the order of the help text
	const struct sv_command *command;
	const json_t *arguments;
	const json_t *kubectl_flags; /* for sv_endpoint_load() */
#define FLAG(kind, field, ...) SV_FIELD_##kind field;
#define AGAIN(...)
#define PLAIN(...)
#include "options/flag_list.h"
};

/* Refuses unknown keys and wrong types: a misspelt key must not select the whole fleet. */
bool sv_options_parse(struct sv_options *options, const json_t *request, struct sv_error *err);
/* The options of a command that runs on this one's behalf: only the flags that both take. */
struct sv_options sv_options_for(const struct sv_options *options,
				 const struct sv_command *command);

/* Whether -f or -k names any file. */
bool sv_options_have_files(const struct sv_options *options);
/* Whether --fail-on names the verdict. */
bool sv_options_fail_on(const struct sv_options *options, enum sv_verdict verdict);
/* Whether a finding with this verdict raises the exit status. `fail_on` is NULL if not given. */
bool sv_finding_fails(const char *fail_on, const char *verdict);
/* Whether --allow-gaps covers a gap with this code. */
bool sv_options_allow_gap(const struct sv_options *options, enum sv_code code);
/* Whether a list such as "Modified,missing" has the word, in any case. `text` may be NULL. */
bool sv_options_list_has(const char *text, const char *word);
