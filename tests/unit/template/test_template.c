#include <pthread.h>

#include "../support.h"
#include "base/text.h"
#include "template/template.h"
#include "template_cases.h"

#define THREADS 4
#define ROOT                                                                                       \
	"Cluster: {metadata: {name: edge, labels: {version: v1+k3s, b: c}}}\n"                     \
	"ClusterName: edge\n"                                                                      \
	"MgmtResources:\n"                                                                         \
	"  App: {kind: Deployment, metadata: {name: web, uid: u1}, spec: {replicas: 2}}\n"         \
	"  Login: {apiVersion: v1, kind: Secret, metadata: {name: login-name},\n"                  \
	"          data: {password: Y2FuYXJ5LW9uZS9jYW5hcnktdHdv,\n"                               \
	"                 config: dG9rZW46IGNhbmFyeS10aHJlZQ==}}\n"

static char *render_once(const char *name, const char *text, enum sv_template_dialect dialect,
			 struct sv_template_data *data, struct sv_error *err)
{
	sv_auto(sv_template_freep) struct sv_template *template =
		sv_template_parse(name, text, strlen(text), dialect, err);
	sv_auto_buffer out = {0};
	if (!template || !sv_template_execute(template, data, &out, err))
		return NULL;
	return sv_buffer_take(&out);
}

static char *render(const char *text, enum sv_template_dialect dialect, struct sv_error *err)
{
	json_auto_t *root = document(ROOT);
	sv_auto(sv_template_data_freep) struct sv_template_data *data = sv_template_data_new(root);
	return render_once("web.yaml", text, dialect, data, err);
}

/* For a failure, the second of each pair is a part of the message. */
static void check(enum sv_template_dialect dialect, enum sv_code code, const char *const cases[][2],
		  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		sv_auto_error err = {0};
		sv_auto_free char *result = render(cases[i][0], dialect, &err);
		if (err.code != code ||
		    !(result ? sv_equal(result, cases[i][1]) : sv_contains(err.text, cases[i][1])))
			fail_msg("%s\nwant: %s\ngot:  %s", cases[i][0], cases[i][1],
				 result ? result : err.text);
	}
}

/* The answers were recorded from Go 1.26 with Sprig 3.3.0. */
TEST(the_language_and_its_functions_answer_as_in_go)
{
	json_auto_t *data = document("{s: hello, i: 42, 'n': null, l: [a, b, c], el: [],"
				     " m: {a: 1, b: 2.5, c: x}}");
	check_template_cases("template/go_answers.jsonl", data);
}

TEST(content_sees_the_controllers_struct_and_resources)
{
	static const char *const CASES[][2] = {
		{"{{ .Cluster.metadata.name }} {{ .InfrastructureProvider }}", "edge map[]"},
		{"{{ toJson .KubeadmControlPlane }} {{ index .MgmtResources `No` }}", "null map[]"},
		{"{{ .MgmtResources.App.metadata.uid }} {{ (getResource `App`).metadata }}"
		 " {{ .MgmtResources.App.metadata }}",
		 "u1 map[name:web] map[name:web]"},
		{"{{ getField `App` `spec.replicas` | typeOf }}{{ getField `App` `kind.x` }}",
		 "int64"},
		{"{{ copy `No` }}{{ setField `App` `kind.x` true }}{{ getResource `No` | len }}",
		 "0"},
		{"{{ $_ := removeField `App` `metadata` }}{{ setField `App` `spec.a.b` (int64 1) "
		 "}}",
		 "kind: Deployment\nspec:\n  a:\n    b: 1\n  replicas: 2"},
		{"{{ chainRemoveField (chainSetField dict `a.b` `c`) `a.b` }}", "map[a:map[]]"},
		{"{{ if false }}{{ now }}{{ end }}{{ keys .Cluster.metadata | sortAlpha }}",
		 "[labels name]"},
	};
	check(SV_TEMPLATE_CONTENT, SV_OK, CASES, SV_COUNT(CASES));
}

TEST(reference_names_are_escaped_as_html)
{
	static const char *const CASES[][2] = {
		{"a+{{ .Cluster.metadata.labels.version }}", "a+v1&#43;k3s"},
		{"{{ .ClusterName }}{{ .ClusterNamespace }}{{ index .Cluster `absent` }}", "edge"},
	};
	static const char *const FAILURES[][2] = {
		{"{{ getResource `App` }}", "function \"getResource\" not defined"},
		{"{{ .MgmtResources }}", "can't evaluate field MgmtResources"},
	};
	static const char *const UNSUPPORTED[][2] = {{"<a {{ 1 }}", "read as HTML"}};
	check(SV_TEMPLATE_REFERENCE, SV_OK, CASES, SV_COUNT(CASES));
	check(SV_TEMPLATE_REFERENCE, SV_RENDER_FAILED, FAILURES, SV_COUNT(FAILURES));
	check(SV_TEMPLATE_REFERENCE, SV_UNSUPPORTED, UNSUPPORTED, SV_COUNT(UNSUPPORTED));
}

