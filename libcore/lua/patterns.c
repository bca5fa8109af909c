/* string.find, match, gmatch and gsub, on the matcher that counts its steps. */
#include "lua/matcher.h"
#include "template/go/strconv.h"

static struct sv_lua_matcher matcher_for(lua_State *lua, int subject, int pattern)
{
	return (struct sv_lua_matcher){lua, sv_lua_check_text(lua, subject),
				       sv_lua_check_text(lua, pattern)};
}

/* Capture 0 is the whole match, and so is 1 in a pattern that has none. */
static void push_capture(const struct sv_lua_matcher *matcher, int number)
{
	bool whole = number == 0 || (number == 1 && !matcher->count);
	if (!whole &&
	    (number > matcher->count || matcher->captures[number - 1].state == SV_CAPTURE_OPEN))
		luaL_error(matcher->lua, "invalid or unfinished capture");
	struct sv_capture capture = whole ? matcher->whole : matcher->captures[number - 1];
	if (capture.state == SV_CAPTURE_POSITION)
		lua_pushinteger(matcher->lua, (lua_Integer)capture.start + 1);
	else
		sv_lua_push_text(matcher->lua,
				 sv_slice_part(matcher->subject, capture.start, capture.end));
}

static int push_captures(const struct sv_lua_matcher *matcher, int least)
{
	int count = matcher->count > least ? matcher->count : least;
	luaL_checkstack(matcher->lua, count, "too many captures");
	for (int number = 1; number <= count; number++)
		push_capture(matcher, number);
	return count;
}

static size_t start_of(const struct sv_lua_matcher *matcher)
{
	int64_t length = (int64_t)matcher->subject.length;
	int64_t start = sv_go_truncate(luaL_optnumber(matcher->lua, 3, 1));
	start += start < 0 ? length : -1;
	if (start < 0)
		return 0;
	return (size_t)(start < length ? start : length);
}

static bool search_plain(struct sv_lua_matcher *matcher, size_t from)
{
	size_t at = sv_slice_find(sv_slice_from(matcher->subject, from), matcher->pattern);
	matcher->whole.start = from + at;
	matcher->whole.end = from + at + matcher->pattern.length;
	return at != SV_NOWHERE;
}

static int push_nil(lua_State *lua)
{
	lua_pushnil(lua);
	return 1;
}

static int find(lua_State *lua)
{
	struct sv_lua_matcher matcher = matcher_for(lua, 1, 2);
	if (!(lua_toboolean(lua, 4) ? search_plain : sv_lua_matcher_search)(&matcher,
									    start_of(&matcher)))
		return push_nil(lua);
	lua_pushinteger(lua, (lua_Integer)matcher.whole.start + 1);
	lua_pushinteger(lua, (lua_Integer)matcher.whole.end);
	return 2 + push_captures(&matcher, 0);
}

static int match(lua_State *lua)
{
	struct sv_lua_matcher matcher = matcher_for(lua, 1, 2);
	return sv_lua_matcher_search(&matcher, start_of(&matcher)) ? push_captures(&matcher, 1)
								   : push_nil(lua);
}

/* Searches from `*from`, and moves that past the match. An anchored pattern matches once. */
static bool search_on(struct sv_lua_matcher *matcher, size_t *from)
{
	if ((*from && sv_slice_at(matcher->pattern, 0) == '^') ||
	    !sv_lua_matcher_search(matcher, *from))
		return false;
	*from = matcher->whole.end + (matcher->whole.end == matcher->whole.start);
	return true;
}

static int next_match(lua_State *lua)
{
	struct sv_lua_matcher matcher = {.lua = lua};
	matcher.subject.data = lua_tolstring(lua, lua_upvalueindex(1), &matcher.subject.length);
	matcher.pattern.data = lua_tolstring(lua, lua_upvalueindex(2), &matcher.pattern.length);
	size_t from = (size_t)lua_tointeger(lua, lua_upvalueindex(3));
	if (!search_on(&matcher, &from))
		return 0;
	lua_pushinteger(lua, (lua_Integer)from);
	lua_replace(lua, lua_upvalueindex(3));
	return push_captures(&matcher, 1);
}

static int match_each(lua_State *lua)
{
	matcher_for(lua, 1, 2);
	lua_settop(lua, 2);
	lua_pushinteger(lua, 0);
	lua_pushcclosure(lua, next_match, 3);
	return 1;
}

static void add_expansion(const struct sv_lua_matcher *matcher, luaL_Buffer *out)
{
	struct sv_slice rest = sv_lua_check_text(matcher->lua, 3);
	while (rest.length) {
		char byte = sv_slice_take(&rest, 1).data[0];
		sv_sandbox_charge(matcher->lua, 1);
		if (byte == '%' && sv_byte_among(sv_slice_at(rest, 0), SV_DIGITS)) {
			push_capture(matcher, sv_slice_take(&rest, 1).data[0] - '0');
			luaL_addvalue(out);
			continue;
		}
		if (byte == '%')
			sv_slice_skip(&rest, "%");
		luaL_addlstring(out, &byte, 1);
	}
}

static void add_replacement(const struct sv_lua_matcher *matcher, luaL_Buffer *out)
{
	lua_State *lua = matcher->lua;
	if (lua_isfunction(lua, 3)) {
		lua_pushvalue(lua, 3);
		lua_call(lua, push_captures(matcher, 1), 1);
	} else if (lua_istable(lua, 3)) {
		push_capture(matcher, 1);
		lua_gettable(lua, 3);
	} else {
		add_expansion(matcher, out);
		return;
	}
	if (!lua_toboolean(lua, -1)) {
		lua_pop(lua, 1);
		push_capture(matcher, 0);
	}
	if (!lua_isstring(lua, -1))
		luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
	sv_lua_check_text(lua, lua_gettop(lua));
	luaL_addvalue(out);
}

static int substitute(lua_State *lua)
{
	struct sv_lua_matcher matcher = matcher_for(lua, 1, 2);
	int64_t most = sv_go_truncate(luaL_optnumber(lua, 4, -1));
	luaL_Buffer out;
	luaL_buffinit(lua, &out);
	size_t copied = 0;
	int64_t count = 0;
	for (size_t from = 0; count != most && search_on(&matcher, &from); count++) {
		luaL_addlstring(&out, matcher.subject.data + copied, matcher.whole.start - copied);
		add_replacement(&matcher, &out);
		copied = matcher.whole.end;
	}
	luaL_addlstring(&out, matcher.subject.data + copied, matcher.subject.length - copied);
	luaL_pushresult(&out);
	lua_pushinteger(lua, count);
	return 2;
}

void sv_lua_open_patterns(lua_State *lua)
{
	static const luaL_Reg FUNCTIONS[] = {
		{"find", find},        {"match", match},     {"gmatch", match_each},
		{"gfind", match_each}, {"gsub", substitute}, {0},
	};
	lua_getglobal(lua, "string");
	luaL_register(lua, NULL, FUNCTIONS);
	lua_pop(lua, 1);
}
