#include "../support.h"
#include "base/file.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "lua/script.h"

#define RESOURCES                                                                                  \
	"App: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: a},"    \
	" annotations: {note: b}}, spec: {replicas: 2, paused: null, mixed: [1, 2.5, x, [z], {k: " \
	"v}]}}"

static char *render(const char *text, struct sv_error *err)
{
	json_auto_t *resources = document(RESOURCES);
	return sv_lua_render(&(struct sv_lua_script){"main.lua", text}, resources, &(bool){false},
			     err);
}

static char *render_body(const char *body, struct sv_error *err)
{
	sv_auto_free char *text = sv_format(
		"local json, strings = require('json'), require('strings') require('sprig')\n"
		"local function body(r) %s\nend\n"
		"function show(t) local s = '' for k, v in pairs(t) do"
		" s = s .. tostring(k) .. '=' .. tostring(v) .. ' ' end return s end\n"
		"function keys(t) local s = '' for k in pairs(t) do s = s .. k end return s end\n"
		"function evaluate(r) return {resources = tostring((body(r)))} end",
		body);
	return render(text, err);
}

static void check_results(const char *const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		sv_auto_error err = {0};
		sv_auto_free char *result = render_body(cases[i][0], &err);
		if (!sv_equal(result, cases[i][1]))
			fail_msg("%s\nwant: %s\ngot:  %s", cases[i][0], cases[i][1],
				 result ? result : err.text);
	}
}

static void check_failures(const char *const cases[][2], size_t count, enum sv_code code)
{
	for (size_t i = 0; i < count; i++) {
		sv_auto_error err = {0};
		sv_auto_free char *result = render_body(cases[i][0], &err);
		if (err.code != code || !sv_contains(err.text, cases[i][1]))
			fail_msg("%s\nwant: %s\ngot:  %s", cases[i][0], cases[i][1],
				 result ? result : err.text);
	}
}

TEST(objects_arrive_as_sveltos_converts_them)
{
	static const char *const CASES[][2] = {
		{"return json.encode(r.App.spec)",
		 "{\"mixed\":[2.5,\"x\",{\"k\":\"v\"}],\"replicas\":2}"},
		{"return r == resources and Cluster == nil", "true"},
		{"return getResource(r, 'App').kind", "Deployment"},
		{"return getLabel(r.App, 'tier') .. getAnnotation(r.App, 'note')", "ab"},
		{"return getLabel({}, 'tier')", "nil"},
		{"return select(2, getLabel(r.App))", "expected 2 arguments (table, key)"},
		{"return base64Decode(base64Encode('a\\0b')) == 'a\\0b'", "true"},
		{"return select(2, base64Encode(''))", "provided string is empty"},
		{"return base64Decode('%')", "nil"},
	};
	check_results(CASES, SV_COUNT(CASES));
}

TEST(modules_answer_as_in_the_controller)
{
	static const char *const CASES[][2] = {
		{"return json.encode({a = {}, b = '<', c = 1e21})",
		 "{\"a\":[],\"b\":\"\\u003c\",\"c\":1e+21}"},
		{"return json.encode({1, a = 2})", "nil"},
		{"return json.encode({[1] = 1, [3] = 3})", "nil"},
		{"local t = {} return json.encode({t, t})", "nil"},
		{"return json.encode({f = print})", "nil"},
		{"return #json.decode('[1, null, [2]]')", "2"},
		{"return json.decode('{')", "nil"},
		{"return json.toYAML(json.fromYAML('b: [1, yes]\\na: x'))",
		 "a: x\nb:\n- 1\n- true\n"},
		{"return json.fromYAML('a: [')", "nil"},
		{"return strings.Join({'a', 1, 'b'}, '')", "ab"},
		{"return strings.Join(strings.Split('a,b', ','), '+')", "a+b"},
		{"return strings.ReplaceAll(strings.TrimPrefix('v1.2', 'v'), '.', '-')", "1-2"},
		{"return strings.Index('abc', 'c') .. strings.Index('a', 'z')", "2-1"},
		{"return strings.Count('cheese', 'e') .. strings.Count('five', '')", "35"},
		{"return #strings.Fields(' a  b\\t') .. strings.Compare('a', 'b')", "2-1"},
		{"return strings.EqualFold('Été', 'éTÉ')", "true"},
		{"return sprig.trunc(3, sprig.kebabcase('MyApp'))", "my-"},
		{"return sprig.semverCompare('>=1.30', 'v1.34.1')", "true"},
		{"return sprig.regexMatch('(', 'a')", "nil"},
		{"return #sprig.regexFindAll('z', 'a', -1)", "0"},
	};
	check_results(CASES, SV_COUNT(CASES));
}

