#include "lua/tables.h"

#include <math.h>

/* gopher-lua's slice ends here. */
#define MOST_INDEXES 67108864

/* Tables in the registry, with weak keys. An order maps positions to keys, and keys to positions.
 */
#define ORDERS "orders"
#define SLICES "slices"

/* Kept once a table has had a hole. Until then, Lua's own length is right. */
struct slice {
	int room;
	int top; /* there is no value above it */
};

static void push_register(lua_State *lua, const char *name)
{
	if (!luaL_newmetatable(lua, name))
		return;
	lua_pushliteral(lua, "k");
	lua_setfield(lua, -2, "__mode");
	lua_pushvalue(lua, -1);
	lua_setmetatable(lua, -2);
}

static void push_registered(lua_State *lua, const char *name, int table)
{
	push_register(lua, name);
	lua_pushvalue(lua, table);
	lua_rawget(lua, -2);
	lua_remove(lua, -2);
}

/* Leaves the value on top. */
static void register_top(lua_State *lua, const char *name, int table)
{
	push_register(lua, name);
	lua_pushvalue(lua, table);
	lua_pushvalue(lua, -3);
	lua_rawset(lua, -3);
	lua_pop(lua, 1);
}

static struct slice *slice_peek(lua_State *lua, int table)
{
	push_registered(lua, SLICES, table);
	struct slice *slice = lua_touserdata(lua, -1);
	lua_pop(lua, 1);
	return slice;
}

/* 0 for a key that is not one of the slice's. */
static int index_at(lua_State *lua, int key)
{
	double number = lua_type(lua, key) == LUA_TNUMBER ? lua_tonumber(lua, key) : 0;
	return number >= 1 && number < MOST_INDEXES && number == floor(number) ? (int)number : 0;
}

static bool has_index(lua_State *lua, int table, int index)
{
	sv_sandbox_charge(lua, 1);
	lua_rawgeti(lua, table, index);
	bool present = !lua_isnil(lua, -1);
	lua_pop(lua, 1);
	return present;
}

int sv_lua_table_length(lua_State *lua, int table)
{
	struct slice *slice = slice_peek(lua, table);
	while (slice && slice->top && !has_index(lua, table, slice->top))
		slice->top--;
	return slice ? slice->top : (int)lua_objlen(lua, table);
}

int sv_lua_table_room(lua_State *lua, int table)
{
	const struct slice *slice = slice_peek(lua, table);
	return slice ? slice->room : (int)lua_objlen(lua, table);
}

void sv_lua_table_resized(lua_State *lua, int table, int room, bool has_holes)
{
	struct slice *slice = slice_peek(lua, table);
	if (!slice && has_holes) {
		slice = lua_newuserdata(lua, sizeof(*slice));
		register_top(lua, SLICES, table);
		lua_pop(lua, 1);
	}
	if (slice)
		*slice = (struct slice){room, room};
}

/* Pops a key, and gives it the next position unless it has had one. */
static void add_key(lua_State *lua, int order)
{
	lua_pushvalue(lua, -1);
	lua_rawget(lua, order);
	if (lua_isnil(lua, -1)) {
		int position = (int)lua_objlen(lua, order) + 1;
		lua_pushvalue(lua, -2);
		lua_rawseti(lua, order, position);
		lua_pushvalue(lua, -2);
		lua_pushinteger(lua, position);
		lua_rawset(lua, order);
	}
	lua_pop(lua, 2);
}

static int compare_names(const void *left, const void *right)
{
	return sv_slice_compare(*(const struct sv_slice *)left, *(const struct sv_slice *)right);
}

/* Counts the keys that are strings, and lists them if there are `names`. */
static size_t list_names(lua_State *lua, int table, struct sv_slice *names)
{
	size_t count = 0;
	for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
		sv_sandbox_charge(lua, 1);
		if (lua_type(lua, -2) != LUA_TSTRING)
			continue;
		if (names)
			names[count].data = lua_tolstring(lua, -2, &names[count].length);
		count++;
	}
	return count;
}

/* The keys that the script did not set came from a Go map. The order is its own key for that. */
static void add_random_keys(lua_State *lua, int table, int order)
{
	size_t count = list_names(lua, table, NULL);
	if (!count)
		return;
	struct sv_slice *names = lua_newuserdata(lua, count * sizeof(*names));
	const size_t *drawn = sv_sandbox_push_order(lua, count);
	qsort(names, list_names(lua, table, names), sizeof(*names), compare_names);
	for (size_t i = 0; i < count; i++) {
		sv_lua_push_text(lua, names[drawn[i]]);
		add_key(lua, order);
	}
	lua_pop(lua, 2);
	lua_pushvalue(lua, order);
	lua_pushboolean(lua, count > 1);
	lua_rawset(lua, order);
}

/* Gives its place on the stack. */
static int push_order(lua_State *lua, int table)
{
	push_registered(lua, ORDERS, table);
	if (lua_isnil(lua, -1)) {
		lua_pop(lua, 1);
		lua_newtable(lua);
		register_top(lua, ORDERS, table);
		add_random_keys(lua, table, lua_gettop(lua));
	}
	return lua_gettop(lua);
}

static void note_index(lua_State *lua, int table, int index, bool removes)
{
	int room = sv_lua_table_room(lua, table);
	struct slice *slice = slice_peek(lua, table);
	if (!slice || index > room)
		sv_lua_table_resized(lua, table, index > room ? index : room,
				     removes || index > room + 1);
	else if (!removes && index > slice->top)
		slice->top = index;
}

void sv_lua_table_set(lua_State *lua, int table)
{
	int value = lua_gettop(lua);
	sv_sandbox_charge(lua, 1);
	int index = index_at(lua, value - 1);
	if (index) {
		note_index(lua, table, index, lua_isnil(lua, value));
	} else if (!lua_isnil(lua, value) && !lua_isnil(lua, value - 1)) {
		int order = push_order(lua, table);
		lua_pushvalue(lua, value - 1);
		add_key(lua, order);
		lua_pop(lua, 1);
	}
	lua_rawset(lua, table);
}

/* Replaces the key on top by the next one that is not an index, and pushes its value. */
static bool next_in_order(lua_State *lua, int table)
{
	int order = push_order(lua, table);
	lua_pushvalue(lua, order);
	lua_rawget(lua, order);
	if (lua_toboolean(lua, -1))
		sv_sandbox_doubt(lua,
				 "pairs and next go through an object's keys in another order on "
				 "every run, and the result shows it; sort the keys first");
	lua_pushvalue(lua, order - 1);
	lua_rawget(lua, order);
	for (int position = (int)lua_tointeger(lua, -1) + 1;; position++) {
		sv_sandbox_charge(lua, 1);
		lua_settop(lua, order);
		lua_rawgeti(lua, order, position);
		if (lua_isnil(lua, -1)) {
			lua_settop(lua, order - 2);
			return false;
		}
		lua_pushvalue(lua, -1);
		lua_rawget(lua, table);
		if (!lua_isnil(lua, -1))
			break;
	}
	lua_remove(lua, order);
	lua_remove(lua, order - 1);
	return true;
}

bool sv_lua_table_next(lua_State *lua, int table)
{
	int index = index_at(lua, -1);
	if (!index && !lua_isnil(lua, -1))
		return next_in_order(lua, table);
	lua_pop(lua, 1);
	for (int length = sv_lua_table_length(lua, table); index++ < length;) {
		if (has_index(lua, table, index)) {
			lua_pushinteger(lua, index);
			lua_rawgeti(lua, table, index);
			return true;
		}
	}
	lua_pushnil(lua);
	return next_in_order(lua, table);
}
