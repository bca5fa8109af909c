/* Child processes, started without a shell. Safe from any thread. */
#pragma once

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

/* A socket of ours that the child connects to. It is served on the thread that runs the child. */
struct sv_service {
	int socket;
	void (*serve)(void *context); /* called when the socket is readable */
	void *context;
};

struct sv_process {
	const char *const *argv; /* ends with NULL; argv[0] is looked up on PATH */
	/* Changes to our environment, ending with NULL: "NAME=value" sets, "NAME" removes. */
	const char *const *environment;
	const char *input; /* NULL: the child reads nothing, unless `inherit_input` */
	size_t input_length;
	bool inherit_input;
	bool inherit_errors;
	size_t output_limit;              /* 0: 256 MB */
	size_t errors_kept;               /* 0: 64 KB */
	long timeout_ms;                  /* 0: none */
	const struct sv_service *service; /* or NULL */
	const atomic_bool *cancelled;

	/* Results. */
	int status; /* the exit status, or 128 + the signal */
	struct sv_buffer output;
	struct sv_buffer errors; /* the first `errors_kept` bytes */
};

#define sv_auto_process sv_auto(sv_process_clear) struct sv_process

/*
 * True when the program ran to its end, whatever its status. Otherwise SV_TOOL_MISSING, SV_LIMIT
 * (time or output), SV_CANCELLED or SV_IO, and the child is dead; so are its own children,
 * unless it shared our terminal.
 */
bool sv_process_run(struct sv_process *process, struct sv_error *err);
void sv_process_clear(struct sv_process *process);
