#include "../support.h"
#include "diff/comment.h"
#include "diff/github.h"
#include "diff/text.h"
#include "diff/verdict.h"
#include "print/notes.h"

#define GITHUB_COMMENT_LIMIT 65536
#define HEADER "--- d\n+++ p\n"
#define LABEL "@@ -3 +3 @@\n-    chart: a-1\n+    chart: a-2\n"

typedef void printer(struct cli_out *out, const json_t *report);

/* Adds an item for ConfigMap page-OBJECT in cluster f/edge-CLUSTER; `format` gives its hunks. */
SV_PRINTF(5)
static json_t *add(json_t *report, int cluster, int object, const char *action, const char *format,
		   ...)
{
	sv_auto_free char *hunks = SV_FORMATTED(format);
	json_t *item =
		json_pack("{so ss s{ss so} ss}", "cluster", sv_json_format("f/edge-%d", cluster),
			  "profile", "ClusterProfile/web", "object", "kind", "ConfigMap", "name",
			  sv_json_format("page-%d", object), "action", action);
	if (*hunks)
		json_object_set_new(item, "diff", sv_json_format(HEADER "%s", hunks));
	json_array_append_new(sv_json_ensure_array_peek(report, "items"), item);
	return item;
}

static char *printed(printer *print, const json_t *report, const char *flags)
{
	json_auto_t *parsed = document(flags);
	sv_auto_out out = {.flags = parsed, .status = SVELTOS_FINDINGS};
	print(&out, report);
	return sv_buffer_take(&out.text);
}

static size_t count(const char *text, const char *part)
{
	size_t found = 0;
	for (; (text = strstr(text, part)); text++)
		found++;
	return found;
}

static void assert_before(const char *text, const char *first, const char *second)
{
	assert_contains(text, first);
	assert_contains(text, second);
	assert_true(strstr(text, first) < strstr(text, second));
}

TEST(the_table_folds_diffs_whatever_their_line_numbers)
{
	json_auto_t *report = json_object();
	add(report, 1, 0, "Update", "@@ -1 +1 @@\n-1\n+2\n");
	add(report, 2, 0, "Update", "@@ -7 +7 @@\n-1\n+2\n");
	add(report, 3, 0, "Update", "@@ -1 +1,2 @@\n--- 1\n+3\n+4\n");
	sv_auto_free char *text = printed(diff_print_text, report, "stat: true");
	assert_contains(text, "+1 -1   ClusterProfile/web   f/edge-1, f/edge-2\n");
	assert_contains(text, "+2 -1   ClusterProfile/web   f/edge-3\n");
}

TEST(one_edit_is_shown_once_and_after_the_rare_one)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 60; i++)
		add(report, i % 2, i / 2, "Update", "@@ -%d +1 @@\n page: %d\n+team: shop\n", i, i);
	add(report, 0, 99, "Update", "@@ -1 +1 @@\n+image: new\n");
	sv_auto_free char *text = printed(diff_print_text, report, "{}");
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_int_equal(count(text, "+team") + count(comment, "+team"), 2);
	assert_before(text, "+image", "Update 30 objects in f/edge-0, f/edge-1\n");
	assert_before(comment, "+image", "+team");
	assert_contains(text, " page-29\n");
	assert_contains(comment, "page-5 and 24 more\n");
}

TEST(objects_keep_their_own_clusters_and_notes)
{
	json_auto_t *report = json_object();
	add(report, 1, 1, "Update", LABEL);
	json_object_update_new(add(report, 2, 2, "Update", LABEL),
			       document("{held: true, notes: ['held back: paused']}"));
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_contains(comment, "- ConfigMap page-1 in f/edge-1\n- ConfigMap page-2 in f/edge-2\n"
				 "- **Note:** ConfigMap page-2 in f/edge-2: held back: paused\n");
	assert_contains(comment, "- **Held back:** 1 update in f/edge-2\n");
}

TEST(a_common_hunk_does_not_hide_the_others)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 5; i++)
		add(report, 0, i, "Update", LABEL "@@ -9 +9 @@\n+key%d: on\n", i);
	sv_auto_free char *text = printed(diff_print_text, report, "{}");
	assert_int_equal(count(text, "+    chart"), 1);
	assert_int_equal(count(text, "+key"), 5);
}

TEST(the_same_value_of_two_settings_is_two_changes)
{
	json_auto_t *report = json_object();
	add(report, 0, 1, "Update", "@@ -1 +1 @@\n - name: DEBUG\n-  value: on\n+  value: off\n");
	add(report, 0, 2, "Update", "@@ -1 +1 @@\n - name: AUTH\n-  value: on\n+  value: off\n");
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_before(comment, "DEBUG", "AUTH");
}

