/* Lua's library, less what reaches outside, and made like gopher-lua's where scripts can tell. */
#include <lualib.h>
#include <math.h>

#include "base/text.h"
#include "lua/bridge.h"
#include "template/go/format.h"
#include "template/go/strconv.h"

static int refuse_call(lua_State *lua)
{
	sv_sandbox_stop(lua, SV_UNSUPPORTED, "%s is not available outside the controller",
			lua_tostring(lua, lua_upvalueindex(1)));
}

/* Pushes the table that holds `name`, a global or "library.function", and leaves its key in it. */
static void push_owner(lua_State *lua, const char **name)
{
	const char *dot = strchr(*name, '.');
	lua_pushvalue(lua, LUA_GLOBALSINDEX);
	if (dot) {
		lua_pushlstring(lua, *name, (size_t)(dot - *name));
		lua_rawget(lua, -2);
		lua_remove(lua, -2);
		*name = dot + 1;
	}
}

static void refuse(lua_State *lua, const char *name)
{
	const char *key = name;
	push_owner(lua, &key);
	lua_pushstring(lua, name);
	lua_pushcclosure(lua, refuse_call, 1);
	lua_setfield(lua, -2, key);
	lua_pop(lua, 1);
}

/* The replacement finds the original in its upvalue. */
static void replace(lua_State *lua, const char *name, lua_CFunction replacement)
{
	push_owner(lua, &name);
	lua_getfield(lua, -1, name);
	lua_pushcclosure(lua, replacement, 1);
	lua_setfield(lua, -2, name);
	lua_pop(lua, 1);
}

static int call_original(lua_State *lua)
{
	lua_pushvalue(lua, lua_upvalueindex(1));
	lua_insert(lua, 1);
	lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
	return lua_gettop(lua);
}

static int do_nothing(lua_State *lua)
{
	(void)lua;
	return 0;
}

/* Lua's own xpcall runs the handler before unwinding, where no limit would reach it. */
static int call_with_handler(lua_State *lua)
{
	luaL_checktype(lua, 2, LUA_TFUNCTION);
	lua_settop(lua, 2);
	lua_pushvalue(lua, 1);
	bool succeeded = lua_pcall(lua, 0, LUA_MULTRET, 0) == 0;
	if (!succeeded)
		lua_call(lua, 1, 1);
	else
		lua_remove(lua, 2);
	lua_pushboolean(lua, succeeded);
	lua_replace(lua, 1);
	return lua_gettop(lua);
}

static struct sv_value whole_or_real(double number)
{
	int64_t whole = sv_go_truncate(number);
	return (double)whole == number ? sv_int64(whole) : sv_float(number);
}

static struct sv_value text_of(struct sv_go *go, lua_State *lua, int index)
{
	if (lua_type(lua, index) == LUA_TNUMBER)
		return sv_go_to_string(go, whole_or_real(lua_tonumber(lua, index)));
	if (lua_isnil(lua, index))
		return sv_literal("nil");
	if (!lua_isstring(lua, index) && !lua_isboolean(lua, index))
		return sv_literal(luaL_typename(lua, index));
	return sv_go_to_string(go, sv_lua_value(go, lua, index));
}

static struct sv_value first_as_text(struct sv_go *go, lua_State *lua)
{
	return text_of(go, lua, 1);
}

static int to_string(lua_State *lua)
{
	if (lua_type(lua, 1) != LUA_TNUMBER)
		return call_original(lua);
	return sv_lua_call_body(lua, first_as_text);
}

static struct sv_value operand_for(struct sv_go *go, lua_State *lua, int index, char verb)
{
	bool is_number = lua_type(lua, index) == LUA_TNUMBER;
	if (is_number && sv_byte_among(verb, "bcdioxXU"))
		return sv_int64(sv_go_truncate(lua_tonumber(lua, index)));
	if (is_number && sv_byte_among(verb, "eEfFgG"))
		return sv_float(lua_tonumber(lua, index));
	if (verb == 't')
		return sv_lua_value(go, lua, index);
	return text_of(go, lua, index);
}

