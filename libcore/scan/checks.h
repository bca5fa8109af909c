/* Runs a profile's checks now, as Sveltos would: validateHealths, and those that gate a change. */
#pragma once

#include "scan/scan.h"

struct sv_check {
	const struct sv_scan *scan;
	const struct sv_summary *summary;
	const json_t *spec;
	int64_t *script_ms; /* the time that the summary's scripts have taken so far */
	bool needs_match;   /* it fails when it selects nothing, as all but the delete checks do */
	bool untrusted;     /* a file proposes it, so only --show-secrets runs its Lua or CEL */

	/* Results. One failure is enough, and one script that runs away. */
	char *failure;              /* as a clause that follows the check's name, or NULL */
	json_t *culprit;            /* the reference of the object that it fails on, or NULL */
	int64_t culprit_written_at; /* it has been as it is since then; 0 when unknown */
	struct sv_error error;      /* why it could not be run */
	json_t *left_out;           /* the names of its parts that cannot be run from here */
	bool kind_unserved;         /* it passes for that reason alone */

	/* While it runs. */
	const char *script;
	const json_t *rules;
	size_t seen;
};

/* False, with SV_LIMIT, once the scripts and rules of one summary have taken too long. */
bool sv_scripts_have_time(int64_t spent_ms, struct sv_error *err);
/* The name of the part of a check that only Sveltos can run, or NULL. */
const char *sv_check_recorded_part_peek(const json_t *spec);
/* As sv_lua_check_health(), for a check's script and then its evaluateCEL. Both must pass. */
json_t *sv_check_judge(const char *name, const char *script, const json_t *rules,
		       const json_t *object, struct sv_error *err);
/* Whether the check of this spec looks at the object. */
bool sv_check_selects(const json_t *spec, const json_t *object);
/* All are of the cluster of `api`, and their objects are read in one batch. */
void sv_checks_run(struct sv_api *api, struct sv_check *checks, size_t count);
void sv_check_clear(struct sv_check *check);