TEST(a_clusters_own_name_folds_and_the_exception_does_not)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 299; i++)
		add(report, i, 0, "Update", "@@ -1 +1 @@\n+host: edge-%d.example\n", i);
	add(report, 299, 0, "Update", "@@ -1 +1 @@\n+host: <no value>.example\n");
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_int_equal(count(comment, "+host"), 2);
	assert_before(comment, "<no value>",
		      "Shown for f/edge-0; the other clusters have their own");
}

TEST(values_for_each_cluster_make_a_short_comment_and_a_whole_text)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 300; i++)
		add(report, i, 0, "Update", "@@ -1 +1 @@\n-id: none\n+id: %d\n",
		    i < 100 ? 0 : i * 7);
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	sv_auto_free char *text = printed(diff_print_text, report, "{}");
	assert_true(count(comment, "\n") < 30);
	assert_contains(comment, "+id: 0\n@@ ConfigMap page-0 in f/edge-100 @@\n+id: 700\n");
	assert_contains(comment, "Left out: 197 more variants.");
	assert_int_equal(count(text, "+id"), 201);
}

TEST(errors_fold_and_come_first)
{
	json_auto_t *report = document(
		"items: [{cluster: management, action: Error, message: no such field, object: "
		"{kind: ClusterProfile, name: web}, location: {file: a.yaml, line: 7}}]");
	add(report, 0, 1, "Delete", "%s", "");
	for (int i = 0; i < 300; i++)
		json_object_set_new(add(report, i, 0, "Error", "%s", ""), "message",
				    sv_json_format("address 10.0.0.%d is taken", i));
	sv_auto_free char *comment = printed(diff_print_comment, report, "failOn: error");
	sv_auto_free char *text = printed(diff_print_text, report, "{}");
	assert_true(count(comment, "\n") < 40);
	assert_before(comment, "Fails on 301 errors\n", "- **Errors:** ");
	assert_before(comment, "ClusterProfile web in the management cluster, at a.yaml:7",
		      "10.0.0.0");
	assert_before(comment, "10.0.0.0", "**Delete** ConfigMap page-1");
	assert_contains(text, "Proposed\n  Error ClusterProfile web in the management cluster\n"
			      "    at a.yaml:7\n    no such field\n");
}

TEST(the_verdict_follows_the_exit_status)
{
	static const struct {
		enum sveltos_status status;
		const char *report, *verdict;
	} cases[] = {
		{SVELTOS_CLEAN, "notes: [{message: local}]", "Passes. No changes"},
		{SVELTOS_CLEAN, "items: [{action: Update}]", "Passes, with 1 update"},
		{SVELTOS_CLEAN, "notes: [{topic: Setting}]",
		 "Passes. No object changes now, but see the notes"},
		{SVELTOS_CLEAN, "notes: [{topic: Hold}]",
		 "Passes. No object changes now, but see the notes"},
		{SVELTOS_CLEAN, "notes: [{profile: p}]",
		 "Passes. No object changes now, but see the notes"},
		{SVELTOS_CLEAN, "gaps: [{}]",
		 "Passes. Nothing changes in what was seen (1 gap allowed)"},
		{SVELTOS_FINDINGS, "items: [{action: Update}, {action: Delete}]",
		 "Fails on 1 delete"},
		{SVELTOS_FINDINGS, "{items: [{action: Update}], limits: [{flag: max-clusters}]}",
		 "Fails on --max-clusters"},
		{SVELTOS_INCOMPLETE, "{items: [{action: Delete}], gaps: [{}, {}]}",
		 "Incomplete: could not see everything (2 gaps), and fails on 1 delete"},
	};
	json_auto_t *flags = document("failOn: Delete,Error");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *report = document(cases[i].report);
		sv_auto_free char *verdict = diff_verdict(
			&(struct cli_out){.flags = flags, .status = cases[i].status}, report);
		assert_string_equal(verdict, cases[i].verdict);
	}
}

TEST(topics_and_limits_stand_out)
{
	json_auto_t *report = document("{notes: [{message: plain}], limits: [{flag: protect, "
				       "message: it deletes <b>}]}");
	for (int i = 0; i < 300; i++)
		json_array_append_new(sv_at(report, "notes"),
				      json_pack("{so ss so}", "cluster",
						sv_json_format("f/e-%d", i), "topic", "HandEdit",
						"message", sv_json_format("@dana edited e-%d", i)));
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	sv_auto_free char *text = printed(cli_print_notes, report, "{}");
	assert_contains(comment, "- **Over the limit:** it deletes \\<b\\> (--protect)\n"
				 "- **Hand edit:** 300 clusters (f/e-0, f/e-1, f/e-2, ...): for "
				 "example: @&#8203;dana edited e-0\n\n**Notes**\n- plain\n");
	assert_before(text, "Hand edit: 300 clusters", "Over the limit: it deletes <b>");
}

