#include "lua/script.h"

#include <strings.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "lua/bridge.h"
#include "lua/translate.h"

/* What further trials may take, once the first three are made. */
#define TRIALS_STEPS (SV_LUA_MAX_STEPS / 50)
#define LONGEST_NOTED_NAME 100
#define MOST_NOTED_NAMES 100

struct script_run {
	const struct sv_lua_script *script;
	const json_t *input;
	bool *sampled;              /* or NULL */
	struct sv_lua_clues *clues; /* or NULL */
	json_t *result;
};

/* Pushes the name of the chunk. */
static void check_syntax(lua_State *lua, const char *name, const char *text)
{
	/* Bytecode can break out of any sandbox, and gopher-lua reads none. */
	if (text[0] == LUA_SIGNATURE[0])
		luaL_error(lua, "%s:1: the script is not Lua source text", name);
	if (luaL_loadbuffer(lua, text, strlen(text), lua_pushfstring(lua, "@%s", name)) != 0) {
		if (sv_contains(text, "goto ") && sv_contains(text, "::"))
			sv_sandbox_stop(lua, SV_UNSUPPORTED,
					"%s; goto is not available outside the controller",
					lua_tostring(lua, -1));
		lua_error(lua);
	}
	lua_pop(lua, 1);
}

/* Pushes what the chunk returns. */
static void run_chunk(lua_State *lua, const char *name, const char *text)
{
	check_syntax(lua, name, text);
	char *translated = sv_lua_translate(text);
	int status = luaL_loadbuffer(lua, translated, strlen(translated), lua_tostring(lua, -1));
	free(translated);
	if (status != 0)
		sv_sandbox_stop(lua, SV_LIMIT, "%s; split up the expression or function",
				lua_tostring(lua, -1));
	sv_lua_push_operators(lua);
	lua_call(lua, 1, 1);
	lua_call(lua, 0, 1);
	lua_remove(lua, -2);
}

static struct script_run *start(lua_State *lua)
{
	struct script_run *run = lua_touserdata(lua, 1);
	sv_lua_open_standard(lua);
	sv_lua_open_tables(lua);
	sv_lua_open_patterns(lua);
	sv_lua_open_sveltos(lua);
	return run;
}

/* Runs the script, then calls its evaluate() with the value on top, which also becomes `global`. */
static void evaluate(lua_State *lua, const struct script_run *run, const char *global)
{
	const struct sv_lua_script *script = run->script;
	struct sv_lua_clues unwanted, *clues = run->clues ? run->clues : &unwanted;
	run_chunk(lua, script->name, script->text);
	lua_pop(lua, 1);
	lua_pushvalue(lua, -1);
	lua_setglobal(lua, global);
	lua_getglobal(lua, "evaluate");
	if (!lua_isfunction(lua, -1))
		luaL_error(lua, "%s: the script defines no function evaluate", script->name);
	clues->called = true;
	lua_insert(lua, -2);
	lua_call(lua, 1, 1);
	clues->returned = !lua_isnil(lua, -1);
	if (!lua_istable(lua, -1) || lua_objlen(lua, -1))
		luaL_error(lua, "%s: evaluate must return a table with named fields", script->name);
}

/* Go's decoder ignores the case of a key; of several, the exact one comes last and wins. */
static void copy_field(lua_State *lua, const struct script_run *run, const char *name, int type)
{
	bool exact = false;
	for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
		if (lua_type(lua, -2) != LUA_TSTRING ||
		    strcasecmp(lua_tostring(lua, -2), name) != 0)
			continue;
		if (lua_type(lua, -1) != type)
			luaL_error(lua, "%s: evaluate must return a %s as %s, not a %s",
				   run->script->name, lua_typename(lua, type), name,
				   luaL_typename(lua, -1));
		if (exact)
			continue;
		exact = sv_equal(lua_tostring(lua, -2), name);
		json_object_set_new(run->result, name,
				    type == LUA_TSTRING ? sv_json_bytes(lua_tostring(lua, -1),
									lua_objlen(lua, -1))
							: json_boolean(lua_toboolean(lua, -1)));
	}
}

/* NULL if the script fails. */
static json_t *run_once(lua_CFunction body, struct script_run run, struct sv_lua_trials *trials,
			struct sv_error *err)
{
	json_auto_t *result = run.result = json_object();
	return sv_sandbox_run(body, &run, trials, err) ? json_incref(result) : NULL;
}

static struct sv_slice resources_of(const json_t *result)
{
	const json_t *text = sv_at(result, "resources");
	return (struct sv_slice){sv_json_text_peek(text), json_string_length(text)};
}

/* A check's message may vary: any of them is one that Sveltos could give. */
static bool results_agree(const json_t *first, const json_t *second)
{
	return !first == !second && sv_true_at(first, "healthy") == sv_true_at(second, "healthy") &&
	       sv_json_equal(sv_at(first, "status"), sv_at(second, "status")) &&
	       sv_outputs_agree(resources_of(first), resources_of(second));
}