TEST(the_standard_library_follows_gopher_lua)
{
	static const char *const CASES[][2] = {
		{"return 1 / 3", "0.3333333333333333"},
		{"return 2 ^ 53", "9007199254740992"},
		{"return string.format('%d|%5.1f|%s|%v|%s|%q|%i%%', 2.9, 2, true, 3, nil, 'a\\n', "
		 "'7')",
		 "2|  2.0|true|3|nil|\"a\\n\"|7%"},
		{"return ('é'):upper() .. ('ab'):rep(2)", "Éabab"},
		{"local t = {'b', 'c'} table.insert(t, 1, 'd') table.sort(t) return "
		 "table.concat(t)",
		 "bcd"},
		{"return select(2, xpcall(function() error({}) end, type))", "table"},
		{"return select(3, xpcall(function() return 1, 2 end, type))", "2"},
		{"print('unseen') return require('table') == table", "true"},
	};
	check_results(CASES, SV_COUNT(CASES));
}

/* The answers were recorded from gopher-lua 1.1.2. */
TEST(tables_and_operators_answer_as_in_gopher_lua)
{
	sv_auto_error err = {0};
	sv_auto_buffer text = {0};
	assert_true(sv_file_read("lua/gopher_answers.jsonl", SV_FILE_LIMIT, &text, &err));
	json_auto_t *lines = sv_json_split(text.data, '\n');
	assert_true(json_array_size(lines) > 0);
	sv_json_each(line, lines) {
		json_auto_t *item =
			sv_json_parse(json_string_value(line), json_string_length(line), &err);
		const char *const cases[][2] = {
			{sv_text_at(item, "body"), sv_text_at(item, "want")}};
		if (sv_true_at(item, "error"))
			check_failures(cases, 1, SV_RENDER_FAILED);
		else
			check_results(cases, 1);
	}
}

#define MAP "local m, s = json.decode('{\"a\":1,\"b\":1,\"c\":2,\"d\":1,\"e\":1}'), '' "
#define MANY "local t = {} for i = 1, 30 do t[i] = {n = i % 2, i = i} end "

TEST(what_is_left_to_chance_matters_only_if_the_objects_show_it)
{
	static const char *const KNOWN[][2] = {
		{MAP "for k, v in pairs(m) do s = s .. k .. ': ' .. v .. '\\n' end return s",
		 "a: 1\nb: 1\nc: 2\nd: 1\ne: 1\n"},
		{"local s = '' for k in pairs(r.App.metadata) do s = s .. '---\\nkind: ' .. k .. "
		 "'\\n' end return s",
		 "---\nkind: annotations\n---\nkind: labels\n---\nkind: name\n"},
		{MAP "local t = {} for k in pairs(m) do t[#t + 1] = k end table.sort(t) return "
		     "table.concat(t)",
		 "abcde"},
		{MAP
		 "local t = {} for k, v in pairs(m) do t[k] = v end return json.encode(t):len()",
		 "31"},
		{MAP "return next(m) ~= nil", "true"},
		{"local m = r.App.metadata.labels m.z = 1 m.a = 2 m.tier = 3 return keys(m)",
		 "tierza"},
		{MANY "table.sort(t, function(a, b) return a.n < b.n end) return t[1].n .. t[30].n",
		 "01"},
	};
	static const char *const UNKNOWN[][2] = {
		{MAP "return keys(m)", "sort the keys"},
		{MAP "return select(2, next(m))", "main.lua:2: pairs and next"},
		{MAP "for k, v in pairs(m) do s = v end return s", "sort the keys"},
		{MAP "for k in pairs(m) do s = s .. '- ' .. k .. '\\n' end return 'list:\\n' .. s",
		 "sort the keys"},
		{MAP "local t = {} for k in pairs(m) do t[k] = 1 end return keys(t)",
		 "sort the keys"},
		{MAP "assert(next(m) ~= 'd')", "sort the keys"},
		{MANY "table.sort(t, function(a, b) return a.n < b.n end) return t[1].i",
		 "table.sort"},
		{"return tostring({})", "address"},
		{"return ('%s'):format(print)", "address"},
		{"return select(2, pcall(function() return r.Nope.kind end))",
		 "the text of an error"},
		{"return select(2, json.decode('{'))", "the text of an error"},
		{"return math.floor(math.log10(1000))", "last digit"},
	};
	check_results(KNOWN, SV_COUNT(KNOWN));
	check_failures(UNKNOWN, SV_COUNT(UNKNOWN), SV_UNSUPPORTED);
}

