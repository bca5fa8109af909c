#include "../support.h"
#include "diff/comment.h"
#include "print/fold.h"
#include "print/markdown.h"
#include "print/report.h"
#include "print/table.h"
#include "print/unified.h"
#include "print/width.h"

#define assert_printed(out, expected) assert_string_equal(sv_buffer_peek(&(out).text), expected)

TEST(controls_cannot_reach_the_terminal)
{
	sv_auto_out out = {0};
	cli_line(&out, CLI_BAD, "%s",
		 "a\033[2J\r\n\t\x7f\xc2\x9b\xe2\x80\xae\xe2\x80\xa8\xff\xc3\xa9");
	assert_printed(out, "a\\x1b[2J\\r\\n\\t\\x7f\\u009b\\u202e\\u2028\xef\xbf\xbd\xc3\xa9\n");
}

TEST(blocks_keep_their_lines_at_the_indent)
{
	sv_auto_out out = {.indent = 2, .color = true};
	cli_blank_line(&out);
	cli_block(&out, CLI_GOOD, "a\tb\n\n\033c");
	cli_blank_line(&out);
	cli_blank_line(&out);
	assert_printed(out, "  \033[32ma\tb\033[0m\n\n  \033[32m\\x1bc\033[0m\n\n");
}

TEST(width_counts_cells)
{
	assert_int_equal(cli_width("東京"), 4);
	assert_int_equal(cli_width("e\u0301"), 1);
	assert_int_equal(cli_width("🚀ｱ한"), 5);
	assert_int_equal(cli_fitting_length("東京", 3), strlen("東"));
}

static void print_cities(struct cli_out *out)
{
	sv_auto_table *table = cli_table_new("NAME", "?EMPTY", "+WIDE", "N");
	for (const char *const *cell =
		     (const char *const[]){"東京都", "", "w", "1", "a\nb", "", "", "", NULL};
	     *cell; cell++)
		cli_cell(table, CLI_PLAIN, "%s", *cell);
	cli_table_print(out, table);
}

TEST(tables_align_what_is_shown)
{
	sv_auto_out plain = {0};
	print_cities(&plain);
	assert_printed(plain, "NAME     N\n東京都   1\na\\nb     -\n");

	sv_auto_out script = {.wide = true, .no_headers = true};
	print_cities(&script);
	assert_printed(script, "東京都   -       w      1\na\\nb     -       -      -\n");
}

static json_t *drifted_fleet(void)
{
	json_t *items = json_array();
	for (int i = 0; i < 288; i++)
		json_array_append_new(items,
				      json_pack("{s:o, s:{s:s}, s:[{s:i, s:i}]}", "cluster",
						sv_json_format("f/c%d", i), "object", "name", "web",
						"fields", "live", i ? 5 : 9, "time", i));
	return items;
}

TEST(folding_keeps_outliers_apart)
{
	json_auto_t *items = drifted_fleet();
	sv_auto_folds folds = cli_fold(items, (const char *const[]){"fields/time", NULL});
	assert_int_equal(folds.count, 2);
	assert_false(folds.all[0].outlier);
	assert_true(folds.all[1].outlier);

	sv_auto_out out = {0};
	sv_auto_free char *most = cli_clusters_text(&out, folds.all[0].members);
	sv_auto_free char *odd = cli_clusters_text(&out, folds.all[1].members);
	assert_string_equal(most, "287 clusters (f/c1, f/c2, f/c3, ...)");
	assert_string_equal(odd, "f/c0");
	out.wide = true;
	sv_auto_free char *all = cli_clusters_text(&out, folds.all[0].members);
	assert_contains(all, "f/c287)");

	sv_auto_folds strict = cli_fold(items, NULL);
	assert_int_equal(strict.count, 288);
}

TEST(names_say_where_an_object_is)
{
	json_auto_t *report =
		document("items:\n"
			 "- {cluster: f/a, clusterType: Capi, object: {apiVersion: apps/v1, kind: "
			 "Deployment, namespace: shop, name: web}}\n"
			 "- {cluster: f/a, clusterType: Sveltos, object: {apiVersion: v1, kind: "
			 "Namespace, name: shop}}\n"
			 "- {cluster: f/b, clusterType: Sveltos, deploymentType: Local, object: "
			 "{apiVersion: v1, kind: Secret, namespace: s, name: k}}\n"
			 "- {cluster: f/b, clusterType: Sveltos}\n"
			 "- {cluster: f/b, clusterType: Sveltos}\n");
	sv_auto_out out = {0};
	cli_out_begin(&out, report);
	cli_print_names(&out, report);
	assert_printed(out, "Capi/f/a shop deployment.apps/web\nSveltos/f/a - namespace/shop\n- s "
			    "secret/k\nf/b\n");
}

