/* Runs helm and kubectl, a few at a time, isolated from the user's own settings. */
#pragma once

#include "base/process.h"
#include "doc/json.h"

struct sv_tools;

struct sv_tools *sv_tools_new(const atomic_bool *cancelled);
void sv_tools_free(struct sv_tools *tools);

struct sv_tool_call {
	const json_t *arguments;          /* the program, then its arguments */
	const char *directory;            /* private and temporary; messages leave it out */
	const char *input;                /* or NULL */
	const struct sv_service *service; /* or NULL */
	const char *time_zone;            /* NULL: UTC, which the controller has */
	long timeout_ms;                  /* 0: the usual one */
	bool complains_at_length; /* its whole complaint is needed, and not just the start */
	bool allow_git;           /* over the network and without a login; never on local paths */
};

/* What it printed. A status other than 0 is SV_RENDER_FAILED, with what it complained of. */
char *sv_tools_run(struct sv_tools *tools, struct sv_tool_call call, struct sv_error *err);
