#include "support.h"

#include "doc/selector.h"
#include "samples.h"

#define auto_selector sv_auto(sv_selector_freep) struct sv_selector

static bool selects(const char *text, const json_t *labels)
{
	sv_auto_error err = {0};
	auto_selector *selector = sv_selector_parse(text, &err);
	assert_non_null(selector);
	return sv_selector_matches(selector, labels);
}

TEST(every_operator_of_kubectl_works)
{
	json_auto_t *labels = document("{env: prod, a.io/size: '5', blank: ''}");
	assert_true(selects(" env == prod , a.io/size>4,a.io/size<6,blank=,env,!tier", labels));
	assert_true(selects("env in (dev, prod),tier notin (web),tier!=web", labels));
	assert_true(selects("", NULL));
	assert_false(selects("tier=", labels));
	assert_false(selects("env>1", labels));
	assert_false(selects("env=prod,env=dev", labels));
}

TEST(a_mistyped_selector_is_refused_rather_than_widened)
{
	static const char *const texts[] = {"a=b,", ",",     "a b", "a in b", "a in (b", "!a=b",
					    "=b",   "a=b c", "a>x", "a=*",    "a:b",     "a===b"};
	json_auto_t *objects =
		document("[env=prod, {matchLabels: [a]}, {matchLabels: {a: true}}, "
			 "{matchExpressions: [{key: a, operator: In}]},"
			 " {matchExpressions: [{key: a, operator: in, values: [b]}]},"
			 " {matchExpressions: [{key: a, operator: Exists, values: [b]}]}]");
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		assert_null(sv_selector_parse(texts[i], &err));
		assert_contains(err.text, texts[i]);
	}
	sv_json_each(object, objects)
		assert_null(sv_selector_from_json(object, &err));
}

TEST(empty_forms_are_empty)
{
	json_auto_t *objects = document("[null, {}, {matchLabels: {}, matchExpressions: []}]");
	sv_json_each(object, objects) {
		sv_auto_error err = {0};
		auto_selector *selector = sv_selector_from_json(object, &err);
		assert_true(sv_selector_is_empty(selector));
	}
}

/* Adds a random expression, and gives whether the labels a=p and b=q meet it. */
static bool add_expression(uint64_t *seed, json_t *expressions)
{
	static const char *const operators[] = {"In", "NotIn", "Exists", "DoesNotExist"};
	static const char *const keys[] = {"a", "b", "c"};
	static const char *const texts[] = {"p", "q", ""};
	size_t choice = sample_below(seed, 4);
	size_t key = sample_below(seed, 3);
	json_t *values = json_array();
	for (size_t count = choice < 2 ? 1 + sample_below(seed, 3) : 0; count > 0; count--)
		sv_json_add_unique(values, texts[sample_below(seed, 3)]);
	bool holds = key < 2 && (choice >= 2 || sv_json_has_text(values, texts[key]));
	json_array_append_new(expressions, json_pack("{ssssso}", "key", keys[key], "operator",
						     operators[choice], "values", values));
	return holds == (choice % 2 == 0);
}

TEST(objects_and_their_text_select_alike)
{
	json_auto_t *labels = document("{a: p, b: q}");
	uint64_t seed = 3;
	for (int round = 0; round < 1000; round++) {
		json_auto_t *source = json_object();
		bool expected = true;
		for (size_t count = sample_below(&seed, 4); count > 0; count--)
			expected &= add_expression(
				&seed, sv_json_ensure_array_peek(source, "matchExpressions"));
		sv_auto_error err = {0};
		auto_selector *selector = sv_selector_from_json(source, &err);
		sv_auto_free char *text = sv_selector_format(selector);
		assert_int_equal(sv_selector_matches(selector, labels), expected);
		assert_int_equal(selects(text, labels), expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_operator_of_kubectl_works),
		cmocka_unit_test(a_mistyped_selector_is_refused_rather_than_widened),
		cmocka_unit_test(empty_forms_are_empty),
		cmocka_unit_test(objects_and_their_text_select_alike),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
