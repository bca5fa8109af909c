#include "lua/bridge.h"

#include "base/text.h"
#include "template/functions/functions.h"
#include "template/go/convert.h"
#include "template/go/strconv.h"

#define MAX_ARGUMENTS 4
/* What a level of nesting needs of Lua's stack. */
#define STACK_SLOTS 4

static void push_tree(lua_State *lua, const json_t *json, bool as_object, int depth);

static void push_array(lua_State *lua, const json_t *array, bool as_object, int depth)
{
	int count = 0;
	lua_newtable(lua);
	sv_json_each(item, array) {
		if (json_is_null(item) ||
		    (as_object && (json_is_integer(item) || json_is_array(item))))
			continue;
		push_tree(lua, item, as_object, depth);
		lua_rawseti(lua, -2, ++count);
	}
}

static void push_tree(lua_State *lua, const json_t *json, bool as_object, int depth)
{
	if (depth > SV_LUA_MAX_DEPTH || !lua_checkstack(lua, STACK_SLOTS))
		sv_sandbox_stop(lua, SV_LIMIT, "a value nests more than %d levels deep",
				SV_LUA_MAX_DEPTH);
	if (json_is_object(json)) {
		lua_newtable(lua);
		sv_json_each_member(key, item, json) {
			push_tree(lua, item, as_object, depth + 1);
			lua_setfield(lua, -2, key);
		}
	} else if (json_is_array(json)) {
		push_array(lua, json, as_object, depth + 1);
	} else if (json_is_string(json)) {
		lua_pushlstring(lua, json_string_value(json), json_string_length(json));
	} else if (json_is_number(json)) {
		lua_pushnumber(lua, json_number_value(json));
	} else if (json_is_boolean(json)) {
		lua_pushboolean(lua, json_is_true(json));
	} else {
		lua_pushnil(lua);
	}
}

void sv_lua_push_json(lua_State *lua, const json_t *json)
{
	push_tree(lua, json, false, 0);
}

void sv_lua_push_object(lua_State *lua, const json_t *object)
{
	push_tree(lua, object, true, 0);
}

int sv_lua_push_failure(lua_State *lua, const char *message)
{
	lua_pushnil(lua);
	lua_pushstring(lua, message);
	return 2;
}

struct converter {
	struct sv_go *go;
	lua_State *lua;
	struct sv_value seen; /* tables, by address */
};

static struct sv_value convert(struct converter *converter, int index);

/* Only for strings: lua_tolstring() changes a number in place. */
static struct sv_slice text_at(lua_State *lua, int index)
{
	struct sv_slice text;
	text.data = lua_tolstring(lua, index, &text.length);
	return text;
}

/* Sveltos refuses a table that it meets twice, even outside a cycle. */
static void note_table(struct converter *converter, int index)
{
	uintptr_t address = (uintptr_t)lua_topointer(converter->lua, index);
	struct sv_slice key = {(const char *)&address, sizeof(address)};
	if (sv_go_map_find(converter->go, converter->seen, key))
		sv_go_fail(converter->go, "cannot encode recursively nested tables to JSON");
	sv_go_map_set(converter->go, converter->seen, sv_go_copy(converter->go, key), SV_NIL);
}

static struct sv_value convert_table(struct converter *converter, int index)
{
	struct sv_go *go = converter->go;
	lua_State *lua = converter->lua;
	note_table(converter, index);
	if (!lua_checkstack(lua, STACK_SLOTS))
		sv_go_raise(go, SV_LIMIT, "a table nests too deep");
	struct sv_value map = sv_go_map_new(go, SV_GO_NIL);
	size_t numbered = 0;
	size_t count = 0;
	for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1), count++) {
		numbered += lua_type(lua, -2) == LUA_TNUMBER;
		if (lua_type(lua, -2) == LUA_TSTRING)
			sv_go_map_set(go, map, text_at(lua, -2),
				      convert(converter, lua_gettop(lua)));
	}
	if (count && count == sv_go_map_count(go, map))
		return map;
	if (numbered < count)
		sv_go_fail(go, "cannot encode mixed or invalid key types");
	struct sv_value list = sv_go_list_new(SV_GO_NIL);
	while (list.count < count) {
		lua_rawgeti(lua, index, (int)list.count + 1);
		if (lua_isnil(lua, -1))
			sv_go_fail(go, "cannot encode sparse array");
		sv_go_list_add(go, &list, convert(converter, lua_gettop(lua)));
		lua_pop(lua, 1);
	}
	return list;
}

