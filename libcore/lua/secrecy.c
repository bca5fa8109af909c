/*
 * Lua's strings carry no marks, so secrets are followed by content: when a library function is
 * given one, its results are registered for scrubbing and followed in turn.
 */
#include "doc/object.h"
#include "lua/sandbox.h"

/* In Lua's registry: the set of secret strings, absent while there is none. */
#define KNOWN "secrets"
/* Shorter ones turn up inside any text. */
#define MIN_CONTAINED_BYTES 4
#define REGISTER_STEPS 1000

static void remember(lua_State *lua, struct sv_slice text)
{
	luaL_findtable(lua, LUA_REGISTRYINDEX, KNOWN, 1);
	sv_lua_push_text(lua, text);
	lua_pushboolean(lua, true);
	lua_rawset(lua, -3);
	lua_pop(lua, 1);
}

static enum sv_secrecy secrecy_of(lua_State *lua, int index)
{
	enum sv_secrecy secrecy = SV_PUBLIC;
	if (lua_type(lua, index) != LUA_TSTRING)
		return secrecy;
	lua_getfield(lua, LUA_REGISTRYINDEX, KNOWN);
	for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
		struct sv_slice secret = sv_lua_check_text(lua, -2);
		if (lua_rawequal(lua, index, -2))
			secrecy = SV_SECRET;
		else if (!secrecy && secret.length >= MIN_CONTAINED_BYTES &&
			 sv_slice_find(sv_lua_check_text(lua, index), secret) != SV_NOWHERE)
			secrecy = SV_PARTLY_SECRET;
	}
	lua_pop(lua, 1);
	return secrecy;
}

static int call_tracked(lua_State *lua);

/* Of a partly secret text only one-line results count, or whole manifests would be scrubbed. */
static void follow(lua_State *lua, int index, enum sv_secrecy secrecy)
{
	luaL_checkstack(lua, LUA_MINSTACK, "a result nests too deep");
	if (lua_type(lua, index) == LUA_TSTRING) {
		struct sv_slice text = sv_lua_check_text(lua, index);
		if (secrecy == SV_PARTLY_SECRET && sv_slice_find_any(text, "\n") != SV_NOWHERE)
			return;
		sv_sandbox_charge(lua, REGISTER_STEPS + text.length);
		sv_secrets_add(sv_sandbox_of(lua)->secrets, text.data, text.length);
		remember(lua, text);
	} else if (secrecy == SV_SECRET && lua_istable(lua, index)) {
		for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
			follow(lua, lua_gettop(lua), secrecy);
	} else if (secrecy == SV_SECRET && lua_isfunction(lua, index)) {
		lua_pushvalue(lua, index);
		lua_pushinteger(lua, secrecy);
		lua_pushcclosure(lua, call_tracked, 2);
		lua_replace(lua, index);
	}
}

/* The upvalues are the function and, for an iterator over a secret, its secrecy. */
static int call_tracked(lua_State *lua)
{
	enum sv_secrecy secrecy = (enum sv_secrecy)lua_tointeger(lua, lua_upvalueindex(2));
	enum sv_secrecy subject = SV_PUBLIC;
	size_t longest = 0;
	for (int i = 1; i <= lua_gettop(lua); i++) {
		enum sv_secrecy given = secrecy_of(lua, i);
		if (lua_type(lua, i) == LUA_TSTRING && lua_objlen(lua, i) >= longest) {
			longest = lua_objlen(lua, i);
			subject = given;
		}
		if (given && !secrecy)
			secrecy = SV_PARTLY_SECRET;
	}
	lua_pushvalue(lua, lua_upvalueindex(1));
	lua_insert(lua, 1);
	lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
	for (int i = 1; secrecy && i <= lua_gettop(lua); i++)
		follow(lua, i, subject == SV_SECRET ? subject : secrecy);
	return lua_gettop(lua);
}

static bool has_secrets(lua_State *lua)
{
	lua_getfield(lua, LUA_REGISTRYINDEX, KNOWN);
	bool any = lua_istable(lua, -1);
	lua_pop(lua, 1);
	return any;
}

static void track_field(lua_State *lua, int table, const char *name)
{
	lua_getfield(lua, table, name);
	lua_pushcclosure(lua, call_tracked, 1);
	lua_setfield(lua, table, name);
}

void sv_lua_track_functions(lua_State *lua)
{
	int table = lua_gettop(lua);
	if (!has_secrets(lua))
		return;
	for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
		track_field(lua, table, lua_tostring(lua, -2));
}

void sv_lua_track_secret(lua_State *lua, const json_t *object)
{
	if (!sv_sandbox_of(lua)->secrets || !sv_object_is_secret(object))
		return;
	bool tracking = has_secrets(lua);
	sv_json_each_member(key, value, sv_at(object, "data"))
		remember(lua, sv_slice_of(sv_json_text_peek(value)));
	sv_json_each_member(key, value, sv_at(object, "stringData"))
		remember(lua, sv_slice_of(sv_json_text_peek(value)));
	if (tracking || !has_secrets(lua))
		return;
	track_field(lua, LUA_GLOBALSINDEX, "base64Encode");
	track_field(lua, LUA_GLOBALSINDEX, "base64Decode");
	lua_getglobal(lua, "string");
	sv_lua_track_functions(lua);
	lua_pop(lua, 1);
}
