#include "support.h"

#include "base/error.h"
#include "base/text.h"

TEST(shell_words_are_quoted_only_where_needed)
{
	sv_auto_free char *plain = sv_shell_word("fleet/edge-1");
	sv_auto_free char *hostile = sv_shell_word("a'; $(id)\\");
	sv_auto_free char *empty = sv_shell_word("");
	assert_string_equal(plain, "fleet/edge-1");
	assert_string_equal(hostile, "'a'\\''; $(id)'\\\\''");
	assert_string_equal(empty, "''");
}

TEST(wrapping_an_error_keeps_its_code)
{
	sv_auto_error err = {0};
	sv_error_set(&err, SV_FORBIDDEN, "no");
	sv_error_wrap(&err, "listing %s", "pods");
	assert_string_equal(err.text, "listing pods: no");
	assert_string_equal(sv_code_reason_peek(err.code), "Forbidden");
	assert_int_equal(sv_code_from_reason("Forbidden"), SV_FORBIDDEN);
	assert_int_equal(sv_code_from_reason("forbidden"), SV_OK);
}

TEST(appending_keeps_earlier_elements)
{
	sv_auto_free int *numbers = NULL;
	size_t count = 0;
	for (int number = 0; number < 100; number++)
		*SV_APPEND(numbers, count) = number;
	assert_int_equal(count, 100);
	for (int number = 0; number < 100; number++)
		assert_int_equal(numbers[number], number);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shell_words_are_quoted_only_where_needed),
		cmocka_unit_test(wrapping_an_error_keeps_its_code),
		cmocka_unit_test(appending_keeps_earlier_elements),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
