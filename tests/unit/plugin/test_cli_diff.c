#include "../support.h"
#include "commands/diff_print.h"

#define GITHUB_COMMENT_LIMIT 65536

static json_t *item(const char *cluster, const char *name, const char *action, const char *diff)
{
	return json_pack("{ss ss s{ss ss} ss ss}", "cluster", cluster, "profile",
			 "ClusterProfile/web", "object", "kind", "ConfigMap", "name", name,
			 "action", action, "diff", diff);
}

TEST(diffs_fold_whatever_their_line_numbers)
{
	json_auto_t *report = json_pack(
		"{s[ooo]}", "items",
		item("f/a", "x", "Update", "--- d\n+++ p\n@@ -1 +1 @@\n-1\n+2\n"),
		item("f/b", "x", "Update", "--- d\n+++ p\n@@ -7 +7 @@\n-1\n+2\n"),
		item("f/c", "x", "Update", "--- d\n+++ p\n@@ -1 +1,2 @@\n--- 1\n+3\n+4\n"));
	json_auto_t *flags = document("stat: true");
	sv_auto_out out = {.flags = flags};
	diff_print_text(&out, report);
	assert_contains(out.text.data, "+1 -1   ClusterProfile/web   f/a, f/b\n");
	assert_contains(out.text.data, "+2 -1   ClusterProfile/web   f/c\n");
}

TEST(a_comment_fits_and_keeps_the_worst)
{
	sv_auto_buffer diff = {0};
	sv_buffer_add(&diff, "--- d\n+++ p\n@@ -1 +1 @@\n");
	for (int i = 0; i < 1000; i++)
		sv_buffer_format(&diff, "+``` line %d </details>\n", i);
	json_auto_t *report = document("{items: [], gaps: [{cluster: f/z, reason: Unreachable, "
				       "message: silent}], summary: {findings: 601}}");
	for (int i = 0; i < 600; i++) {
		sv_auto_free char *name = sv_format("a-%d", i);
		json_array_append_new(sv_at(report, "items"),
				      item("f/a", name, "Update", diff.data));
	}
	json_array_append_new(sv_at(report, "items"), item("f/a", "z|z", "Delete", ""));
	sv_auto_out out = {0};
	diff_print_markdown(&out, report);
	assert_true(out.text.length < GITHUB_COMMENT_LIMIT);
	static const char *const parts[] = {
		"Incomplete", "silent",      "| Delete | ConfigMap z\\|z",
		"````diff\n", "[cut short]", "more did not fit"};
	for (size_t i = 0; i < SV_COUNT(parts); i++)
		assert_contains(out.text.data, parts[i]);
	assert_true(sv_ends(out.text.data, "\n\n</details>\n"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(diffs_fold_whatever_their_line_numbers),
		cmocka_unit_test(a_comment_fits_and_keeps_the_worst),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
