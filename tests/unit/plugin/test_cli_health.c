#include "../support.h"
#include "commands/health_text.h"

#define ITEM(cluster, verdict, more, cause)                                                        \
	"{cluster: fleet/" cluster ", profile: ClusterProfile/web, verdict: " verdict              \
	", message: it is down, command: look, " more "causes: [{message: it is down, " cause      \
	"}]}"

static char *printed(const json_t *report)
{
	sv_auto_out out = {.taken_at = 7200};
	cli_print_health(&out, report);
	return sv_buffer_take(&out.text);
}

static void assert_printed(const char *report_text, const char *expected)
{
	json_auto_t *report = document(report_text);
	sv_auto_free char *text = printed(report);
	assert_string_equal(text, expected);
}

// clang-format off
TEST(one_cause_folds_with_its_ages_and_one_log)
{
	assert_printed(
		"{items: [" ITEM("a", "Unhealthy", "", "since: '1970-01-01T01:55:00Z'") ", "
		ITEM("b", "Unhealthy", "", "since: '1970-01-01T00:00:00Z', pod: p, logs: [\"\\e[2Jboom\"]") "]}",
		"Unhealthy  ClusterProfile/web in fleet/a, fleet/b\n"
		"  it is down [for 5m to 2h]\n"
		"    log of p in fleet/b:\n"
		"    | \\x1b[2Jboom\n"
		"  run, for the first: look\n");
}

TEST(a_wait_names_what_it_skipped_and_how_far_it_got)
{
	assert_printed(
		"{progress: {total: 300, updated: 212, healthy: 209, failing: 3}, endedEarly: true, "
		"tolerated: 2, items: [" ITEM("a", "Unknown", "skipped: true, ", "") ", "
		ITEM("b", "Unknown", "", "final: true") ", " ITEM("c", "Unknown", "skipped: true, ", "") "]}",
		"Unknown  ClusterProfile/web in fleet/b\n"
		"  it is down [will not heal]\n"
		"  run: look\n\n"
		"Unknown (skipped)  ClusterProfile/web in fleet/a, fleet/c\n"
		"  it is down\n\n"
		"212 of 300 updated, 3 failing; --min-healthy lets 2 pass that are not healthy; "
		"the wait ended early, on a failure that will not heal\n");
}
// clang-format on

TEST(what_is_unchecked_stays_short)
{
	json_auto_t *report = json_pack("{s[]}", "items");
	for (int i = 0; i < 300; i++)
		json_array_append_new(sv_at(report, "items"),
				      json_pack("{so ss ss s[o s]}", "cluster",
						sv_json_format("fleet/c%d", i), "profile", "web",
						"verdict", "Healthy", "unchecked",
						sv_json_format("Widget w%d", i), "a metric"));
	sv_auto_free char *text = printed(report);
	assert_contains(text, ")\n  unchecked for 300 of them: a metric\n"
			      "  unchecked for 1 of them: Widget w0 [web in fleet/c0]\n");
	assert_contains(text, "unchecked: 296 more; see -o wide\n");
	assert_int_equal(sv_count_newlines(text, strlen(text)), 7);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_cause_folds_with_its_ages_and_one_log),
		cmocka_unit_test(a_wait_names_what_it_skipped_and_how_far_it_got),
		cmocka_unit_test(what_is_unchecked_stays_short),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
