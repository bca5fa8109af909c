/* What a script calls once sv_lua_translate() has rewritten it. */
#include <math.h>

#include "lua/tables.h"
#include "template/go/strconv.h"

#define TARGET "target"
#define MOST_METATABLES 100

/* The second argument of a helper is the name of the first, or "". */
static void refuse_nil(lua_State *lua, const char *action)
{
	if (lua_isnil(lua, 1) && lua_objlen(lua, 2))
		luaL_error(lua, "attempt to %s '%s' (a nil value)", action, lua_tostring(lua, 2));
	lua_settop(lua, 1);
}

static int as_text(lua_State *lua)
{
	refuse_nil(lua, "concatenate");
	if (lua_type(lua, 1) == LUA_TNUMBER)
		sv_lua_check_text(lua, 1);
	return 1;
}

/* As in Go's source, so "010" is 8. Lua itself takes what is left. */
static int as_number(lua_State *lua)
{
	refuse_nil(lua, "perform arithmetic on");
	int64_t number = 0;
	if (lua_type(lua, 1) == LUA_TSTRING &&
	    !sv_go_parse_integer(sv_lua_check_numeral(lua, 1), 0, &number))
		lua_pushnumber(lua, (double)number);
	return 1;
}

static int modulo(lua_State *lua)
{
	if (luaL_getmetafield(lua, 1, "__mod") || luaL_getmetafield(lua, 2, "__mod")) {
		lua_insert(lua, 1);
		lua_call(lua, 2, 1);
		return 1;
	}
	for (int index = 1; index <= 2; index++)
		if (!lua_isnumber(lua, index))
			luaL_error(lua, "attempt to perform arithmetic on a %s value",
				   luaL_typename(lua, index));
	double divisor = lua_tonumber(lua, 2);
	double rest = fmod(lua_tonumber(lua, 1), divisor);
	lua_pushnumber(lua, rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest);
	return 1;
}

/* Unlike Lua 5.1, gopher-lua asks a table's __len. */
static int length(lua_State *lua)
{
	refuse_nil(lua, "get length of");
	if (lua_type(lua, 1) == LUA_TSTRING)
		lua_pushinteger(lua, (lua_Integer)lua_objlen(lua, 1));
	else if (!lua_istable(lua, 1))
		luaL_error(lua, "attempt to get length of a %s value", luaL_typename(lua, 1));
	else if (!luaL_callmeta(lua, 1, "__len"))
		lua_pushinteger(lua, sv_lua_table_length(lua, 1));
	return 1;
}

/* The arguments are a target, the key and the value. */
static int assign(lua_State *lua)
{
	lua_getfenv(lua, 1);
	for (int followed = 0; lua_istable(lua, -1) && followed < MOST_METATABLES; followed++) {
		lua_replace(lua, 1);
		lua_pushvalue(lua, 2);
		lua_rawget(lua, 1);
		bool present = !lua_isnil(lua, -1);
		lua_pop(lua, 1);
		if (present || !luaL_getmetafield(lua, 1, "__newindex")) {
			sv_lua_table_set(lua, 1);
			return 0;
		}
	}
	lua_insert(lua, 1);
	lua_call(lua, 3, 0);
	return 0;
}

/* Gives a stand-in for a table, whose fields can only be assigned to. */
static int as_target(lua_State *lua)
{
	refuse_nil(lua, "index");
	if (!lua_istable(lua, 1))
		return 1;
	lua_newuserdata(lua, 0);
	luaL_getmetatable(lua, TARGET);
	lua_setmetatable(lua, -2);
	lua_pushvalue(lua, 1);
	lua_setfenv(lua, -2);
	return 1;
}

/*
 * The arguments are a constructor's fields, with the keyed ones at negative indexes; the count of
 * those; and how many of the others take a place even if they are nil.
 */
static int make_table(lua_State *lua)
{
	int keyed = (int)lua_tointeger(lua, 2);
	int listed = (int)lua_tointeger(lua, 3);
	lua_settop(lua, 1);
	lua_newtable(lua);
	for (int field = 1; field <= keyed; field++) {
		lua_rawgeti(lua, 1, 1 - 2 * field);
		lua_rawgeti(lua, 1, -2 * field);
		sv_lua_table_set(lua, 2);
	}
	for (int index = 1; index <= listed; index++) {
		lua_pushinteger(lua, index);
		lua_rawgeti(lua, 1, index);
		sv_lua_table_set(lua, 2);
	}
	for (lua_pushnil(lua); lua_next(lua, 1); lua_settop(lua, 3)) {
		sv_sandbox_charge(lua, 1);
		lua_pushvalue(lua, 3);
		lua_insert(lua, 4);
		if (lua_tonumber(lua, 3) > listed)
			sv_lua_table_set(lua, 2);
	}
	return 1;
}

void sv_lua_push_operators(lua_State *lua)
{
	static const luaL_Reg FUNCTIONS[] = {
		{"text", as_text},
		{"number", as_number},
		{"modulo", modulo},
		{"length", length},
		{"into", as_target},
		{"table", make_table},
		{0},
	};
	luaL_newmetatable(lua, TARGET);
	lua_pushcfunction(lua, assign);
	lua_setfield(lua, -2, "__newindex");
	lua_pop(lua, 1);
	lua_newtable(lua);
	luaL_register(lua, NULL, FUNCTIONS);
}