TEST(gaps_fold_by_cause)
{
	json_auto_t *report = document(
		"gaps: [{cluster: f/a, reason: NoAccess, message: 'f/a: https://a refused'},"
		"{cluster: f/b, reason: NoAccess, message: 'f/b: https://b refused'}]");
	sv_auto_out out = {0};
	cli_print_gaps(&out, report);
	assert_contains(
		out.text.data,
		"Gap: NoAccess (2)\n  f/a, f/b\n    for example: f/a: https://a refused\n  hint: ");
}

TEST(many_causes_are_counted)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 30; i++)
		json_array_append_new(sv_json_ensure_array_peek(report, "gaps"),
				      json_pack("{s:o, s:s, s:o}", "cluster",
						sv_json_format("f/c%d", i), "reason", "Unreachable",
						"message", sv_json_format("host %d", i)));
	sv_auto_out out = {0};
	cli_print_gaps(&out, report);
	assert_contains(out.text.data, "and 20 more in 20 clusters");
	sv_auto_out wide = {.wide = true};
	cli_print_gaps(&wide, report);
	assert_contains(wide.text.data, "host 29");
}

TEST(only_a_whole_clean_report_is_all_clear)
{
	static const char *const cases[][2] = {
		{"{summary: {findings: 0, clusters: 1}}", "No drift (1 cluster examined)."},
		{"{summary: {findings: 2, counts: {Modified: 2, Missing: 0}}}",
		 "2 findings (2 Modified)."},
		{"{summary: {findings: 0, accepted: 1}}", "Only accepted findings (1 accepted)."},
		{"{summary: {findings: 0}, gaps: [{}]}",
		 "Incomplete: 1 gap, and 0 findings in the rest."},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *report = document(cases[i][0]);
		sv_auto_free char *text = cli_summary_text(report, "No drift");
		assert_string_equal(text, cases[i][1]);
	}
}

TEST(a_diff_without_colour_is_unchanged)
{
	const char *diff = "--- a\n+++ b\n@@ -1,4 +1,3 @@\n \tsame\n--- x\n-\n+é\n+\n \n-é\n+è\n\\ "
			   "No newline\n";
	sv_auto_out out = {0};
	cli_print_unified(&out, diff);
	assert_printed(out, diff);
}

TEST(whole_changed_words_are_marked)
{
	sv_auto_out out = {.color = true};
	cli_print_unified(&out, "@@ -1 +1 @@\n-image: web:1.25-slim\n+image: web:1.27-slim\n");
	assert_contains(out.text.data, "-image: web:1.\033[0m\033[7;31m25\033[0m\033[31m-slim");
	assert_contains(out.text.data, "\033[7;32m27\033[0m");
}

TEST(markdown_cannot_be_left)
{
	static const char *const cases[][2] = {
		{"a|b <img> [x](y) `c` *d*\n", "a\\|b \\<img\\> \\[x\\](y) \\`c\\` \\*d\\*\\\\n"},
		{"@ops http://x www.y", "@&#8203;ops http:&#8203;//x www.&#8203;y"},
		{":+1: web:1.2 a.yaml:7", ":&#8203;+1: web:1.2 a.yaml:7"},
		{"GH-1 a/gh-22 high-3 gh-pages", "GH-&#8203;1 a/gh-&#8203;22 high-3 gh-pages"},
		{"    - a-b", "\\- a-b"},
		{"12. a.b", "12\\. a.b"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *text = cli_markdown_text(cases[i][0]);
		assert_string_equal(text, cases[i][1]);
	}
	sv_auto_out out = {0};
	cli_markdown_fence(&out, "diff", "````\n");
	assert_printed(out, "`````diff\n````\n`````\n");
}

TEST(markdown_shows_gaps)
{
	json_auto_t *report = document("gaps: [{cluster: f/a, reason: NoReport, message: '```'}]");
	sv_auto_out out = {.status = SVELTOS_INCOMPLETE};
	diff_print_comment(&out, report);
	assert_contains(out.text.data, "````text\nGap: NoReport\n");
	assert_contains(out.text.data,
			"### Sveltos diff: Incomplete: could not see everything (1 gap)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(controls_cannot_reach_the_terminal),
		cmocka_unit_test(blocks_keep_their_lines_at_the_indent),
		cmocka_unit_test(width_counts_cells),
		cmocka_unit_test(tables_align_what_is_shown),
		cmocka_unit_test(folding_keeps_outliers_apart),
		cmocka_unit_test(names_say_where_an_object_is),
		cmocka_unit_test(gaps_fold_by_cause),
		cmocka_unit_test(many_causes_are_counted),
		cmocka_unit_test(only_a_whole_clean_report_is_all_clear),
		cmocka_unit_test(a_diff_without_colour_is_unchanged),
		cmocka_unit_test(whole_changed_words_are_marked),
		cmocka_unit_test(markdown_cannot_be_left),
		cmocka_unit_test(markdown_shows_gaps),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
