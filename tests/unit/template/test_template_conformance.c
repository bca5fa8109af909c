/* Runs the cases that $SVELTOS_CONFORMANCE_DIR holds. */
#include "../support.h"
#include "base/text.h"
#include "template_cases.h"

#define EXIT_SKIPPED 77

TEST(every_case_is_exact_or_left_out)
{
	sv_auto_free char *path =
		sv_format("%s/corpus/templates.jsonl", getenv("SVELTOS_CONFORMANCE_DIR"));
	check_template_cases(path, NULL);
}

int main(void)
{
	if (sv_empty(getenv("SVELTOS_CONFORMANCE_DIR")))
		return EXIT_SKIPPED;
	const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_is_exact_or_left_out)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
