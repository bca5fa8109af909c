#include "lua/sandbox.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "doc/number.h"
#include "template/go/strconv.h"

#define INSTRUCTIONS_PER_HOOK 100
#define STEPS_PER_CLOCK_CHECK 1000
#define BYTES_PER_STEP 32

struct sandbox {
	size_t memory;
	size_t steps;
	size_t next_clock_check;
	int64_t started; /* by sv_cpu_microseconds() */
	/* A limit or something unsupported. It ends the run, whatever pcall makes of it. */
	struct sv_error fatal;
	struct sv_lua_trials *trials;
	struct sv_go go; /* for the library function that is running */
};

static void *allocate(void *context, void *memory, size_t old_size, size_t size)
{
	struct sandbox *sandbox = context;
	if (size > old_size && size - old_size > SV_LUA_MAX_MEMORY - sandbox->memory) {
		sv_error_set(&sandbox->fatal, SV_LIMIT,
			     "the script needs more than %zu MiB of memory",
			     SV_LUA_MAX_MEMORY >> 20);
		return NULL;
	}
	sandbox->memory += size - old_size;
	sandbox->steps += size / BYTES_PER_STEP;
	if (size)
		return sv_resize(memory, size, 1);
	free(memory);
	return NULL;
}

static struct sandbox *sandbox_peek(lua_State *lua)
{
	void *sandbox = NULL;
	lua_getallocf(lua, &sandbox);
	return sandbox;
}

static void count_instructions(lua_State *lua, lua_Debug *event)
{
	(void)event;
	sv_sandbox_charge(lua, INSTRUCTIONS_PER_HOOK);
}

/* From now on every instruction fails, so that no pcall can carry on. */
_Noreturn static void unwind(lua_State *lua)
{
	lua_sethook(lua, count_instructions, LUA_MASKCOUNT, 1);
	lua_pushnil(lua);
	lua_error(lua);
	__builtin_unreachable();
}

static void locate(lua_State *lua, struct sv_error *err)
{
	lua_Debug frame;
	for (int level = 0; lua_getstack(lua, level, &frame); level++) {
		if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0) {
			sv_error_wrap(err, "%s:%d", frame.source + 1, frame.currentline);
			return;
		}
	}
}

void sv_sandbox_stop(lua_State *lua, enum sv_code code, const char *format, ...)
{
	struct sv_error *fatal = &sandbox_peek(lua)->fatal;
	if (fatal->code == SV_OK) {
		*fatal = (struct sv_error){code, SV_FORMATTED(format)};
		locate(lua, fatal);
	}
	unwind(lua);
}

void sv_sandbox_charge(lua_State *lua, size_t steps)
{
	struct sandbox *sandbox = sandbox_peek(lua);
	sandbox->steps += steps;
	if (sandbox->fatal.code != SV_OK || sandbox->steps > SV_LUA_MAX_STEPS)
		sv_sandbox_stop(lua, SV_LIMIT,
				"the script takes more than %zu steps; look for a runaway loop or "
				"pattern",
				SV_LUA_MAX_STEPS);
	if (sandbox->steps < sandbox->next_clock_check)
		return;
	/* One instruction can compare megabytes. */
	sandbox->next_clock_check = sandbox->steps + STEPS_PER_CLOCK_CHECK;
	if (sv_cpu_microseconds() - sandbox->started > (int64_t)SV_LUA_MAX_CPU_SECONDS * 1000000)
		sv_sandbox_stop(lua, SV_LIMIT, "the script runs for more than %d seconds",
				SV_LUA_MAX_CPU_SECONDS);
}

struct sv_go *sv_sandbox_go(lua_State *lua)
{
	struct sv_go *go = &sandbox_peek(lua)->go;
	sv_go_clear(go);
	*go = (struct sv_go){0};
	return go;
}

size_t sv_sandbox_doubt(lua_State *lua, const char *reason)
{
	struct sv_lua_trials *trials = sandbox_peek(lua)->trials;
	if (!trials->doubt.code) {
		sv_error_set(&trials->doubt, SV_UNSUPPORTED, "%s", reason);
		locate(lua, &trials->doubt);
	}
	return trials->draws.number;
}

