/* A request: flat JSON whose keys are the plugin's long flags in camel case. */
#pragma once

#include "options/commands.h"

/* Refuses unknown keys and wrong types: a misspelt filter must not select the whole fleet. */
const struct sv_command *sv_request_check_peek(const json_t *request, struct sv_error *err);

/* A Go duration such as "90s", or whole seconds. `*ms` keeps its value when the key is absent. */
bool sv_request_duration(const json_t *request, const char *key, long *ms, struct sv_error *err);
/* `*number` keeps its value when the key is absent. */
bool sv_request_number(const json_t *request, const char *key, long least, long most, long *number,
		       struct sv_error *err);

/* A request for another command, with those of this one's keys that it takes too. */
json_t *sv_request_derive(const json_t *request, const char *command);
