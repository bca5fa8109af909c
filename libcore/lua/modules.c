/* What Sveltos adds to Lua: five globals and the modules json, strings, runes and sprig. */
#include "base/encoding.h"
#include "doc/yaml.h"
#include "lua/bridge.h"
#include "lua/tables.h"

static int encode_base64(lua_State *lua)
{
	if (!sv_lua_check_text(lua, 1).length)
		return sv_lua_push_failure(lua, "provided string is empty");
	return sv_lua_call_function(lua, "b64enc", "1");
}

static struct sv_value decoded_base64(struct sv_go *go, lua_State *lua)
{
	struct sv_slice text = sv_lua_check_text(lua, 1);
	struct sv_go_writer *out = sv_go_writer_new(go);
	if (!text.length)
		sv_go_fail(go, "provided string is empty");
	if (!sv_base64_decode(&out->bytes, text.data, text.length, &go->cause))
		sv_go_fail(go, "deconding failed"); /* Sveltos' spelling */
	return sv_written(out);
}

static int decode_base64(lua_State *lua)
{
	if (sv_lua_call_body(lua, decoded_base64))
		return 1;
	return sv_lua_push_failure(lua, lua_tostring(lua, -1));
}

/* Replaces the value on top by its member, or by nil if it is no table. */
static void descend(lua_State *lua, struct sv_slice key)
{
	sv_lua_push_text(lua, key);
	if (lua_istable(lua, -2))
		lua_rawget(lua, -2);
	else
		lua_pushnil(lua);
}

/* `section` is the part of the metadata to look in, or NULL for the table itself. */
static int look_up(lua_State *lua, const char *section)
{
	if (lua_gettop(lua) != 2)
		return sv_lua_push_failure(lua, "expected 2 arguments (table, key)");
	luaL_checktype(lua, 1, LUA_TTABLE);
	struct sv_slice key = sv_lua_check_text(lua, 2);
	lua_pushvalue(lua, 1);
	if (section) {
		descend(lua, sv_slice_of("metadata"));
		descend(lua, sv_slice_of(section));
	}
	descend(lua, key);
	if (section && lua_type(lua, -1) != LUA_TSTRING)
		lua_pushnil(lua);
	return 1;
}

static int get_resource(lua_State *lua)
{
	return look_up(lua, NULL);
}

static int get_label(lua_State *lua)
{
	return look_up(lua, "labels");
}

static int get_annotation(lua_State *lua)
{
	return look_up(lua, "annotations");
}

void sv_lua_open_sveltos(lua_State *lua)
{
	lua_register(lua, "getResource", get_resource);
	lua_register(lua, "getLabel", get_label);
	lua_register(lua, "getAnnotation", get_annotation);
	lua_register(lua, "base64Encode", encode_base64);
	lua_register(lua, "base64Decode", decode_base64);
}

static int from_yaml(lua_State *lua)
{
	struct sv_slice text = sv_lua_check_text(lua, 1);
	sv_sandbox_charge(lua, text.length);
	struct sv_go *go = sv_sandbox_go(lua);
	const json_t *json = sv_go_defer_json(
		go, sv_yaml_parse(text.data, text.length, SV_YAML_DOUBLES, &go->cause));
	if (go->cause.code == SV_LIMIT)
		sv_sandbox_stop(lua, SV_LIMIT, "%s", go->cause.text);
	if (!json) {
		sv_lua_push_failure(lua, go->cause.text);
		sv_lua_doubt_message(lua);
		return 2;
	}
	sv_lua_push_json(lua, json);
	return 1;
}

static int to_yaml(lua_State *lua)
{
	if (!sv_lua_call_function(lua, "toYaml", "1"))
		return sv_lua_push_failure(lua, lua_tostring(lua, -1));
	lua_pushliteral(lua, "\n");
	lua_concat(lua, 2);
	return 1;
}

int sv_lua_open_json(lua_State *lua)
{
	static const struct sv_lua_binding BINDINGS[] = {
		{"decode", "1", "mustFromJson", true}, {"encode", "1", "mustToJson", true}, {0}};
	static const luaL_Reg FUNCTIONS[] = {{"fromYAML", from_yaml}, {"toYAML", to_yaml}, {0}};
	lua_newtable(lua);
	sv_lua_bind(lua, BINDINGS);
	luaL_register(lua, NULL, FUNCTIONS);
	return 1;
}

static int index_of(lua_State *lua)
{
	size_t at = sv_slice_find(sv_lua_check_text(lua, 1), sv_lua_check_text(lua, 2));
	lua_pushinteger(lua, at == SV_NOWHERE ? -1 : (lua_Integer)at);
	return 1;
}

static int compare(lua_State *lua)
{
	lua_pushinteger(lua,
			sv_slice_compare(sv_lua_check_text(lua, 1), sv_lua_check_text(lua, 2)));
	return 1;
}

