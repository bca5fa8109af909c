/* What is known about each flag. options/flag_list.h lists them. */
#pragma once

#include "base/text.h"
#include "doc/json.h"
#include "options/commands.h"

enum sv_flag_kind {
	SV_FLAG_SWITCH,
	SV_FLAG_TEXT,
	SV_FLAG_LIST,     /* repeatable */
	SV_FLAG_OPTIONAL, /* a switch that may also take a text, after `=` */
	SV_FLAG_NUMBER,
	SV_FLAG_DURATION, /* in Go's spelling, such as 90s, or in whole seconds */
};

/* What the shell's completion offers for a value. */
enum sv_offer {
	SV_OFFER_NOTHING,
	SV_OFFER_FILES,
	SV_OFFER_DIRECTORIES,
	SV_OFFER_CLUSTERS,
	SV_OFFER_PROFILES,
	SV_OFFER_VERDICTS,
	SV_OFFER_GAP_REASONS,
};

/* Where help and the manual put a flag. */
enum sv_section {
	SV_SECTION_COMMAND,
	SV_SECTION_FLEET,
	SV_SECTION_OUTPUT,
	SV_SECTION_CONNECTION,
	SV_SECTION_KUBECTL,
	SV_SECTION_NONE, /* only a request has it */
};

struct sv_flag { // NOLINT(*.Padding): the rows of flag_list.h fill these in order
	enum sv_section section;
	enum sv_flag_kind kind;
	const char *name;
	unsigned commands;
	const char *help;
	const char *value; /* its name in help, such as "FILE"; with ",..." it takes several */
	char letter;
	const char *const *choices;
	enum sv_offer offer;
	long initial, least, most; /* of a number; or, in milliseconds, a duration's default */
	bool for_printers;         /* only the plugin reads it; no request has it */
	bool own; /* of a pair of commands, such as stale and prune, and not shared */
};

/* In the order of the help text. Ends with {0}. */
extern const struct sv_flag sv_flags[];

/* The key of a request: "ignoreManager" for --ignore-manager. */
char *sv_flag_key(const struct sv_flag *flag);
/* An array of the values that it takes with this command; empty when it takes any. */
json_t *sv_flag_choices(const struct sv_flag *flag, const struct sv_command *command);
