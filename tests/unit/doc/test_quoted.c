#include "doc/masking/quoted.h"
#include "support.h"

TEST(only_quoted_values_are_masked)
{
	static const char *const cases[][2] = {
		{"Service \"a\" is invalid: Invalid value: \"x\\\"y\": must be",
		 "Service \"a\" is invalid: Invalid value: ***: must be"},
		{"Invalid value: []string{\"a}\", \"b\"}: no", "Invalid value: ***: no"},
		{"Invalid value: 123456: too large", "Invalid value: ***: too large"},
		{"cannot unmarshal !!str `word` into int", "cannot unmarshal !!str *** into int"},
		{"Unsupported value: \"cut short", "Unsupported value: ***"},
		{"error parsing the file", "error parsing the file"},
		{"Invalid value: ", "Invalid value: "},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *masked = sv_mask_quoted_values(cases[i][0]);
		assert_string_equal(masked, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(only_quoted_values_are_masked)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