static int equal_fold(lua_State *lua)
{
	lua_settop(lua, 2);
	sv_lua_call_function(lua, "lower", "1");
	sv_lua_call_function(lua, "lower", "2");
	lua_pushboolean(lua, lua_rawequal(lua, -1, -2));
	return 1;
}

static int fields(lua_State *lua)
{
	lua_settop(lua, 1);
	lua_pushliteral(lua, "[^\\t-\\r\\x{85}\\p{Z}]+");
	lua_pushinteger(lua, -1);
	return sv_lua_call_function(lua, "regexFindAll", "213");
}

/* What is not a string is left out. */
static int join(lua_State *lua)
{
	luaL_checktype(lua, 1, LUA_TTABLE);
	lua_settop(lua, 2);
	lua_newtable(lua);
	int count = 0;
	for (lua_pushnil(lua); sv_lua_table_next(lua, 1);) {
		sv_sandbox_charge(lua, 1);
		if (lua_type(lua, -1) == LUA_TSTRING)
			lua_rawseti(lua, 3, ++count);
		else
			lua_pop(lua, 1);
	}
	return sv_lua_call_function(lua, "join", "23");
}

static int count_of(lua_State *lua)
{
	bool between_runes = !sv_lua_check_text(lua, 2).length;
	sv_lua_call_function(lua, "splitList", "21");
	lua_pushinteger(lua, (lua_Integer)lua_objlen(lua, -1) + (between_runes ? 1 : -1));
	return 1;
}

int sv_lua_open_strings(lua_State *lua)
{
	static const struct sv_lua_binding BINDINGS[] = {
		{"Contains", "21", "contains"},
		{"HasPrefix", "21", "hasPrefix"},
		{"HasSuffix", "21", "hasSuffix"},

		{"Repeat", "21", "repeat"},
		{"ReplaceAll", "231", "replace"},
		{"Split", "21", "splitList"},
		{"Title", "1", "title"},
		{"ToLower", "1", "lower"},
		{"ToUpper", "1", "upper"},
		{"Trim", "21", "trimAll"},
		{"TrimPrefix", "21", "trimPrefix"},
		{"TrimSuffix", "21", "trimSuffix"},
		{"TrimSpace", "1", "trim"},
		{0},
	};
	static const luaL_Reg FUNCTIONS[] = {
		{"Compare", compare},
		{"Count", count_of},
		{"EqualFold", equal_fold},
		{"Fields", fields},
		{"Index", index_of},
		{"Join", join},
		{0},
	};
	lua_newtable(lua);
	sv_lua_bind(lua, BINDINGS);
	luaL_register(lua, NULL, FUNCTIONS);
	sv_lua_refuse_others(lua, "strings.");
	return 1;
}

int sv_lua_open_runes(lua_State *lua)
{
	lua_newtable(lua);
	sv_lua_refuse_others(lua, "runes.");
	return 1;
}

int sv_lua_open_sprig(lua_State *lua)
{
	static const struct sv_lua_binding BINDINGS[] = {
		{"abbrev", "12"},
		{"abbrevboth", "123"},
		{"adler32sum", "1"},
		{"b32dec", "1"},
		{"b32enc", "1"},
		{"b64dec", "1"},
		{"b64enc", "1"},
		{"base", "1"},
		{"camelcase", "1"},
		{"clean", "1"},
		{"dir", "1"},
		{"ext", "1"},
		{"indent", "12"},
		{"initials", "1"},
		{"isAbs", "1"},
		{"kebabcase", "1"},
		{"nindent", "12"},
		{"nospace", "1"},
		{"plural", "123"},
		{"sha1sum", "1"},
		{"sha256sum", "1"},
		{"sha512sum", "1"},
		{"snakecase", "1"},
		{"sortAlpha", "1"},
		{"substr", "123"},
		{"swapcase", "1"},
		{"trunc", "12"},
		{"untitle", "1"},
		{"urlParse", "1"},
		{"wrap", "12"},
		{"wrapWith", "123"},
		{"regexFind", "12", NULL, true},
		{"regexFindAll", "123", NULL, true},
		{"regexMatch", "12", "mustRegexMatch", true},
		{"regexReplaceAll", "123", NULL, true},
		{"regexReplaceAllLiteral", "123", NULL, true},
		{"regexSplit", "123", NULL, true},
		{"semverCompare", "12", NULL, true},
		{0},
	};
	lua_newtable(lua);
	sv_lua_bind(lua, BINDINGS);
	/* Unlike the others, this module also makes itself a global. */
	lua_pushvalue(lua, -1);
	lua_setglobal(lua, "sprig");
	sv_lua_refuse_others(lua, "sprig.");
	return 1;
}
