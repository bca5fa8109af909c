/*
 * One run of a script. Lua's errors jump, so C functions own nothing while they call Lua: what
 * must be freed is deferred to `go`.
 */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "template/go/value.h"

#define SV_LUA_MAX_MEMORY ((size_t)128 << 20)
/* Instructions, and as much work again in patterns and library functions. */
#define SV_LUA_MAX_STEPS ((size_t)100000000)
#define SV_LUA_MAX_CPU_SECONDS 5
#define SV_LUA_MAX_DEPTH 500

/* What the runs of one script share; see template/go/trials.h. Starts as {0}. */
struct sv_lua_trials {
	struct sv_trials draws;
	struct sv_error doubt; /* the first, for use if they disagree */
	size_t steps;
};

/* Runs `body` under the limits, with `context` as its one argument, a light userdata. */
bool sv_sandbox_run(lua_CFunction body, void *context, struct sv_lua_trials *trials,
		    struct sv_error *err);
_Noreturn void sv_sandbox_stop(lua_State *lua, enum sv_code code, const char *format, ...)
	SV_PRINTF(3);
void sv_sandbox_charge(lua_State *lua, size_t steps);
/* Frees what the previous library function left, and gives `go` to the next. */
struct sv_go *sv_sandbox_go(lua_State *lua);

/* Has the script run again in other trials. Gives the number of this one. */
size_t sv_sandbox_doubt(lua_State *lua, const char *reason);
/* Pushes a userdata that holds 0 to `count` - 1, as this trial arranges them. */
const size_t *sv_sandbox_push_order(lua_State *lua, size_t count);

/* A number is replaced by its text, as Go writes it. */
struct sv_slice sv_lua_check_text(lua_State *lua, int index);
/* The same, without the blanks around it. */
struct sv_slice sv_lua_check_numeral(lua_State *lua, int index);
/* Varies the message on top by trial: Sveltos' would be another, so no result may show it. */
void sv_lua_doubt_message(lua_State *lua);
void sv_lua_push_text(lua_State *lua, struct sv_slice text);
/* Makes reading an absent key of the table on top stop the run as unsupported, "PREFIXkey". */
void sv_lua_refuse_others(lua_State *lua, const char *prefix);

/* Each of these adds to the globals. */
void sv_lua_open_standard(lua_State *lua);
void sv_lua_open_tables(lua_State *lua);
void sv_lua_open_patterns(lua_State *lua);
void sv_lua_open_sveltos(lua_State *lua);
/* Pushes what a translated chunk takes. */
void sv_lua_push_operators(lua_State *lua);
/* Each of these pushes its module's table. */
int sv_lua_open_json(lua_State *lua);
int sv_lua_open_strings(lua_State *lua);
int sv_lua_open_runes(lua_State *lua);
int sv_lua_open_sprig(lua_State *lua);