const size_t *sv_sandbox_push_order(lua_State *lua, size_t count)
{
	size_t *order = lua_newuserdata(lua, count * sizeof(*order));
	sv_trials_draw(&sandbox_peek(lua)->trials->draws, order, count);
	return order;
}

bool sv_sandbox_run(lua_CFunction body, void *context, struct sv_lua_trials *trials,
		    struct sv_error *err)
{
	struct sandbox sandbox = {.started = sv_cpu_microseconds(), .trials = trials};
	lua_State *lua = lua_newstate(allocate, &sandbox);
	lua_sethook(lua, count_instructions, LUA_MASKCOUNT, INSTRUCTIONS_PER_HOOK);
	bool ran = lua_cpcall(lua, body, context) == 0 && sandbox.fatal.code == SV_OK;
	if (sandbox.fatal.code != SV_OK)
		sv_error_copy(err, &sandbox.fatal);
	else if (!ran)
		sv_error_set(err, SV_RENDER_FAILED, "%s",
			     lua_type(lua, -1) == LUA_TSTRING
				     ? lua_tostring(lua, -1)
				     : "the script raised an error that is not a string");
	lua_close(lua);
	trials->steps += sandbox.steps;
	sv_go_clear(&sandbox.go);
	sv_error_clear(&sandbox.fatal);
	return ran;
}

static void push_numeral(lua_State *lua, double number)
{
	char text[SV_NUMBER_TEXT_SIZE];
	int64_t whole = sv_go_truncate(number);
	if ((double)whole == number)
		snprintf(text, sizeof(text), "%" PRId64, whole);
	else if (isfinite(number))
		sv_number_format_general(text, number);
	else
		snprintf(text, sizeof(text), "%s",
			 isnan(number) ? "NaN"
			 : number < 0  ? "-Inf"
				       : "+Inf");
	lua_pushstring(lua, text);
}

struct sv_slice sv_lua_check_text(lua_State *lua, int index)
{
	struct sv_slice text;
	if (lua_type(lua, index) == LUA_TNUMBER) {
		push_numeral(lua, lua_tonumber(lua, index));
		lua_replace(lua, index);
	}
	text.data = luaL_checklstring(lua, index, &text.length);
	sv_sandbox_charge(lua, 1 + text.length / BYTES_PER_STEP / 8);
	return text;
}

struct sv_slice sv_lua_check_numeral(lua_State *lua, int index)
{
	struct sv_slice text = sv_lua_check_text(lua, index);
	sv_slice_take(&text, sv_slice_span(text, " \t\n"));
	while (text.length && sv_byte_among(text.data[text.length - 1], " \t\n"))
		text.length--;
	return text;
}

void sv_lua_doubt_message(lua_State *lua)
{
	if (lua_type(lua, -1) != LUA_TSTRING ||
	    !sv_sandbox_doubt(lua, "the result shows the text of an error, which Sveltos words "
				   "otherwise; leave that out"))
		return;
	lua_pushliteral(lua, "?");
	lua_insert(lua, -2);
	lua_concat(lua, 2);
}

void sv_lua_push_text(lua_State *lua, struct sv_slice text)
{
	lua_pushlstring(lua, text.data, text.length);
}

static int refuse_key(lua_State *lua)
{
	sv_sandbox_stop(lua, SV_UNSUPPORTED, "%s%s is not available outside the controller",
			lua_tostring(lua, lua_upvalueindex(1)), sv_or(lua_tostring(lua, 2), "?"));
}

void sv_lua_refuse_others(lua_State *lua, const char *prefix)
{
	lua_createtable(lua, 0, 1);
	lua_pushstring(lua, prefix);
	lua_pushcclosure(lua, refuse_key, 1);
	lua_setfield(lua, -2, "__index");
	lua_setmetatable(lua, -2);
}
