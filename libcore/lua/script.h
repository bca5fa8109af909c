/*
 * Sveltos' Lua scripts, each run in a sandbox of its own: no files, processes, clock or bytecode,
 * and bounded work and memory. Thread-safe; the JSON arguments are only read.
 *
 * Errors start "NAME:LINE: " where a line is known. The code is SV_RENDER_FAILED where Sveltos
 * fails too, SV_UNSUPPORTED where the script uses what the sandbox lacks or its result is left to
 * chance (the text says which), or
 * SV_LIMIT. Only the first says anything about the script or the object.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* What an error in the methods starts with, in place of the script's name. */
#define SV_LUA_METHODS "lua-methods"

struct sv_lua_script {
	const char *name; /* for messages */
	const char *text;
	const char *methods; /* for content: the --lua-methods code, in whole lines; or NULL */
};

/*
 * Runs a content script on `resources` (identifier to object, or NULL) and yields its manifests,
 * "" when it has none. It is `sampled` if it met an order that Go leaves to chance: all that were
 * tried gave these manifests, but a rare one may not.
 */
char *sv_lua_render(const struct sv_lua_script *script, const json_t *resources, bool *sampled,
		    struct sv_error *err);

/*
 * Runs a validateHealths script on `object` (NULL for a check without a kind) and yields
 * {"healthy": bool, "message": string}. An empty script passes. Reading a metric is SV_UNSUPPORTED.
 */
json_t *sv_lua_check_health(const struct sv_lua_script *script, const json_t *object,
			    struct sv_error *err);

/*
 * Runs a health rule of the user's own, which sees all of the object. Like a check it may define
 * evaluate(), or it returns its table itself, as Argo CD's scripts do. Yields those of "healthy",
 * "status" and "message" that it gave.
 */
json_t *sv_lua_assess(const struct sv_lua_script *script, const json_t *object,
		      struct sv_error *err);

/* Runs a retention script of Karmada's, and yields what its Retain(desired, observed) returns. */
json_t *sv_lua_retain(const struct sv_lua_script *script, const json_t *desired,
		      const json_t *observed, struct sv_error *err);

/* What a run shows beside its result. */
struct sv_lua_clues {
	json_t *undefined; /* an object, whose keys gain the globals that were read while nil */
	bool called;       /* the script ran to its end, and had defined evaluate() */
	bool returned;     /* that gave something, so any error is about what it gave */
};

/* Runs a check as sv_lua_check_health() does. False if it ends in an error. */
bool sv_lua_try_check(const struct sv_lua_script *script, const json_t *object,
		      struct sv_lua_clues *clues, struct sv_error *err);
bool sv_lua_compile(const struct sv_lua_script *script, struct sv_error *err);
