/*
 * A command is one `const struct cli_command cli_command_NAME` in commands/NAME.c. Dispatch,
 * help, completion and the manual pages all read it. Every list ends with a zeroed entry.
 */
#pragma once

#include "options/flags.h"
#include "print/output.h"

struct cli_example {
	const char *purpose;
	const char *words; /* what follows "kubectl sveltos " */
};

typedef void cli_printer(struct cli_out *out, const json_t *report);

/* A value of -o beside wide, json, yaml and name, or in place of one of them. */
struct cli_format {
	const char *name;
	cli_printer *print;
	bool shows_gaps; /* otherwise notes and gaps go to stderr */
	/* Optional: says in this format too why there is no report. */
	void (*print_failure)(struct cli_out *out, const char *message);
};

struct cli_invocation;

struct cli_command {
	const struct sv_command *spec; /* its name, flags and verdicts */
	const char *summary;           /* one line, no full stop */
	const char *description;       /* paragraphs, parted by blank lines; help wraps them */
	const struct cli_example *examples;
	enum sv_offer argument_offer;

	/* Prints the items, by default and for -o wide. Notes, gaps and the summary follow. */
	cli_printer *print;
	/* The summary's words when there is no finding and no gap: "No drift". NULL: no summary. */
	const char *all_clear;
	/* May give other words, for a report of which those would say too much. */
	const char *(*caution_peek)(const json_t *report);
	/* `print` writes for programs, so notes and gaps go to stderr. */
	bool prints_data;
	const struct cli_format *formats;

	/* Writers: shows a ChangeSet, or one of its items alone, before `question` is asked. */
	cli_printer *print_changes;
	const char *question; /* "Delete" gives "Delete these 3?" */

	/* In place of running the request and printing its report. Returns the exit status. */
	int (*run)(const struct cli_invocation *invocation);
};
