#include "facts.h"
#include "support.h"

TEST(durations_are_read_as_go_reads_them_or_as_seconds)
{
	static const struct {
		const char *text;
		long ms; /* negative when it is refused */
	} rows[] = {
		{"0", 0},       {"90", 90000}, {"1m30s", 90000}, {"1.5h", 5400000},
		{"250ms", 250}, {"1ns", 1},    {"", -1},         {"+", -1},
		{"-1s", -1},    {"1d", -1},    {"1e3s", -1},     {"9999999999h", -1},
	};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *request =
			json_pack("{ss ss}", "command", "health", "timeout", rows[i].text);
		struct sv_options options;
		sv_auto_error err = {0};
		bool read = sv_options_parse(&options, request, &err);
		if ((read ? options.timeout.ms : -1) != rows[i].ms)
			fail_msg("\"%s\" gave %ld: %s", rows[i].text, options.timeout.ms,
				 sv_or(err.text, ""));
	}
}

TEST(an_absent_flag_has_its_default)
{
	json_auto_t *request = json_object();
	struct sv_options options = options_of("reconcile", request);
	assert_int_equal(options.max_concurrent, 5);
	assert_int_equal(options.timeout.ms, 300000);
	assert_false(options.timeout.given);
	assert_null(options.namespace);
}

TEST(a_command_that_works_for_another_gets_only_the_flags_of_both)
{
	json_auto_t *request =
		document("{selector: env=prod, force: true, allowRemote: true, arguments: [web]}");
	struct sv_options options = options_of("reconcile", request);
	struct sv_options drift = sv_options_for(&options, &sv_command_drift);
	assert_string_equal(drift.selector, "env=prod");
	assert_document(drift.arguments, "[web]");
	assert_true(drift.allow_remote);
	assert_false(drift.force);
	struct sv_options diff = sv_options_for(&options, &sv_command_diff);

	assert_int_equal(diff.unified, 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_are_read_as_go_reads_them_or_as_seconds),
		cmocka_unit_test(an_absent_flag_has_its_default),
		cmocka_unit_test(a_command_that_works_for_another_gets_only_the_flags_of_both),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