TEST(large_honest_loops_fit_the_limits)
{
	static const char *const CASES[][2] = {
		{"local t, m, n = {}, {}, 0 for i = 1, 20000 do t[#t + 1] = i * 7 % 1000 m['k' .. "
		 "i] = {i} end "
		 "table.sort(t) for k in pairs(m) do n = n + 1 end while #t > 0 do t[#t] = nil end "
		 "return n",
		 "20000"},
	};
	check_results(CASES, SV_COUNT(CASES));
}

TEST(patterns_match_as_in_lua)
{
	static const char *const CASES[][2] = {
		{"return table.concat({('v1.34.2'):match('^v(%d+)%.(%d+)')}, ' ')", "1 34"},
		{"return table.concat({('a=bc'):find('=(%a)()')}, ' ')", "2 3 b 4"},
		{"return ('a.b'):find('.', 1, true) .. ('abab'):find('a', -2)", "23"},
		{"return ('  a b '):match('^%s*(.-)%s*$')", "a b"},
		{"return ('f(a(b))c'):match('%b()')", "(a(b))"},
		{"return ([[x='a\"b']]):match([[(['\"]).-%1]])", "'"},
		{"return ('a-b]'):match('[^a-c%-]') .. ('color'):match('colou?r')", "]color"},
		{"return ('abc'):match('^b')", "nil"},
		{"local s = '' for k, v in ('a=1,b=2'):gmatch('(%w+)=(%w+)') do s = s .. v .. k "
		 "end return s",
		 "1a2b"},
		{"return ('abc'):gsub('', '-')", "-a-b-c-"},
		{"return ('aaa'):gsub('^a', '%0%%')", "a%aa"},
		{"return ('a b c'):gsub('%S', {a = 'x'}) .. ('a b'):gsub('%a', string.upper, 1)",
		 "x b cA b"},
	};
	check_results(CASES, SV_COUNT(CASES));
}

TEST(mistakes_fail_with_their_line)
{
	static const char *const CASES[][2] = {
		{"return r.Nope.kind", "main.lua:2: attempt to index"},
		{"return 'a' .. r.App.nope",
		 "main.lua:2: attempt to concatenate 'nope' (a nil value)"},
		{"local t = {\na = 1,\n} t.b.c = 1",
		 "main.lua:4: attempt to index 'b' (a nil value)"},
		{"return +", "main.lua:2: "},
		{"error({})", "not a string"},
		{"require('socket')", "module socket not found"},
		{"return ('a'):match('[a')", "malformed pattern"},
		{"return ('a'):match('(a')", "unfinished capture"},
		{"return ('a'):match('%1')", "invalid capture index"},
		{"return strings.Repeat('a', -1)", "Repeat: negative count"},
		{"return strings.ToUpper(nil)", "string expected"},
		{"return '\\0'", "NUL byte"},
	};
	check_failures(CASES, SV_COUNT(CASES), SV_RENDER_FAILED);
}

TEST(what_reaches_outside_is_unsupported_even_under_pcall)
{
	static const char *const CASES[][2] = {
		{"return os.time()", "main.lua:2: os.time is not available"},
		{"return pcall(function() return io.open('file') end)", "io.open"},
		{"return pcall(loadstring, 'return 1')", "loadstring"},
		{"return dofile('file')", "dofile"},
		{"return require('os').getenv('HOME')", "os.getenv"},
		{"return debug.sethook()", "debug.sethook"},
		{"return string.dump(body)", "string.dump"},
		{"return math.random(9)", "math.random"},
		{"return sprig.randInt(1, 9)", "sprig.randInt"},
		{"return require('runes').IsSpace(32)", "runes.IsSpace"},
		{"for i = 1, 2 do goto next ::next:: end", "goto"},
	};
	check_failures(CASES, SV_COUNT(CASES), SV_UNSUPPORTED);
}

