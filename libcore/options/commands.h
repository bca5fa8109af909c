/* What the library knows about each of its commands. */
#pragma once

#include "kube/api.h"
#include "kube/transport/requests.h"

struct sv_run;

/* Request keys that several commands take. All take kubectl's flags, from and showSecrets. */
enum sv_option_group {
	SV_TAKES_CLUSTERS = 1 << 0, /* managedCluster, selector, shard, ways in, allowGaps, ... */
	SV_TAKES_PROFILES = 1 << 1, /* profile */
	SV_TAKES_OBJECTS = 1 << 2,  /* namespace, allNamespaces, KIND/NAME arguments */
	SV_TAKES_SOURCES = 1 << 3,  /* source, allowRemote */
	SV_TAKES_FINDINGS = 1 << 4, /* failOn, all */
	SV_TAKES_ACCEPT = 1 << 5,   /* accept */
	SV_TAKES_CONSENT = 1 << 6,  /* yes, dryRun */
};

enum sv_option_type {
	SV_OPTION_SWITCH,
	SV_OPTION_TEXT,
	SV_OPTION_LIST,
	SV_OPTION_SWITCH_OR_TEXT,
};

struct sv_option {
	const char *key;
	enum sv_option_type type;
};

enum sv_weight {
	SV_HIDDEN,  /* counted, and listed only with "all" */
	SV_LISTED,  /* listed, but no finding */
	SV_FINDING, /* exit status 1 */
	SV_FAILURE, /* exit status 2 */
};

struct sv_outcome {
	const char *name;
	enum sv_weight weight;
};

struct sv_command {
	const char *name;
	const char *report_kind;
	unsigned groups;
	const struct sv_option *options;   /* its own; ends with {0}; may be NULL */
	enum sv_permit permit;             /* under "dryRun", writing is lowered to dry runs */
	const char *outcome_key;           /* "verdict" or "action"; NULL when items have none */
	const struct sv_outcome *outcomes; /* ends with {0} */
	/* Fills run->report. Failure is fatal: there is no report. */
	bool (*run)(struct sv_run *run, struct sv_error *err);
};

const struct sv_command *sv_command_find_peek(const char *name);
