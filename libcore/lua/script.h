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

struct sv_lua_script {
	const char *name; /* for messages */
	const char *text;
	const char *methods; /* the controller's --lua-methods code, run first; or NULL */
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
 * What can be known of a check's script without an object: that it compiles and, if it runs `alone`
 * without --lua-methods, that it defines evaluate().
 */
bool sv_lua_check_script(const struct sv_lua_script *script, bool alone, struct sv_error *err);