TEST(a_comment_fits_and_keeps_the_worst)
{
	sv_auto_buffer lines = {0};
	for (int i = 0; i < 500; i++)
		sv_buffer_format(&lines, "+``` line %d </details>\n", i);
	json_auto_t *report =
		document("gaps: [{cluster: f/z, reason: Unreachable, message: silent}]");
	for (int i = 0; i < 600; i++) {
		add(report, 0, i, "Update", "@@ -1 +1 @@\n+key%d:\n%s", i, lines.data);
		json_array_append_new(sv_json_ensure_array_peek(report, "notes"),
				      json_pack("{ss so}", "topic", i % 2 ? "Setting" : "",
						"message", sv_json_format("%d %s", i, lines.data)));
	}
	add(report, 0, 600, "Delete", "%s", "");
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_true(strlen(comment) < GITHUB_COMMENT_LIMIT);
	assert_before(comment, "silent", "**Delete** ConfigMap page-600");
	assert_before(comment, "````diff\n", "(cut short)\n````\n");
	assert_contains(comment, "\n\n</details>\n\n**Left out** for lack of room: ");
	assert_contains(comment, "more, left out here");
}

TEST(annotations_are_escaped_and_the_gravest_are_kept)
{
	json_auto_t *report = json_object();
	add(report, 0, 0, "Delete", "%s", "");
	for (int i = 0; i < 24; i++) {
		json_t *item = add(report, i % 2, i / 2, "Error", "%s", "");
		sv_json_set_text(item, "message", "100%\r\n::stop");
		json_object_set_new(item, "location",
				    json_pack("{ss si}", "file", "a,b:c.yaml", "line", 1 + i / 2));
	}
	unsetenv("GITHUB_STEP_SUMMARY"); // NOLINT(concurrency-mt-unsafe): there is one thread
	sv_auto_free char *text = printed(diff_print_github, report, "failOn: Error");
	assert_true(sv_starts(text, "::error file=a%2Cb%3Ac.yaml,line=1,title=Error%3A ConfigMap "
				    "page-0::100%25%0D%0A::stop%0AConfigMap page-0 in f/edge-0, "
				    "f/edge-1, by ClusterProfile/web\n"));
	assert_int_equal(count(text, "::error "), 10);
	assert_before(text, "\n::error title=3 more::a,b:c.yaml:10: ", "\n::warning title=Delete");
}

TEST(the_same_line_in_another_place_is_another_change)
{
	/* What stands before and after the word that tells the places apart. */
	static const char *const hunks[][2] = {
		{"   a.yaml: |\n     ", ":\n-      enabled: true\n+      enabled: false\n"},
		{"   - ", "\n   verbs:\n   - watch\n+  - get\n"},
		{" spec:\n   ", ":\n     tls:\n-      on: true\n+      on: false\n"},
		{"     [", "]\n-    on = 1\n+    on = 0\n"},
		{"-  policy: Fail\n+  policy: Ignore\n   name: ", "\n"},
		{"         name: ", "\n         limits:\n-          cpu: 1\n+          cpu: 2\n"},
		{"   rules:\n-    on: true\n+    on: false\n   name: ", "\n - next: item\n"},
		{" ", ":\n   a: 1\n-b: 1\n+  c: 2\n"},
	};
	for (size_t i = 0; i < SV_COUNT(hunks); i++) {
		json_auto_t *report = json_object();
		for (int object = 0; object < 8; object++)
			add(report, 0, object, "Update", "@@ -1 +1 @@\n%s%s%s", hunks[i][0],
			    object == 5 ? "vital" : "idle", hunks[i][1]);
		sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
		assert_before(comment, "vital", "idle");
		assert_int_equal(count(comment, "idle"), 1);
	}
}

TEST(the_same_hunk_under_other_keys_is_another_change)
{
	json_auto_t *report = json_object();
	for (int object = 0; object < 8; object++)
		add(report, 0, object, "Update",
		    "@@ -1 +1 @@ spec.%s[name=page-%d].limits\n-      cpu: 1\n+      cpu: 2\n",
		    object == 5 ? "initContainers" : "containers", object);
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_before(comment, "spec.initContainers", "spec.containers");
	assert_int_equal(count(comment, "```diff"), 2);
}

