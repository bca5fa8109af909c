/*
 * Tables as gopher-lua has them: a Go slice for the whole numbers from 1, in which a nil leaves a
 * hole, and then the other keys in the order in which they were first set. A table that was made
 * of a Go map has those in a random order. `table` is a positive index of the stack.
 */
#pragma once

#include "lua/sandbox.h"

/* Pops a value and the key below it, and sets that without metamethods. */
void sv_lua_table_set(lua_State *lua, int table);
/* As lua_next(). */
bool sv_lua_table_next(lua_State *lua, int table);

/* The highest index that has a value. */
int sv_lua_table_length(lua_State *lua, int table);
/* The length of the slice, which counts the nils at its end. */
int sv_lua_table_room(lua_State *lua, int table);
/* Follows any change to the slice that sv_lua_table_set() did not make. */
void sv_lua_table_resized(lua_State *lua, int table, int room, bool has_holes);
