/* Lua's library, less what reaches outside, and made like gopher-lua's where scripts can tell. */
#include <float.h>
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

/* Without a place or an argument's number in it, the error is the script's own text. */
static void doubt_caught(lua_State *lua)
{
	if (lua_type(lua, -1) == LUA_TSTRING && strpbrk(lua_tostring(lua, -1), ":#"))
		sv_lua_doubt_message(lua);
}

static int call_protected(lua_State *lua)
{
	int count = call_original(lua);
	if (!lua_toboolean(lua, 1))
		doubt_caught(lua);
	return count;
}

/* Lua's own xpcall runs the handler before unwinding, where no limit would reach it. */
static int call_with_handler(lua_State *lua)
{
	luaL_checktype(lua, 2, LUA_TFUNCTION);
	lua_settop(lua, 2);
	lua_pushvalue(lua, 1);
	bool succeeded = lua_pcall(lua, 0, LUA_MULTRET, 0) == 0;
	if (!succeeded) {
		doubt_caught(lua);
		lua_call(lua, 1, 1);
	} else {
		lua_remove(lua, 2);
	}
	lua_pushboolean(lua, succeeded);
	lua_replace(lua, 1);
	return lua_gettop(lua);
}

static struct sv_value whole_or_real(double number)
{
	int64_t whole = sv_go_truncate(number);
	return (double)whole == number ? sv_int64(whole) : sv_float(number);
}

static size_t doubt_address(lua_State *lua)
{
	return sv_sandbox_doubt(lua,
				"the result shows the address of a table or function, which is "
				"another on every run; use json.encode");
}

static struct sv_value text_of(struct sv_go *go, lua_State *lua, int index)
{
	if (lua_type(lua, index) == LUA_TNUMBER)
		return sv_go_to_string(go, whole_or_real(lua_tonumber(lua, index)));
	if (lua_isnil(lua, index))
		return sv_literal("nil");
	if (!lua_isstring(lua, index) && !lua_isboolean(lua, index))
		return sv_string(sv_go_adopt(
			go, sv_format("%s: %zu", luaL_typename(lua, index), doubt_address(lua))));
	return sv_go_to_string(go, sv_lua_value(go, lua, index));
}

/* For a function whose first argument is a text. */
static int call_on_text(lua_State *lua)
{
	sv_lua_check_text(lua, 1);
	return call_original(lua);
}

static int to_string(lua_State *lua)
{
	if (lua_type(lua, 1) == LUA_TNUMBER)
		return call_on_text(lua);
	if (!lua_topointer(lua, 1))
		return call_original(lua);
	/* The address keeps two tables apart as keys. */
	if (!luaL_callmeta(lua, 1, "__tostring"))
		lua_pushfstring(lua, "%s: %p%d", luaL_typename(lua, 1), lua_topointer(lua, 1),
				(int)doubt_address(lua));
	return 1;
}

