#include "support.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "doc/line_diff/unified.h"
#include "samples.h"

static char *diff(const char *before, const char *after, size_t context)
{
	return sv_unified_diff((struct sv_unified_side){"deployed: A a", before},
			       (struct sv_unified_side){"proposed: A\na", after}, context);
}

static void assert_hunks(const char *before, const char *after, size_t context, const char *hunks)
{
	sv_auto_free char *actual = diff(before, after, context);
	sv_auto_free char *expected = sv_format("--- deployed: A a\n+++ proposed: A a\n%s", hunks);
	assert_string_equal(actual, expected);
}

TEST(equal_texts_have_no_diff)
{
	sv_auto_free char *text = diff("a\n", "a\n", 3);
	assert_string_equal(text, "");
}

TEST(headers_count_lines_as_patch_expects)
{
	assert_hunks("", "a\nb\n", 3, "@@ -0,0 +1,2 @@\n+a\n+b\n");
	assert_hunks("a\n", "a", 3, "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n");
	assert_hunks("a\nb\nc\n", "a\nc\n", 0, "@@ -2 +1,0 @@\n-b\n");
	assert_hunks("a\nb\n", "a\nc\n", SIZE_MAX, "@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
}

TEST(hunks_join_across_twice_the_context)
{
	assert_hunks("a\n1\n2\nb\n", "1\n2\n", 1, "@@ -1,4 +1,2 @@\n-a\n 1\n 2\n-b\n");
	assert_hunks("a\n1\n2\n3\nb\n", "1\n2\n3\n", 1,
		     "@@ -1,2 +1 @@\n-a\n 1\n@@ -4,2 +3 @@\n 3\n-b\n");
}

TEST(a_hunk_of_yaml_says_under_which_keys_it_is)
{
	/* In each text, the ? stands for what changes. */
	static const char *const cases[][2] = {
		{"a: ?\n", "@@\n"},
		{"a:\n  b: 1\n  c:\n    d: ?\n", "@@ a.c\n"},
		{"a:\n- name: y\n- b:\n    c: ?\n  name: x\n", "@@ a[name=x].b\n"},
		{"a:\n- b:\n    c: ?\n  name: x\n- name: y\n", "@@ a.b\n"},
		{"a:\n- name: y\n- b: 1\n  name: ?\n", "@@ a\n"},
		{"a:\n- b: 1\n- - c:\n    - ?\n", "@@ a.c\n"},
		{"a:\n  f.yaml: |\n    b:\n\n      c: ?\n", "@@ a.f.yaml.b\n"},
		{"a: |\n  server {\n    ?\n", "@@ a\n"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *after = sv_copy(cases[i][0]);
		*strchr(after, '?') = '!';
		sv_auto_free char *text =
			sv_unified_diff((struct sv_unified_side){"a", cases[i][0], true},
					(struct sv_unified_side){"b", after, true}, 0);
		assert_contains(text, cases[i][1]);
	}
}

TEST(the_example_of_myers_takes_five_edits)
{
	sv_auto_free char *text = diff("A\nB\nC\nA\nB\nB\nA\n", "C\nB\nA\nB\nA\nC\n", 0);
	size_t edits = 0;
	for (const char *at = strstr(text, "@@"); *at; at++)
		edits += sv_starts(at, "\n-") || sv_starts(at, "\n+");
	assert_int_equal(edits, 5);
}

static char *sample_text(uint64_t *seed, size_t most_lines)
{
	struct sv_buffer text = {0};
	for (size_t count = sample_below(seed, most_lines); count > 0; count--)
		sv_buffer_format(&text, "%.*s\n", (int)sample_below(seed, 6), "-- @@");
	sv_buffer_add(&text, sample_below(seed, 4) ? "" : "unfinished");
	return sv_buffer_take(&text);
}

TEST(patch_applies_every_diff)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(&err);
	sv_auto_free char *path = sv_format("%s/text", directory);
	uint64_t seed = 4;
	for (size_t round = 0; round < 150; round++) {
		/* The long texts need more edits than one search makes. */
		size_t most_lines = round % 30 ? 20 : 5000;
		sv_auto_free char *before = sample_text(&seed, most_lines);
		sv_auto_free char *after = sample_text(&seed, most_lines);
		sv_auto_free char *text = diff(before, after, round % 4);
		assert_true(sv_file_write(path, before, strlen(before), 0600, &err));
		sv_auto_process patch = {
			.argv = (const char *const[]){"patch", "--force", "--fuzz=0", path, NULL},
			.input = text,
			.input_length = strlen(text),
		};
		if (!sv_process_run(&patch, &err))
			fail_msg("%s", err.text);
		assert_int_equal(patch.status, 0);
		assert_false(sv_contains(patch.output.data, "offset"));
		sv_auto_buffer result = {0};
		assert_true(sv_file_read(path, SV_FILE_LIMIT, &result, &err));
		assert_string_equal(sv_buffer_peek(&result), after);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_texts_have_no_diff),
		cmocka_unit_test(headers_count_lines_as_patch_expects),
		cmocka_unit_test(hunks_join_across_twice_the_context),
		cmocka_unit_test(a_hunk_of_yaml_says_under_which_keys_it_is),
		cmocka_unit_test(the_example_of_myers_takes_five_edits),
		cmocka_unit_test(patch_applies_every_diff),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
