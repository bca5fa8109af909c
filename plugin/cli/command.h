/*
 * A command is one `const struct cli_command cli_command_NAME` in commands/NAME.c. Dispatch,
 * help, completion and the manual pages all read it. Every list ends with a zeroed entry.
 */
#pragma once

#include "print/output.h"

enum cli_flag_kind {
	CLI_SWITCH,   /* true; left out of the request when absent or =false */
	CLI_VALUE,    /* the string as typed; the last one wins */
	CLI_LIST,     /* repeatable: an array of strings */
	CLI_OPTIONAL, /* true, or the string after `=` */
};

enum cli_completion {
	CLI_COMPLETE_NOTHING,
	CLI_COMPLETE_FILE,
	CLI_COMPLETE_DIRECTORY,
	CLI_COMPLETE_CLUSTER,
	CLI_COMPLETE_PROFILE,
};

#define CLI_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct cli_flag {
	const char *name; /* "ignore-manager"; the request's key is "ignoreManager" */
	char letter;
	enum cli_flag_kind kind;
	const char *value; /* its name in help, such as "FILE" */
	const char *help;
	const char *const *choices; /* for help and completion; the library validates */
	enum cli_completion completion;
	bool local; /* for printers alone: kept out of the request */
};

/* Flags that commands share. A command's own flag replaces one of the same name. */
enum cli_group {
	CLI_CONNECTION = 1 << 0, /* kubectl's flags, -v, --from, --config, --show-secrets */
	CLI_FLEET = 1 << 1,      /* -c, -l, --shard, ways into clusters, --allow-gaps */
	CLI_PROFILE = 1 << 2,    /* -p */
	CLI_OBJECTS = 1 << 3,    /* -n, -A, and KIND/NAME arguments */
	CLI_SOURCES = 1 << 4,    /* --source, --allow-remote */
	CLI_FINDINGS = 1 << 5,   /* --fail-on, --all */
	CLI_ACCEPT = 1 << 6,     /* --accept */
	CLI_WRITER = 1 << 7,     /* --yes, --dry-run */
};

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
};

struct cli_invocation;

struct cli_command {
	const char *name;
	const char *summary;     /* one line, no full stop */
	const char *description; /* paragraphs, parted by blank lines; help wraps them */
	const struct cli_example *examples;
	const char *arguments; /* usage, such as "DIR"; CLI_OBJECTS implies "[KIND/NAME...]" */
	enum cli_completion argument_completion;
	unsigned groups;
	const struct cli_flag *flags;
	const char *const *verdicts; /* the values that --fail-on offers */

	/* Prints the items, by default and for -o wide. Notes, gaps and the summary follow. */
	cli_printer *print;
	/* The summary's words when there is no finding and no gap: "No drift". NULL: no summary. */
	const char *all_clear;
	/* `print` writes for programs, so notes and gaps go to stderr. */
	bool prints_data;
	const struct cli_format *formats;

	/* Writers: shows a ChangeSet, or one of its items alone, before `question` is asked. */
	cli_printer *print_changes;
	const char *question; /* "Delete" gives "Delete these 3?" */

	/* In place of running the request and printing its report. Returns the exit status. */
	int (*run)(const struct cli_invocation *invocation);
	bool full_screen; /* has no -o, headers or pager */
};