static struct sv_value convert(struct converter *converter, int index)
{
	lua_State *lua = converter->lua;
	struct sv_value value = SV_NIL;
	sv_go_enter(converter->go);
	if (lua_isboolean(lua, index))
		value = sv_bool(lua_toboolean(lua, index));
	else if (lua_type(lua, index) == LUA_TNUMBER)
		value = sv_float(lua_tonumber(lua, index));
	else if (lua_type(lua, index) == LUA_TSTRING)
		value = sv_string(text_at(lua, index));
	else if (lua_istable(lua, index))
		value = convert_table(converter, index);
	else if (!lua_isnoneornil(lua, index))
		sv_go_fail(converter->go, "cannot encode %s to JSON", luaL_typename(lua, index));
	sv_go_leave(converter->go);
	return value;
}

struct sv_value sv_lua_value(struct sv_go *go, lua_State *lua, int index)
{
	return convert(&(struct converter){go, lua, sv_go_map_new(go, SV_GO_NIL)}, index);
}

struct invocation {
	lua_State *lua;
	struct sv_value (*body)(struct sv_go *go, lua_State *lua);
	const struct sv_function *function;
	const char *arguments;
	json_t *result;
};

static struct sv_value argument_for(struct sv_go *go, lua_State *lua, int index, char parameter)
{
	if (parameter == 's')
		return sv_string(sv_lua_check_text(lua, index));
	if (parameter == 'i')
		return sv_int(sv_go_truncate(luaL_checknumber(lua, index)));
	luaL_checkany(lua, index);
	return sv_lua_value(go, lua, index);
}

static struct sv_value call_function(struct sv_go *go, const struct invocation *invocation)
{
	struct sv_value arguments[MAX_ARGUMENTS];
	struct sv_go_call call = {.go = go, .function = invocation->function, .args = arguments};
	for (const char *digit = invocation->arguments; *digit; digit++, call.count++)
		arguments[call.count] =
			argument_for(go, invocation->lua, *digit - '0',
				     sv_function_parameter(call.function, call.count));
	return sv_function_call(&call);
}

static void invoke(struct sv_go *go, void *context)
{
	struct invocation *invocation = context;
	struct sv_value value = invocation->body ? invocation->body(go, invocation->lua)
						 : call_function(go, invocation);
	value.is_nil = false;
	invocation->result = json_incref(sv_value_marshal(go, value));
}

static bool run_invocation(struct invocation invocation)
{
	lua_State *lua = invocation.lua;
	struct sv_go *go = sv_sandbox_go(lua);
	bool succeeded = sv_go_try(go, invoke, &invocation, &go->cause);
	sv_go_defer_json(go, invocation.result);
	if (!succeeded && go->failure.code != SV_RENDER_FAILED)
		sv_sandbox_stop(lua, go->cause.code, "%s", go->cause.text);
	sv_sandbox_charge(lua, go->work / SV_GO_STEP);
	if (succeeded)
		sv_lua_push_json(lua, invocation.result);
	else
		lua_pushstring(lua, go->failure.text);
	return succeeded;
}

bool sv_lua_call_function(lua_State *lua, const char *name, const char *arguments)
{
	return run_invocation((struct invocation){.lua = lua,
						  .function = sv_function_peek(sv_slice_of(name)),
						  .arguments = arguments});
}

bool sv_lua_call_body(lua_State *lua, struct sv_value (*body)(struct sv_go *go, lua_State *lua))
{
	return run_invocation((struct invocation){.lua = lua, .body = body});
}

static int call_binding(lua_State *lua)
{
	const struct sv_lua_binding *binding = lua_touserdata(lua, lua_upvalueindex(1));
	if (sv_lua_call_function(lua, sv_or(binding->function, binding->name), binding->arguments))
		return 1;
	if (!binding->returns_error)
		return luaL_error(lua, "%s: %s", binding->name, lua_tostring(lua, -1));
	/* Only json.encode's complaints are worded as Sveltos' are. */
	if (!sv_equal(binding->name, "encode"))
		sv_lua_doubt_message(lua);
	return sv_lua_push_failure(lua, lua_tostring(lua, -1));
}

void sv_lua_bind(lua_State *lua, const struct sv_lua_binding *bindings)
{
	for (; bindings->name; bindings++) {
		lua_pushlightuserdata(lua, (void *)bindings);
		lua_pushcclosure(lua, call_binding, 1);
		lua_setfield(lua, -2, bindings->name);
	}
}