/* gopher-lua hands its format to Go's fmt, which takes any value for %s and knows %v. */
static struct sv_value formatted(struct sv_go *go, lua_State *lua)
{
	struct sv_slice rest = sv_lua_check_text(lua, 1);
	struct sv_go_writer *out = sv_go_writer_new(go);
	struct sv_slice plain;
	for (int index = 2; sv_slice_cut(&rest, "%", &plain);) {
		sv_write(out, plain);
		size_t flags = sv_slice_span(rest, "#+-. " SV_DIGITS);
		char verb = sv_slice_at(rest, flags);
		struct sv_slice taken = sv_slice_take(&rest, flags + (flags < rest.length));
		struct sv_slice directive =
			sv_go_copy(go, (struct sv_slice){taken.data - 1, taken.length + 1});
		if (sv_byte_among(verb, "di"))
			((char *)directive.data)[flags + 1] =
				lua_type(lua, index) == LUA_TSTRING && lua_isnumber(lua, index)
					? 's'
					: 'd';
		bool has_operand = verb != '%' && index <= lua_gettop(lua);
		struct sv_value operand =
			has_operand ? operand_for(go, lua, index++, verb) : SV_NIL;
		sv_go_printf(out, directive, &operand, has_operand);
	}
	sv_write(out, plain);
	return sv_written(out);
}

static int format(lua_State *lua)
{
	return sv_lua_call_body(lua, formatted) ? 1 : lua_error(lua);
}

/* The next three have loops in C that no instruction count would stop. */
static int repeat(lua_State *lua)
{
	sv_sandbox_charge(lua, (size_t)fmin(fmax(luaL_checknumber(lua, 2), 0), 0x1p40));
	return call_original(lua);
}

static int insert(lua_State *lua)
{
	if (lua_gettop(lua) > 2) {
		double moved = (double)lua_objlen(lua, 1) - luaL_checkint(lua, 2);
		sv_sandbox_charge(lua, (size_t)fmax(moved, 0));
	}
	return call_original(lua);
}

static int is_less(lua_State *lua)
{
	sv_sandbox_charge(lua, 1);
	lua_pushboolean(lua, lua_lessthan(lua, 1, 2));
	return 1;
}

static int sort(lua_State *lua)
{
	lua_settop(lua, 2);
	if (!lua_isfunction(lua, 2)) {
		lua_pushcfunction(lua, is_less);
		lua_replace(lua, 2);
	}
	return call_original(lua);
}

static int require(lua_State *lua)
{
	static const luaL_Reg MODULES[] = {
		{"json", sv_lua_open_json},
		{"strings", sv_lua_open_strings},
		{"runes", sv_lua_open_runes},
		{"sprig", sv_lua_open_sprig},
	};
	const char *name = luaL_checkstring(lua, 1);
	for (size_t i = 0; i < SV_COUNT(MODULES); i++)
		if (sv_equal(name, MODULES[i].name))
			return MODULES[i].func(lua);
	if (!sv_one_of(name, "string", "table", "math", "coroutine", "os", "io", "debug"))
		return luaL_error(lua, "module %s not found", name);
	lua_getglobal(lua, name);
	return 1;
}

static void refuse_library(lua_State *lua, const char *name)
{
	const char *prefix = lua_pushfstring(lua, "%s.", name);
	lua_newtable(lua);
	sv_lua_refuse_others(lua, prefix);
	lua_setglobal(lua, name);
	lua_pop(lua, 1);
}

void sv_lua_open_standard(lua_State *lua)
{
	static const lua_CFunction LIBRARIES[] = {luaopen_base, luaopen_table, luaopen_string,
						  luaopen_math};
	static const char *const REFUSED_LIBRARIES[] = {"os", "io", "debug", "package", "channel"};
	static const char *const REFUSED[] = {
		"dofile",   "loadfile",    "load",        "loadstring",      "module",
		"newproxy", "string.dump", "math.random", "math.randomseed",
	};
	static const luaL_Reg REPLACED[] = {
		{"print", do_nothing},   {"collectgarbage", do_nothing},
		{"require", require},    {"xpcall", call_with_handler},
		{"tostring", to_string}, {"string.format", format},
		{"string.rep", repeat},  {"table.insert", insert},
		{"table.sort", sort},
	};
	static const struct sv_lua_binding CASES[] = {{"upper", "1"}, {"lower", "1"}, {0}};

	for (size_t i = 0; i < SV_COUNT(LIBRARIES); i++) {
		lua_pushcfunction(lua, LIBRARIES[i]);
		lua_call(lua, 0, 0);
	}
	for (size_t i = 0; i < SV_COUNT(REFUSED_LIBRARIES); i++)
		refuse_library(lua, REFUSED_LIBRARIES[i]);
	for (size_t i = 0; i < SV_COUNT(REFUSED); i++)
		refuse(lua, REFUSED[i]);
	for (size_t i = 0; i < SV_COUNT(REPLACED); i++)
		replace(lua, REPLACED[i].name, REPLACED[i].func);
	lua_getglobal(lua, "string");
	sv_lua_bind(lua, CASES);
	lua_pop(lua, 1);
}
