/* Lua's patterns, matched with every step counted: Lua's own matcher cannot be interrupted. */
#pragma once

#include "lua/sandbox.h"

#define SV_LUA_MAX_CAPTURES 32

struct sv_capture {
	enum {
		SV_CAPTURE_OPEN,
		SV_CAPTURE_TEXT,
		SV_CAPTURE_POSITION
	} state;
	size_t start;
	size_t end;
};

struct sv_lua_matcher {
	lua_State *lua;
	struct sv_slice subject;
	struct sv_slice pattern;
	struct sv_capture whole;
	struct sv_capture captures[SV_LUA_MAX_CAPTURES];
	int count;
	int depth;
};

/* Finds the first match that starts at `from` or later. A malformed pattern raises an error. */
bool sv_lua_matcher_search(struct sv_lua_matcher *matcher, size_t from);