TEST(errors_give_name_line_and_column)
{
	static const char *const CASES[][2] = {
		{"a\n  {{ .Cluster.spec }}", "web.yaml:2:14: map has no entry for key \"spec\""},
		{"\n\n{{ include `x` }}", "web.yaml:3:4: function \"include\" not defined"},
		{"{{ if 1 }}\n", "web.yaml:1:4: this if has no {{end}}"},
		{"{{ 1 | print | fail }}", "web.yaml:1:16: fail: 1"},
		{"{{ indent (add 1) `a` }}", "expected int, got int64; convert it with int"},
		{"{{ setField `App` `spec.replicas` 3 }}", "cannot deep copy int"},
		{"{{ .Cluster.a-b }}", "with index"},
	};
	check(SV_TEMPLATE_CONTENT, SV_RENDER_FAILED, CASES, SV_COUNT(CASES));
}

TEST(what_cannot_be_reproduced_is_named)
{
	static const char *const CASES[][2] = {
		{"{{ env `HOME` }}", "web.yaml:1:4: env: "},
		{"{{ now | date `2006` }}", ": now: "},
		{"{{ randAlpha 5 }}", ": randAlpha: "},
		{"{{ encryptAES `key` `text` }}", "web.yaml:1:4: encryptAES: "},
		{"{{ (fromYaml `[`).Error }}", ": fromYaml: the text cannot be parsed"},
		{"{{ fromToml `a = {}\n[a.b]` }}", ": fromToml: toml: line 2: "},
		{"{{ date `2006` `text` }}", ": date: "},
		{"{{ toDate `` `` | durationRound }}", ": durationRound: "},
		{"{{ keys .Cluster.metadata | uniq | join `,` }}", "sortAlpha"},
		{"{{ range keys .Cluster.metadata }}{{ . }}{{ end }}", "sortAlpha"},
		{"{{ values .Cluster.metadata.labels | toJson }}", "sortAlpha"},
	};
	check(SV_TEMPLATE_CONTENT, SV_UNSUPPORTED, CASES, SV_COUNT(CASES));
}

#define FIVE "{{ $m := dict `a` 1 `b` 1 `c` 2 `d` 1 `e` 1 }}"

TEST(the_order_of_a_map_matters_only_if_the_objects_show_it)
{
	static const char *const KNOWN[][2] = {
		{FIVE "{{ range keys $m }}{{ . }}: x\n{{ end }}", "a: x\nb: x\nc: x\nd: x\ne: x\n"},
		{"{{ range keys (dict `a` 1 `b` 2) }}---\nkind: {{ . }}\n{{ end }}",
		 "---\nkind: a\n---\nkind: b\n"},
		{"|\n{{ range keys (dict `a` 1 `b` 2) }} {{ . }}: x\n{{ end }}",
		 "|\n a: x\n b: x\n"},
		{FIVE "{{ $n := 0 }}{{ range values $m }}{{ $n = add $n . }}{{ end }}{{ $n }}",
		 "6"},
		{FIVE "{{ range keys $m }}{{ if eq . `c` }}found{{ end }}{{ end }}", "found"},
		/* Each trial starts from the same data, and only one of them leaves its changes. */
		{FIVE "{{ range keys $m }}{{ $_ := set $.Cluster `n` (add1 (get $.Cluster `n`)) }}"
		      "{{ end }}{{ .Cluster.n }} {{ len .Cluster }} {{ len .Cluster.metadata }}"
		      "{{ $_ := unset .Cluster.metadata `name` }}",
		 "5 2 2"},
	};
	static const char *const UNKNOWN[][2] = {
		{FIVE "{{ $s := `` }}{{ range keys $m }}{{ $s = print $s . }}{{ end }}{{ $s }}",
		 "sortAlpha"},
		{FIVE "{{ values $m | first }}", "sortAlpha"},
		{FIVE "list:\n{{ range keys $m }}- {{ . }}\n{{ end }}", "sortAlpha"},
		{FIVE "{{ if eq (keys $m | last) `b` }}{{ fail `` }}{{ end }}", "sortAlpha"},
		{"{{ $m := dict `a` 1 `b` 2 }}{{ range $i, $k := keys $m }}"
		 "{{ $k }}: {{ index (values $m) $i }}\n{{ end }}",
		 "sortAlpha"},
	};
	static const char *const FAILING[][2] = {
		{FIVE "{{ range keys $m }}{{ fail . }}{{ end }}", "fail: a"}};
	check(SV_TEMPLATE_CONTENT, SV_OK, KNOWN, SV_COUNT(KNOWN));
	check(SV_TEMPLATE_CONTENT, SV_UNSUPPORTED, UNKNOWN, SV_COUNT(UNKNOWN));
	check(SV_TEMPLATE_CONTENT, SV_RENDER_FAILED, FAILING, SV_COUNT(FAILING));
}

