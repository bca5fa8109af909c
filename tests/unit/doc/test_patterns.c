#include <time.h>

#include "../support.h"
#include "doc/lines/patterns.h"

TEST(the_first_line_that_fits_is_found)
{
	json_auto_t *lines = document("{'a/*-web': 7, 'a/*': 9, '*-db-*': 3, '*': 20}");
	json_auto_t *index = sv_patterns_index(lines);
	assert_int_equal(sv_patterns_find(index, "a/edge-web"), 7);
	assert_int_equal(sv_patterns_find(index, "a/edge-db-web"), 3);
	assert_int_equal(sv_patterns_find(index, "a/edge-web-2"), 9);
	assert_int_equal(sv_patterns_find(index, "b"), 20);
	assert_int_equal(sv_patterns_find(NULL, "b"), 0);
}

static clock_t time_to_find_each(int count)
{
	json_auto_t *lines = json_object();
	for (int i = 1; i <= count; i++) {
		sv_auto_free char *pattern = sv_format("shop/*-p%05d-*", i);
		json_object_set_new(lines, pattern, json_integer(i));
	}
	clock_t start = clock();
	json_auto_t *index = sv_patterns_index(lines);
	for (int i = 1; i <= count; i++) {
		sv_auto_free char *text = sv_format("shop/edge-p%05d-eu", i);
		assert_int_equal(sv_patterns_find(index, text), i);
	}
	return clock() - start;
}

TEST(the_cost_grows_with_the_patterns_and_not_with_their_square)
{
	/* Sixteen times the patterns would take 256 times as long. */
	assert_true(time_to_find_each(16000) < 100 * time_to_find_each(1000));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_line_that_fits_is_found),
		cmocka_unit_test(the_cost_grows_with_the_patterns_and_not_with_their_square),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
