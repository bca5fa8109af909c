/* Values crossing between Lua, JSON and the template functions. */
#pragma once

#include "lua/sandbox.h"

/* Nulls are dropped. */
void sv_lua_push_json(lua_State *lua, const json_t *json);
/* As Sveltos hands over an object: its lists also lose their integers and nested lists. */
void sv_lua_push_object(lua_State *lua, const json_t *object);
/* Pushes nil and `message`, and gives their count. */
int sv_lua_push_failure(lua_State *lua, const char *message);

/*
 * Calls a template function and pushes its result. On failure pushes the message and is false.
 * `arguments` has a digit for each parameter: the position of the Lua argument that it takes,
 * converted to the parameter's type. Tables convert as for json.encode.
 */
bool sv_lua_call_function(lua_State *lua, const char *name, const char *arguments);
/* The same for any `body`, which runs under sv_go_try() and may use sv_lua_value(). */
bool sv_lua_call_body(lua_State *lua, struct sv_value (*body)(struct sv_go *go, lua_State *lua));
struct sv_value sv_lua_value(struct sv_go *go, lua_State *lua, int index);

/* A Lua function that is a template function under another name or order of arguments. */
struct sv_lua_binding {
	const char *name;
	const char *arguments;
	const char *function; /* NULL for the same name */
	bool returns_error;   /* nil and a message, rather than raising it */
};

/* Adds the bindings, which end with {0}, to the table on top. */
void sv_lua_bind(lua_State *lua, const struct sv_lua_binding *bindings);