TEST(runaway_templates_meet_a_limit)
{
	sv_auto_free char *nested = sv_alloc(100000, 1);
	memset(nested, '(', 99999);
	nested[0] = nested[1] = '{';
	const char *const cases[][2] = {
		{nested, "levels deep"},
		{"{{ define `a` }}{{ template `a` }}{{ end }}{{ template `a` }}", "levels deep"},
		{"{{ $d := dict }}{{ set $d `self` $d }}", "levels deep"},
		{"{{ range 9000000000 }}{{ end }}", "steps"},
		{"{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ toYaml $l }}",
		 "steps"},
		{"{{ repeat 9000000000 `ab` }}", "a text of more than"},
		{"{{ until 9000000000 }}", "memory"},
		{"{{ print `a = ` (repeat 100000 `[`) | fromToml }}", "levels deep"},
		{"{{ print (repeat 100000 `a.`) `a = 1` | fromToml | toToml }}", "levels deep"},
		{"{{ range 99999 }}{{ dateInZone `` 0 `Asia/Tokyo` }}{{ end }}", "steps"},
	};
	check(SV_TEMPLATE_CONTENT, SV_LIMIT, cases, SV_COUNT(cases));
}

TEST(large_honest_loops_fit_the_limits)
{
	static const char *const CASES[][2] = {
		{"{{ $l := list }}{{ $d := dict }}{{ range 50000 }}{{ $l = append $l (print .) }}"
		 "{{ $_ := set $d (print .) . }}{{ end }}{{ uniq $l | len }} {{ len $d }}",
		 "50000 50000"},
	};
	check(SV_TEMPLATE_CONTENT, SV_OK, CASES, SV_COUNT(CASES));
}

TEST(changes_last_across_sections_and_leave_the_json_alone)
{
	json_auto_t *root = document(ROOT);
	sv_auto(sv_template_data_freep) struct sv_template_data *data = sv_template_data_new(root);
	sv_auto_error err = {0};
	assert_null(render_once("first", "{{ setField `App` `spec.note` `kept` }}{{ fail `` }}",
				SV_TEMPLATE_CONTENT, data, &err));
	sv_auto_free char *second = render_once("second", "{{ getField `App` `spec.note` }}",
						SV_TEMPLATE_CONTENT, data, &err);
	assert_true(sv_equal(second, "kept"));
	assert_document(root, ROOT);
}

TEST(only_double_braces_start_an_action)
{
	assert_false(sv_template_has_actions("a: { {b} }"));
	assert_true(sv_template_has_actions("a: {{ b }}"));
}

struct shared {
	const struct sv_template *template;
	const json_t *root;
};

static void *execute_shared(void *context)
{
	const struct shared *shared = context;
	sv_auto(sv_template_data_freep) struct sv_template_data *data =
		sv_template_data_new(shared->root);
	sv_auto_buffer out = {0};
	sv_auto_error err = {0};
	for (int i = 0; i < 3; i++)
		sv_template_execute(shared->template, data, &out, &err);
	return sv_buffer_take(&out);
}

TEST(threads_share_a_template_and_its_json)
{
	const char *text = "{{ (set . `count` (add1 .count)).count }}";
	sv_auto_error err = {0};
	json_auto_t *root = document("count: 0");
	sv_auto(sv_template_freep) struct sv_template *template =
		sv_template_parse("count", text, strlen(text), SV_TEMPLATE_MAP, &err);
	struct shared shared = {template, root};
	pthread_t threads[THREADS];
	for (size_t i = 0; i < THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, execute_shared, &shared), 0);
	for (size_t i = 0; i < THREADS; i++) {
		sv_auto_free void *result = NULL;
		pthread_join(threads[i], &result);
		assert_string_equal(result, "123");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_language_and_its_functions_answer_as_in_go),
		cmocka_unit_test(content_sees_the_controllers_struct_and_resources),
		cmocka_unit_test(reference_names_are_escaped_as_html),
		cmocka_unit_test(errors_give_name_line_and_column),
		cmocka_unit_test(what_cannot_be_reproduced_is_named),
		cmocka_unit_test(the_order_of_a_map_matters_only_if_the_objects_show_it),
		cmocka_unit_test(large_honest_loops_fit_the_limits),
		cmocka_unit_test(changes_last_across_sections_and_leave_the_json_alone),
		cmocka_unit_test(only_double_braces_start_an_action),
		cmocka_unit_test(threads_share_a_template_and_its_json),
		cmocka_unit_test(runaway_templates_meet_a_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
