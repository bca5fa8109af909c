#include "support.h"

#include <string.h>

#include "doc/manifest.h"

static void assert_section(const char *text, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *objects = sv_manifest_split_section(text, strlen(text), &err);
	assert_document(objects, expected);
}

static void assert_section_refused(const char *text, const char *message)
{
	sv_auto_error err = {0};
	assert_null(sv_manifest_split_section(text, strlen(text), &err));
	assert_contains(err.text, message);
}

TEST(only_plain_comments_make_an_empty_section)
{
	assert_section("", "[]");
	assert_section("\n  # note\n\n", "[]");
	assert_section("---\n## note\n---\nnull\n", "[]");
	assert_section_refused("## note\n", "not a Kubernetes object");
	assert_section_refused("null", "not a Kubernetes object");
	assert_section_refused("{}", "no kind");
	assert_section_refused("Read me.", "plain text");
}

TEST(without_a_separator_only_the_first_document_counts)
{
	assert_section("{\"kind\":\"A\"}\n{\"kind\":\"B\"}", "[{kind: A}]");
	assert_section("kind: A\n...\nkind: B\n", "[{kind: A}]");
	assert_section("{\"kind\":\"A\",\"k\":\"---\"}\n{\"kind\":\"B\"}",
		       "[{kind: A, k: '---'}, {kind: B}]");
}

TEST(separators_stand_alone)
{
	assert_section("---\r\nkind: A\r\n--- # next\r\n---\r\nkind: B", "[{kind: A}, {kind: B}]");
	assert_section_refused("kind: A\n----\n", "line 2: only a comment");
	assert_section_refused("--- {kind: A}\n", "line 1: only a comment");
	assert_section_refused("kind: A\n---\nkind: B\nk: .nan\n", "line 4: ");
}

TEST(splitting_ends_the_last_line)
{
	assert_section("kind: A\nk: |\n  x", "[{kind: A, k: x}]");
	assert_section("---\nkind: A\nk: |\n  x", "[{kind: A, k: \"x\\n\"}]");
}

TEST(a_list_of_strings_holds_manifests_and_other_lists_do_not)
{
	assert_section("- 'kind: A'\n- |\n  kind: B\n", "[{kind: A}, {kind: B}]");
	assert_section_refused("- kind: A\n", "a list");
	assert_section("{kind: List, items: []}", "[{kind: List, items: []}]");
}

TEST(numbers_pass_through_a_double)
{
	assert_section("{kind: A, k: [9007199254740993, 0.5]}",
		       "[{kind: A, k: [9007199254740992, 0.5]}]");
}

TEST(a_file_reads_the_same_however_it_was_saved)
{
	static const char *const files[] = {
		"apiVersion: v1\nkind: A",
		"\xEF\xBB\xBF---\r\n# note\r\n---\r\napiVersion: v1\r\nkind: A\r\n---\r\n",
		"\xEF\xBB\xBF{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"A\"\n}\n{}",
		"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: A}, null]}",
		"{apiVersion: v1, kind: AList, items: [{kind: A, apiVersion: v1}]}",
	};
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(files); i++) {
		json_auto_t *objects = sv_manifest_objects("f", files[i], strlen(files[i]), &err);
		assert_document(objects, "[{apiVersion: v1, kind: A}]");
	}
	char wide[64] = "\xFF\xFE";
	for (size_t i = 0; files[0][i]; i++)
		wide[2 + 2 * i] = files[0][i];
	json_auto_t *objects = sv_manifest_objects("f", wide, 2 + 2 * strlen(files[0]), &err);
	assert_document(objects, "[{apiVersion: v1, kind: A}]");
}

TEST(objects_and_errors_carry_their_file_and_line)
{
	static const char good[] = "# note\n---\n{apiVersion: v1, kind: AList, items: [{k: 1}]}\n";
	static const char bad[] = "apiVersion: v1\nkind: A\n---\nkind: B\n";
	sv_auto_error err = {0};
	json_auto_t *entries = sv_manifest_parse("f", good, strlen(good), &err);
	assert_document(entries, "[{file: f, line: 3, object: {apiVersion: v1, kind: A, k: 1}}]");
	assert_null(sv_manifest_parse("f", bad, strlen(bad), &err));
	assert_string_equal(err.text, "f: line 4: this B has no apiVersion");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_plain_comments_make_an_empty_section),
		cmocka_unit_test(without_a_separator_only_the_first_document_counts),
		cmocka_unit_test(separators_stand_alone),
		cmocka_unit_test(splitting_ends_the_last_line),
		cmocka_unit_test(a_list_of_strings_holds_manifests_and_other_lists_do_not),
		cmocka_unit_test(numbers_pass_through_a_double),
		cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
		cmocka_unit_test(objects_and_errors_carry_their_file_and_line),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