/* The fields that `body` copied, if whatever is left to chance makes no difference to them. */
static json_t *run_trials(lua_CFunction body, struct script_run run, struct sv_error *err)
{
	struct sv_lua_trials trials = {0};
	json_auto_t *first = run_once(body, run, &trials, err);
	bool agree = true;
	while (agree && trials.doubt.code && (first || err->code == SV_RENDER_FAILED) &&
	       sv_trials_next(&trials.draws, trials.steps > TRIALS_STEPS)) {
		sv_auto_error failure = {0};
		json_auto_t *other = run_once(body, run, &trials, &failure);
		agree = results_agree(first, other);
	}
	if (!agree)
		sv_error_copy(err, &trials.doubt);
	if (run.sampled)
		*run.sampled = trials.doubt.code != SV_OK;
	sv_error_clear(&trials.doubt);
	return agree ? json_incref(first) : NULL;
}

static int render(lua_State *lua)
{
	struct script_run *run = start(lua);
	lua_newtable(lua);
	sv_json_each_member(identifier, object, run->input) {
		sv_lua_push_object(lua, object);
		lua_setfield(lua, -2, identifier);
	}
	evaluate(lua, run, "resources");
	copy_field(lua, run, "resources", LUA_TSTRING);
	return 0;
}

/* Sveltos runs the methods and the script as one text, but their authors count lines apart. */
static void count_lines_apart(const struct sv_lua_script *script, struct sv_error *err)
{
	const char *methods = sv_or(script->methods, "");
	size_t above = sv_count_newlines(methods, strlen(methods));
	if (!above || !sv_starts(err->text, script->name) || err->text[strlen(script->name)] != ':')
		return;
	char *rest;
	size_t line = strtoul(err->text + strlen(script->name) + 1, &rest, 10);
	if (line)
		sv_error_set(err, err->code, "%s:%zu%s",
			     line > above ? script->name : SV_LUA_METHODS,
			     line > above ? line - above : line, rest);
}

char *sv_lua_render(const struct sv_lua_script *script, const json_t *resources, bool *sampled,
		    struct sv_error *err)
{
	*sampled = false;
	if (sv_empty(script->text))
		return sv_copy("");
	if (script->methods &&
	    !sv_lua_compile(&(struct sv_lua_script){SV_LUA_METHODS, script->methods}, err))
		return NULL;
	sv_auto_free char *joined = sv_format("%s%s", sv_or(script->methods, ""), script->text);
	const struct sv_lua_script whole = {script->name, joined};
	json_auto_t *result =
		run_trials(render, (struct script_run){&whole, resources, sampled}, err);
	if (!result) {
		count_lines_apart(script, err);
		return NULL;
	}
	const json_t *text = sv_at(result, "resources");
	if (strlen(sv_json_text_peek(text)) == json_string_length(text))
		return sv_copy(sv_json_text_peek(text));
	sv_error_set(err, SV_RENDER_FAILED, "%s: the resources hold a NUL byte, which YAML cannot",
		     script->name);
	return NULL;
}

static int note_undefined(lua_State *lua)
{
	json_t *undefined = lua_touserdata(lua, lua_upvalueindex(1));
	/* This memory is outside the sandbox's limit. */
	if (lua_type(lua, 2) == LUA_TSTRING && lua_objlen(lua, 2) <= LONGEST_NOTED_NAME &&
	    json_object_size(undefined) < MOST_NOTED_NAMES)
		json_object_set_new(undefined, lua_tostring(lua, 2), json_true());
	return 0;
}

static void watch_globals(lua_State *lua, json_t *undefined)
{
	lua_newtable(lua);
	lua_pushlightuserdata(lua, undefined);
	lua_pushcclosure(lua, note_undefined, 1);
	lua_setfield(lua, -2, "__index");
	lua_setmetatable(lua, LUA_GLOBALSINDEX);
}

static int check_health(lua_State *lua)
{
	struct script_run *run = start(lua);
	lua_newtable(lua);
	sv_lua_refuse_others(lua, "the metric ");
	lua_setglobal(lua, "metrics");
	if (run->clues)
		watch_globals(lua, run->clues->undefined);
	sv_lua_push_object(lua, run->input);
	evaluate(lua, run, "obj");
	copy_field(lua, run, "healthy", LUA_TBOOLEAN);
	copy_field(lua, run, "message", LUA_TSTRING);
	return 0;
}

json_t *sv_lua_check_health(const struct sv_lua_script *script, const json_t *object,
			    struct sv_error *err)
{
	bool empty = sv_empty(script->text);
	json_t *result = empty ? json_object()
			       : run_trials(check_health, (struct script_run){script, object}, err);
	if (result)
		json_object_update_missing_new(
			result, json_pack("{s:b,s:s}", "healthy", empty, "message", ""));
	return result;
}

