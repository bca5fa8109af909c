/* The standard functions that work on tables, over lua/tables.h. */
#include "lua/tables.h"

/* Go sorts this many by insertion, which keeps equal items in their order. */
#define STABLY_SORTED 12

static int checked_length(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	return sv_lua_table_length(lua, 1);
}

static int next(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	lua_settop(lua, 2);
	if (sv_lua_table_next(lua, 1))
		return 2;
	lua_pushnil(lua);
	return 1;
}

static int pairs(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	lua_pushcfunction(lua, next);
	lua_pushvalue(lua, 1);
	lua_pushnil(lua);
	return 3;
}

static int set_raw(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	luaL_checkany(lua, 3);
	lua_settop(lua, 3);
	sv_lua_table_set(lua, 1);
	return 0;
}

static int unpack(lua_State *lua)
{
	int64_t last = luaL_optint(lua, 3, checked_length(lua));
	int count = 0;
	for (int64_t index = luaL_optint(lua, 2, 1); index <= last; index++, count++) {
		sv_sandbox_charge(lua, 1);
		luaL_checkstack(lua, 1, "too many results to unpack");
		lua_rawgeti(lua, 1, (int)index);
	}
	return count;
}

static int length(lua_State *lua)
{
	lua_pushinteger(lua, checked_length(lua));
	return 1;
}

static void copy_item(lua_State *lua, int from, int index, int to, int position)
{
	sv_sandbox_charge(lua, 1);
	lua_rawgeti(lua, from, index);
	lua_rawseti(lua, to, position);
}

static int insert(lua_State *lua)
{
	int position = checked_length(lua) + 1;
	bool appends = lua_gettop(lua) == 2;
	if (appends && lua_isnil(lua, 2))
		return 0;
	if (!appends) {
		position = luaL_checkint(lua, 2);
		luaL_checkany(lua, 3);
		lua_settop(lua, 3);
	}
	int room = sv_lua_table_room(lua, 1);
	if (!appends && position > 0 && position <= room) {
		for (int index = room; index >= position; index--)
			copy_item(lua, 1, index, 1, index + 1);
		sv_lua_table_resized(lua, 1, room + 1, false);
	}
	lua_pushinteger(lua, position);
	lua_insert(lua, -2);
	sv_lua_table_set(lua, 1);
	return 0;
}

static int remove_item(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	int room = sv_lua_table_room(lua, 1);
	int position = luaL_optint(lua, 2, room);
	if (position < 1)
		position = room;
	lua_pushnil(lua);
	if (!room || position > room)
		return 1;
	lua_rawgeti(lua, 1, position);
	for (; position <= room; position++)
		copy_item(lua, 1, position + 1, 1, position);
	sv_lua_table_resized(lua, 1, room - 1, false);
	return 1;
}

/* Bounds past the ends are moved in. */
static int concatenate(lua_State *lua)
{
	int count = checked_length(lua);
	if (!lua_isnoneornil(lua, 2))
		luaL_checktype(lua, 2, LUA_TSTRING);
	struct sv_slice separator =
		lua_isnoneornil(lua, 2) ? sv_slice_of("") : sv_lua_check_text(lua, 2);
	int first = luaL_optint(lua, 3, 1);
	int last = luaL_optint(lua, 4, count);
	if (lua_gettop(lua) == 3 && (first < 1 || first > count))
		last = 0;
	first = first > count ? count : first;
	last = last > count ? count : last;
	luaL_Buffer out;
	luaL_buffinit(lua, &out);
	for (int index = first < 1 ? 1 : first; index <= last; index++) {
		lua_rawgeti(lua, 1, index);
		if (!lua_isstring(lua, -1))
			luaL_error(lua, "invalid value (%s) at index %d in table for concat",
				   luaL_typename(lua, -1), index);
		sv_lua_check_text(lua, lua_gettop(lua));
		luaL_addvalue(&out);
		luaL_addlstring(&out, separator.data, index < last ? separator.length : 0);
	}
	luaL_pushresult(&out);
	return 1;
}

/* The places on the stack while sorting. */
enum {
	SORTED = 1,
	COMPARER,
	SPARE
};

static bool is_less(lua_State *lua, int table, int left, int right)
{
	sv_sandbox_charge(lua, 1);
	lua_pushvalue(lua, COMPARER);
	lua_rawgeti(lua, table, left);
	lua_rawgeti(lua, table, right);
	if (lua_isnil(lua, COMPARER))
		lua_pushboolean(lua, lua_lessthan(lua, -2, -1));
	else
		lua_call(lua, 2, 1);
	bool less = lua_toboolean(lua, -1);
	lua_settop(lua, SPARE);
	return less;
}

static void merge_sort(lua_State *lua, int start, int end)
{
	if (end - start < 2)
		return;
	int middle = start + (end - start) / 2;
	merge_sort(lua, start, middle);
	merge_sort(lua, middle, end);
	for (int index = start; index < end; index++)
		copy_item(lua, SORTED, index, SPARE, index);
	for (int index = start, left = start, right = middle; index < end; index++) {
		bool from_right =
			left == middle || (right < end && is_less(lua, SPARE, right, left));
		copy_item(lua, SPARE, from_right ? right++ : left++, SORTED, index);
	}
}

static void shuffle(lua_State *lua, int count)
{
	const size_t *order = sv_sandbox_push_order(lua, (size_t)count);
	for (int index = 1; index <= count; index++)
		copy_item(lua, SORTED, index, SPARE, index);
	for (int index = 1; index <= count; index++)
		copy_item(lua, SPARE, (int)order[index - 1] + 1, SORTED, index);
	lua_pop(lua, 1);
}

static bool is_tie(lua_State *lua, int index)
{
	lua_rawgeti(lua, SORTED, index);
	lua_rawgeti(lua, SORTED, index + 1);
	bool same = lua_rawequal(lua, -1, -2);
	lua_pop(lua, 2);
	return !same &&
	       is_less(lua, SORTED, index, index + 1) == is_less(lua, SORTED, index + 1, index);
}

static int sort(lua_State *lua)
{
	luaL_checktype(lua, SORTED, LUA_TTABLE);
	if (lua_gettop(lua) > SORTED)
		luaL_checktype(lua, COMPARER, LUA_TFUNCTION);
	int count = sv_lua_table_room(lua, SORTED);
	lua_settop(lua, COMPARER);
	lua_newtable(lua);
	if (count > STABLY_SORTED)
		shuffle(lua, count);
	merge_sort(lua, 1, count + 1);
	sv_lua_table_resized(lua, SORTED, count, false);
	for (int index = 1; count > STABLY_SORTED && index < count; index++)
		if (is_tie(lua, index))
			sv_sandbox_doubt(lua,
					 "Sveltos' table.sort orders equal items in its own way, "
					 "and the result shows it; compare by more fields");
	return 0;
}

void sv_lua_open_tables(lua_State *lua)
{
	static const luaL_Reg GLOBALS[] = {
		{"next", next}, {"pairs", pairs}, {"rawset", set_raw}, {"unpack", unpack}, {0}};
	static const luaL_Reg LIBRARY[] = {
		{"concat", concatenate},
		{"getn", length},
		{"maxn", length},
		{"insert", insert},
		{"remove", remove_item},
		{"sort", sort},
		{0},
	};
	lua_pushvalue(lua, LUA_GLOBALSINDEX);
	luaL_register(lua, NULL, GLOBALS);
	luaL_register(lua, "table", LIBRARY);
	lua_pop(lua, 2);
}
