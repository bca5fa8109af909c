#include "support.h"

#include <string.h>

#include "doc/regex.h"
#include "samples.h"

#define auto_regex sv_auto(sv_regex_freep) struct sv_regex

/* `expected` lists the start and end of each group of each match. */
static void assert_found(const char *pattern, const char *text, const char *expected)
{
	sv_auto_error err = {0};
	auto_regex *regex = sv_regex_compile(pattern, &err);
	assert_non_null(regex);
	sv_auto(sv_matches_clear) struct sv_matches matches = {0};
	assert_true(sv_regex_find(regex, text, strlen(text), SIZE_MAX, &matches, &err));
	json_auto_t *offsets = json_array();
	for (size_t i = 0; i < matches.count * sv_regex_groups(regex); i++) {
		json_array_append_new(offsets, json_integer((json_int_t)matches.spans[i].start));
		json_array_append_new(offsets, json_integer((json_int_t)matches.spans[i].end));
	}
	assert_document(offsets, expected);
}

TEST(matches_are_those_that_go_finds)
{
	assert_found("a*", "baaé", "[0,0, 1,3, 5,5]");
	assert_found("(a)|(b)", "b", "[0,1, -1,-1, 0,1]");
	assert_found("^*a", "ba", "[1,2]");
	assert_found("[\\s-z]+\\S", "a -z\v", "[1,5]");
	assert_found("a$", "a\n", "[]");
	assert_found("[\\w-.]+", "a-b.c", "[0,5]");
	assert_found("a{,2}", "aa{,2}", "[1,6]");
	assert_found("[][:digit:]]\\Q.*\\E", "].*", "[0,3]");
	assert_found("a.b",
		     "a\xff"
		     "b",
		     "[0,3]");
	assert_found("\\s", "\v ", "[1,2]");
}

TEST(groups_have_names)
{
	sv_auto_error err = {0};
	auto_regex *regex = sv_regex_compile("(a)(?P<second>b)", &err);
	assert_int_equal(sv_regex_group_named(regex, "second"), 2);
	assert_int_equal(sv_regex_group_named(regex, "third"), -1);
}

TEST(what_go_lacks_is_refused)
{
	static const char *const patterns[] = {"(?=a)",   "(?<!a)b", "(a)\\1", "a++",
					       "(*UCP)a", "(?R)",    "\\K",    "a{1001}",
					       "(",       "a\\",     "*"};
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(patterns); i++) {
		assert_null(sv_regex_compile(patterns[i], &err));
		assert_int_equal(err.code, SV_INVALID);
	}
}

TEST(too_much_work_is_an_error_and_never_a_mismatch)
{
	static const char *const patterns[] = {"^(a+)+\\d", "a*[bc]"};
	sv_auto_free char *text = repeated("a", 100000);
	for (size_t i = 0; i < SV_COUNT(patterns); i++) {
		sv_auto_error err = {0};
		auto_regex *regex = sv_regex_compile(patterns[i], &err);
		assert_false(sv_regex_match(regex, text, strlen(text), &(bool){false}, &err));
		assert_int_equal(err.code, SV_LIMIT);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_are_those_that_go_finds),
		cmocka_unit_test(groups_have_names),
		cmocka_unit_test(what_go_lacks_is_refused),
		cmocka_unit_test(too_much_work_is_an_error_and_never_a_mismatch),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