static int assess(lua_State *lua)
{
	struct script_run *run = start(lua);
	sv_lua_push_json(lua, run->input);
	lua_setglobal(lua, "obj");
	run_chunk(lua, run->script->name, run->script->text);
	lua_getglobal(lua, "evaluate");
	if (lua_isfunction(lua, -1) && !lua_istable(lua, -2)) {
		lua_getglobal(lua, "obj");
		lua_call(lua, 1, 1);
	} else {
		lua_pop(lua, 1);
	}
	if (!lua_istable(lua, -1))
		luaL_error(lua, "%s: it must return a table, itself or from evaluate",
			   run->script->name);
	copy_field(lua, run, "healthy", LUA_TBOOLEAN);
	copy_field(lua, run, "status", LUA_TSTRING);
	copy_field(lua, run, "message", LUA_TSTRING);
	return 0;
}

json_t *sv_lua_assess(const struct sv_lua_script *script, const json_t *object,
		      struct sv_error *err)
{
	return run_trials(assess, (struct script_run){script, object}, err);
}

/* Scripts load Karmada's module out of habit, though what it has is for their other hooks. */
static int require_with_kube(lua_State *lua)
{
	if (sv_equal(luaL_checkstring(lua, 1), "kube")) {
		lua_newtable(lua);
		sv_lua_refuse_others(lua, "kube.");
		return 1;
	}
	lua_pushvalue(lua, lua_upvalueindex(1));
	lua_pushvalue(lua, 1);
	lua_call(lua, 1, 1);
	return 1;
}

static int encode(lua_State *lua)
{
	return sv_lua_call_function(lua, "mustToJson", "1") ? 1 : lua_error(lua);
}

/* The object goes under "resources", as text, so that trials compare it like any output. */
static int retain(lua_State *lua)
{
	struct script_run *run = start(lua);
	lua_getglobal(lua, "require");
	lua_pushcclosure(lua, require_with_kube, 1);
	lua_setglobal(lua, "require");
	run_chunk(lua, run->script->name, run->script->text);
	lua_pushcfunction(lua, encode);
	lua_getglobal(lua, "Retain");
	if (!lua_isfunction(lua, -1))
		luaL_error(lua, "%s: the script defines no function Retain", run->script->name);
	sv_json_each(argument, run->input)
		sv_lua_push_json(lua, argument);
	lua_call(lua, 2, 1);
	if (!lua_istable(lua, -1))
		luaL_error(lua, "%s: Retain must return a table", run->script->name);
	lua_call(lua, 1, 1);
	json_object_set_new(run->result, "resources",
			    sv_json_bytes(lua_tostring(lua, -1), lua_objlen(lua, -1)));
	return 0;
}

/* Lua has one empty table for {} and [], so the objects that it came from tell which it is. */
static json_t *with_empty_maps(json_t *value, const json_t *desired, const json_t *observed)
{
	if (json_is_array(value) && !json_array_size(value) &&
	    json_is_object(desired ? desired : observed))
		return json_object();
	for (size_t i = 0; i < json_array_size(value); i++)
		json_array_set_new(value, i,
				   with_empty_maps(json_array_get(value, i),
						   json_array_get(desired, i),
						   json_array_get(observed, i)));
	sv_json_each_member(key, member, value)
		json_object_set_new(
			value, key,
			with_empty_maps(member, sv_at(desired, key), sv_at(observed, key)));
	return json_incref(value);
}

json_t *sv_lua_retain(const struct sv_lua_script *script, const json_t *desired,
		      const json_t *observed, struct sv_error *err)
{
	json_auto_t *arguments =
		json_pack("[oo]", json_deep_copy(desired), json_deep_copy(observed));
	json_auto_t *result = run_trials(retain, (struct script_run){script, arguments}, err);
	struct sv_slice text = resources_of(result);
	json_auto_t *object = result ? sv_json_parse(text.data, text.length, err) : NULL;
	return object ? with_empty_maps(object, desired, observed) : NULL;
}

static int compile(lua_State *lua)
{
	const struct script_run *run = lua_touserdata(lua, 1);
	check_syntax(lua, run->script->name, run->script->text);
	return 0;
}

bool sv_lua_compile(const struct sv_lua_script *script, struct sv_error *err)
{
	json_auto_t *result = run_trials(compile, (struct script_run){script}, err);
	return result;
}

bool sv_lua_try_check(const struct sv_lua_script *script, const json_t *object,
		      struct sv_lua_clues *clues, struct sv_error *err)
{
	json_auto_t *result =
		run_trials(check_health, (struct script_run){script, object, .clues = clues}, err);
	return result;
}