TEST(runaway_scripts_meet_a_limit)
{
	static const char *const CASES[][2] = {
		{"while true do pcall(function() while true do end end) end",
		 "main.lua:2: the script"},
		{"local function spin() while true do end end xpcall(spin, spin)", "the script"},
		{"local s = 'x' while true do s = s .. s end", "MiB of memory"},
		{"return (''):rep(2 ^ 30)", "steps"},
		{"local t = {[2 ^ 25] = 1} for i = 1, 99 do table.insert(t, 1, i) end",
		 "the script"},
		{"return ('a'):rep(99):match(('a*'):rep(30) .. 'b')", "the script"},
		{"return ('a'):match(('b?'):rep(9999))", "repeated parts"},
		{"local t = {} for i = 1, 5000 do t = {t} end return json.encode(t)",
		 "levels deep"},
		{"return strings.Repeat('ab', 2 ^ 40)", "MiB"},
	};
	check_failures(CASES, SV_COUNT(CASES), SV_LIMIT);
}

TEST(a_content_script_yields_its_resources_field)
{
	static const char *const RESULTS[][2] = {
		{"", ""},
		{"function evaluate() return {} end", ""},
		{"function evaluate() return {Resources = 'a'} end", "a"},
		{"function evaluate() return {Resources = 'a', resources = 'b'} end", "b"},
	};
	static const char *const FAILURES[][2] = {
		{"x = 1", "no function evaluate"},
		{"function evaluate() return 'a' end", "must return a table"},
		{"function evaluate() return {'a'} end", "must return a table"},
		{"function evaluate() return {resources = {}} end", "a string as resources"},
		{"\033Lua", "not Lua source"},
	};
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(RESULTS); i++) {
		sv_auto_free char *result = render(RESULTS[i][0], &err);
		assert_true(sv_equal(result, RESULTS[i][1]));
	}
	for (size_t i = 0; i < SV_COUNT(FAILURES); i++) {
		assert_null(render(FAILURES[i][0], &err));
		assert_contains(err.text, FAILURES[i][1]);
	}
	struct sv_lua_script script = {"main.lua", "function evaluate() return helper() end",
				       "local function helper() return {resources = 'c'} end\n"};
	sv_auto_free char *helped = sv_lua_render(&script, NULL, &(bool){false}, &err);
	assert_true(sv_equal(helped, "c"));
}

static void check_health(const char *text, const char *object, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *input = object ? document(object) : NULL;
	json_auto_t *verdict =
		sv_lua_check_health(&(struct sv_lua_script){"ready", text}, input, &err);
	if (verdict)
		assert_document(verdict, expected);
	else
		assert_string_equal(err.text, expected);
}

TEST(a_health_script_yields_a_verdict)
{
	const char *ready = "function evaluate(o) return {healthy = o.ready == obj.wanted,"
			    " message = o.ready .. ' ready'} end";
	check_health(ready, "{ready: 2, wanted: 2}", "{healthy: true, message: 2 ready}");
	check_health(ready, "{ready: 1, wanted: 2}", "{healthy: false, message: 1 ready}");
	check_health("function evaluate(o) return {healthy = false, message = (next(o))} end",
		     "{a: 1, b: 2}", "{healthy: false, message: a}");
	check_health(
		"function evaluate(o) return {healthy = next(o) == 'a'} end", "{a: 1, b: 2}",
		"ready:1: pairs and next go through an object's keys in another order on every "
		"run, and the result shows it; sort the keys first");
	check_health("", "{}", "{healthy: true, message: ''}");
	check_health("function evaluate() return {} end", "{}", "{healthy: false, message: ''}");
	check_health("function evaluate(o) return {healthy = o == nil} end", NULL,
		     "{healthy: true, message: ''}");
	check_health("function evaluate() return {healthy = 'yes'} end", "{}",
		     "ready: evaluate must return a boolean as healthy, not a string");
	check_health("function evaluate() return {healthy = not metrics.errors} end", "{}",
		     "ready:1: the metric errors is not available outside the controller");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(objects_arrive_as_sveltos_converts_them),
		cmocka_unit_test(modules_answer_as_in_the_controller),
		cmocka_unit_test(the_standard_library_follows_gopher_lua),
		cmocka_unit_test(tables_and_operators_answer_as_in_gopher_lua),
		cmocka_unit_test(what_is_left_to_chance_matters_only_if_the_objects_show_it),
		cmocka_unit_test(large_honest_loops_fit_the_limits),
		cmocka_unit_test(patterns_match_as_in_lua),
		cmocka_unit_test(mistakes_fail_with_their_line),
		cmocka_unit_test(what_reaches_outside_is_unsupported_even_under_pcall),
		cmocka_unit_test(a_content_script_yields_its_resources_field),
		cmocka_unit_test(a_health_script_yields_a_verdict),
		cmocka_unit_test(runaway_scripts_meet_a_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