TEST(a_label_folds_whatever_its_object_but_not_for_a_few)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 8; i++) {
		add(report, 0, i, "Update",
		    "@@ -1 +1 @@\n     note: n%d\n   labels:\n+    team: a\n     part: p%d\n"
		    "@@ -9 +9 @@\n       labels:\n         app: page-%d\n+        team: a\n"
		    "     spec:\n       key%d: 1\n",
		    i, i, i, i);
		sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
		assert_int_equal(count(comment, "```diff"), i < 3 ? i + 1 : 1);
		assert_int_equal(count(comment, "variants"), 0);
	}
}

TEST(other_neighbours_in_each_cluster_are_variants)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 300; i++)
		add(report, i, 0, "Update", "@@ -1 +1 @@\n   - %s%d\n   verbs:\n+  - get\n",
		    i == 200 ? "secrets/" : "zone", i * 7);
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_true(count(comment, "\n") < 40);
	assert_contains(comment, "@@ ConfigMap page-0 in f/edge-200 @@\n   - secrets/1400\n");
}

TEST(the_odd_variant_comes_first_and_the_others_fill_the_room)
{
	for (int objects = 40; objects <= 400; objects *= 10) {
		json_auto_t *report = json_object();
		for (int i = 0; i < objects; i++)
			add(report, 0, i, "Update", "@@ -1 +1 @@\n-image: p%d:1\n+image: p%d:%d\n",
			    i, i, i == 35 ? 9 : 2);
		sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
		assert_before(comment, "+image: p35:9", "+image: p1:2");
		assert_contains(comment, "+image: p39:2");
		assert_int_equal(count(comment, "Left out"), objects > 40);
		assert_true(count(comment, "\n") < 150);
	}
}

TEST(objects_named_for_their_clusters_make_a_short_comment)
{
	json_auto_t *report = json_object();
	for (int i = 0; i < 1500; i++)
		add(report, i / 5, i, "Update", "@@ -1 +1 @@\n-key%d: %d\n+key%d: %d\n", i % 5,
		    i * 3, i % 5, i * 7 + 1);
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_true(count(comment, "\n") < 150);
}

TEST(an_update_that_deletes_is_a_risk)
{
	json_auto_t *report = json_object();
	add(report, 0, 1, "Update", LABEL);
	for (int i = 0; i < 2; i++) {
		json_t *item = add(report, i, 2, "Update", "@@ -1 +1 @@\n+selector: new\n");
		json_object_set_new(item, "recreated", json_true());
	}
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	sv_auto_free char *annotations = printed(diff_print_github, report, "failOn: Delete");
	assert_contains(comment, " 3 updates (2 by deleting)\n");
	assert_contains(comment, "- **Deletes and creates again:** ConfigMap page-2\n");
	assert_before(comment, "+selector", "+    chart");
	assert_true(sv_starts(annotations, "::warning title=Update%3A ConfigMap page-2"));
}

TEST(the_reach_is_the_reports)
{
	json_auto_t *report = document("reached: [{cluster: f/edge-0}, {cluster: f/unready}]");
	add(report, 0, 1, "Update", LABEL);
	sv_auto_free char *comment = printed(diff_print_comment, report, "{}");
	assert_contains(comment,
			"- **Reaches:** 2 clusters (f/edge-0, f/unready), with 1 update\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_table_folds_diffs_whatever_their_line_numbers),
		cmocka_unit_test(one_edit_is_shown_once_and_after_the_rare_one),
		cmocka_unit_test(objects_keep_their_own_clusters_and_notes),
		cmocka_unit_test(a_common_hunk_does_not_hide_the_others),
		cmocka_unit_test(the_same_value_of_two_settings_is_two_changes),
		cmocka_unit_test(a_clusters_own_name_folds_and_the_exception_does_not),
		cmocka_unit_test(values_for_each_cluster_make_a_short_comment_and_a_whole_text),
		cmocka_unit_test(errors_fold_and_come_first),
		cmocka_unit_test(the_verdict_follows_the_exit_status),
		cmocka_unit_test(topics_and_limits_stand_out),
		cmocka_unit_test(a_comment_fits_and_keeps_the_worst),
		cmocka_unit_test(annotations_are_escaped_and_the_gravest_are_kept),
		cmocka_unit_test(the_same_line_in_another_place_is_another_change),
		cmocka_unit_test(the_same_hunk_under_other_keys_is_another_change),
		cmocka_unit_test(a_label_folds_whatever_its_object_but_not_for_a_few),
		cmocka_unit_test(other_neighbours_in_each_cluster_are_variants),
		cmocka_unit_test(the_odd_variant_comes_first_and_the_others_fill_the_room),
		cmocka_unit_test(objects_named_for_their_clusters_make_a_short_comment),
		cmocka_unit_test(an_update_that_deletes_is_a_risk),
		cmocka_unit_test(the_reach_is_the_reports),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