/* Only a text with a point is read as a float, so "1e3" is no number. */
static int to_number(lua_State *lua)
{
	luaL_checkany(lua, 1);
	bool has_base = !lua_isnoneornil(lua, 2);
	int base = luaL_optint(lua, 2, 10);
	lua_settop(lua, 1);
	if (lua_type(lua, 1) == LUA_TNUMBER)
		return 1;
	lua_pushnil(lua);
	if (!lua_isstring(lua, 1) || base < 0 || base == 1)
		return 1;
	struct sv_slice text = sv_lua_check_numeral(lua, 1);
	if (sv_slice_find_any(text, ".") != SV_NOWHERE) {
		if (lua_isnumber(lua, 1) && isfinite(lua_tonumber(lua, 1)) &&
		    sv_slice_span(text, SV_DIGITS ".eE+-") == text.length)
			lua_pushnumber(lua, lua_tonumber(lua, 1));
		return 1;
	}
	if (base > 16) {
		lua_pushinteger(lua, base);
		lua_replace(lua, 2);
		return call_original(lua);
	}
	if (!has_base && (sv_slice_skip(&text, "0x") || sv_slice_skip(&text, "0X")))
		base = 16;
	int64_t number = 0;
	if (!sv_go_parse_integer(text, (unsigned)base, &number))
		lua_pushnumber(lua, (double)number);
	return 1;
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

/* gopher-lua passes on an argument for each % sign, counting %% as one, and fmt shows any left. */
static void write_extras(struct sv_go_writer *out, lua_State *lua, int first, int count)
{
	static const char *const TYPES[] = {
		[LUA_TNIL] = "*lua.LNilType",  [LUA_TBOOLEAN] = "lua.LBool",
		[LUA_TNUMBER] = "lua.LNumber", [LUA_TSTRING] = "lua.LString",
		[LUA_TTHREAD] = NULL,
	};
	int last = first + count <= lua_gettop(lua) ? first + count - 1 : lua_gettop(lua);
	for (int index = first; index <= last; index++) {
		sv_write_format(out, "%s%s=", index == first ? "%!(EXTRA " : ", ",
				sv_or(TYPES[lua_type(lua, index)], ""));
		sv_write(out, text_of(out->go, lua, index).text);
		sv_write_text(out, index == last ? ")" : "");
	}
}

/* gopher-lua hands its format to Go's fmt, which takes any value for %s and knows %v. */
static struct sv_value formatted(struct sv_go *go, lua_State *lua)
{
	struct sv_slice rest = sv_lua_check_text(lua, 1);
	struct sv_go_writer *out = sv_go_writer_new(go);
	struct sv_slice plain;
	int index = 2;
	int spare = 0;
	while (sv_slice_cut(&rest, "%", &plain)) {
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
		spare += verb == '%';
		bool has_operand = verb != '%' && index <= lua_gettop(lua);
		struct sv_value operand =
			has_operand ? operand_for(go, lua, index++, verb) : SV_NIL;
		sv_go_printf(out, directive, &operand, has_operand);
	}
	sv_write(out, plain);
	write_extras(out, lua, index, spare);
	return sv_written(out);
}

static int format(lua_State *lua)
{
	return sv_lua_call_body(lua, formatted) ? 1 : lua_error(lua);
}

/* Its loop is in C, where no instruction count would stop it. */
static int repeat(lua_State *lua)
{
	sv_sandbox_charge(lua, (size_t)fmin(fmax(luaL_checknumber(lua, 2), 0), 0x1p40));
	return call_on_text(lua);
}

/* Go computes these in its own way, so the last digit may differ either way. 0 and 1 are exact. */
static int approximate(lua_State *lua)
{
	call_original(lua);
	double result = lua_tonumber(lua, -1);
	if (result == 0 || result == 1 || !isfinite(result))
		return 1;
	sv_sandbox_doubt(lua,
			 "the result shows the last digit of a logarithm or the like, which may be "
			 "another in Sveltos; round it");
	const double nearby[] = {result, nextafter(result, -INFINITY), nextafter(result, INFINITY)};
	lua_pushnumber(lua, nearby[*sv_sandbox_push_order(lua, SV_COUNT(nearby))]);
	return 1;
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
	static const lua_CFunction LIBRARIES[] = {luaopen_base, luaopen_string, luaopen_math};
	static const char *const REFUSED_LIBRARIES[] = {"os", "io", "debug", "package", "channel"};
	static const char *const REFUSED[] = {
		"dofile",   "loadfile",    "load",        "loadstring",      "module",
		"newproxy", "string.dump", "math.random", "math.randomseed",
	};
	static const luaL_Reg REPLACED[] = {
		{"print", do_nothing},
		{"collectgarbage", do_nothing},
		{"require", require},
		{"xpcall", call_with_handler},
		{"tostring", to_string},
		{"string.format", format},
		{"string.rep", repeat},
		{"tonumber", to_number},
		{"pcall", call_protected},
		{"coroutine.resume", call_protected},
		{"string.byte", call_on_text},
		{"string.len", call_on_text},
		{"string.reverse", call_on_text},
		{"string.sub", call_on_text},
	};
	static const char *const APPROXIMATE[] = {
		"math.acos", "math.asin", "math.atan", "math.atan2", "math.cos",
		"math.cosh", "math.exp",  "math.log",  "math.log10", "math.sin",
		"math.sinh", "math.tan",  "math.tanh",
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
	for (size_t i = 0; i < SV_COUNT(APPROXIMATE); i++)
		replace(lua, APPROXIMATE[i], approximate);
	lua_getglobal(lua, "math");
	lua_pushnumber(lua, DBL_MAX);
	lua_setfield(lua, -2, "huge");
	lua_pop(lua, 1);
	lua_getglobal(lua, "string");
	sv_lua_bind(lua, CASES);
	lua_pop(lua, 1);
}
