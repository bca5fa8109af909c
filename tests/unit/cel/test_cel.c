#include "../support.h"
#include "base/buffer.h"
#include "cel/cel.h"

/* SV_OK only if the rule gives a bool. */
static bool outcome(const char *text, const json_t *resource, struct sv_error *err)
{
	sv_auto(sv_cel_freep) struct sv_cel *rule = sv_cel_compile(text, SV_WORDS("resource"), err);
	bool holds = false;
	return rule && sv_cel_test(rule, &resource, &holds, err) && holds;
}

TEST(rules_come_out_as_in_cel_go)
{
	static const struct {
		const char *name;
		enum sv_code code;
	} groups[] = {{"holds"},
		      {"is_false"},
		      {"fails", SV_RENDER_FAILED},
		      {"invalid", SV_INVALID},
		      {"unsupported", SV_UNSUPPORTED}};
	json_auto_t *all = table("cel/cases.yaml");
	const json_t *cases = json_array_get(all, 0);
	for (size_t i = 0; i < SV_COUNT(groups); i++) {
		assert_true(json_array_size(sv_at(cases, groups[i].name)));
		sv_json_each(row, sv_at(cases, groups[i].name)) {
			const char *text =
				json_string_value(groups[i].code ? json_array_get(row, 0) : row);
			sv_auto_error err = {0};
			if (outcome(text, sv_at(cases, "resource"), &err) != (i == 0) ||
			    err.code != groups[i].code ||
			    (err.code &&
			     !sv_contains(err.text, json_string_value(json_array_get(row, 1)))))
				fail_msg("%s: %s\n%s", groups[i].name, text, sv_or(err.text, ""));
		}
	}
}

TEST(an_error_quotes_no_value)
{
	json_auto_t *resource = document("{key: '(canary'}");
	const char *const *rules = SV_WORDS(
		"resource[resource.key]", "'a'.matches(resource.key)", "int(resource.key) > 0",
		"timestamp(resource.key) > timestamp(0)", "resource.key",
		"timestamp(0).getHours(resource.key) > 0", "{resource.key: 1, resource.key: 2}");
	for (; *rules; rules++) {
		sv_auto_error err = {0};
		outcome(*rules, resource, &err);
		if (!err.code || sv_contains(err.text, "canary"))
			fail_msg("%s: %s", *rules, sv_or(err.text, "no error"));
	}
}

static char *nested(const char *before, const char *middle, const char *after, size_t times)
{
	struct sv_buffer text = {0};
	for (size_t i = 0; i < times; i++)
		sv_buffer_add(&text, before);
	sv_buffer_add(&text, middle);
	for (size_t i = 0; i < times; i++)
		sv_buffer_add(&text, after);
	return sv_buffer_take(&text);
}

TEST(size_depth_work_and_memory_are_limited)
{
	static const struct {
		const char *before, *middle, *after;
		size_t times;
		const char *message;
	} rows[] = {
		{"true && ", "true", "", 10000, "longer than"},
		{"(", "true", ")", 20000, "levels deep"},
		{"", "1", "+1", 20000, "levels deep"},
		{"", "resource", ".a", 20000, "levels deep"},
		{"resource.all(x, ", "true", ")", 12, "steps"},
		{"", "['ab']", ".map(x, x + x)", 40, "more than"},
		{"", "[1]", ".map(x, {x: x})", 60, "more than"},
	};
	json_auto_t *resource = document("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]");
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		sv_auto_free char *text =
			nested(rows[i].before, rows[i].middle, rows[i].after, rows[i].times);
		sv_auto_error err = {0};
		outcome(text, resource, &err);
		assert_int_equal(err.code, SV_LIMIT);
		assert_contains(err.text, rows[i].message);
	}
	sv_auto_free char *flat = nested("false || ", "true", "", 5000);
	sv_auto_error err = {0};
	assert_true(outcome(flat, resource, &err));
}

TEST(a_rule_of_a_crd_refuses_only_what_no_schema_could_excuse)
{
	static const struct {
		const char *rule;
		bool refuses;
	} rows[] = {
		{"self.count > 2", true},
		{"self.count <= 2", false},
		{"self.absent == 1", true},
		{"self.all.all(x, x.matches('^a'))", true},
		{"self.count == oldSelf.count", true},
		{"self.all == oldSelf.all", false},
		{"self.all + oldSelf.all == self.all", false},
		{"self.wait < '1h'", false},
		{"self.wait == duration('90s')", false},
		{"self.wait > duration('1s')", false},
		{"self.count / oldSelf.count > 0", false},
		{"self.a__dash__b == 1", false},
		{"self.wait.upperAscii() == ''", false},
	};
	json_auto_t *self = document("{count: 2, all: [a, b], wait: 90s, a-b: 1}");
	json_auto_t *old = document("{count: 3, all: [b, a]}");
	for (size_t i = 0; i < SV_COUNT(rows); i++)
		if (sv_cel_refuses(rows[i].rule, self, old) != rows[i].refuses)
			fail_msg("%s", rows[i].rule);
	assert_false(sv_cel_refuses("false && self == oldSelf", self, NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_come_out_as_in_cel_go),
		cmocka_unit_test(an_error_quotes_no_value),
		cmocka_unit_test(size_depth_work_and_memory_are_limited),
		cmocka_unit_test(a_rule_of_a_crd_refuses_only_what_no_schema_could_excuse),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
