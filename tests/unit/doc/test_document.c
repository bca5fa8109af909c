#include "support.h"

#include <string.h>

#include "base/buffer.h"
#include "doc/document.h"

#define MARK "\xEF\xBB\xBF"

static void assert_read(enum sv_document_kind kind, const char *text, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *documents = sv_document_parse(text, strlen(text), kind, NULL, &err);
	assert_document(documents, expected);
}

static void assert_refused(enum sv_document_kind kind, const char *text, const char *message)
{
	sv_auto_error err = {0};
	assert_null(sv_document_parse(text, strlen(text), kind, NULL, &err));
	assert_contains(err.text, message);
}

TEST(json_is_read_as_json_in_every_kind_of_file)
{
	for (enum sv_document_kind kind = 0; kind <= SV_DOCUMENT_SNAPSHOT; kind++)
		assert_read(kind, MARK "{\"a\": \"\\ud83c\\udf75\"}\n" MARK "{}",
			    "[{a: \xF0\x9F\x8D\xB5}, {}]");
}

TEST(a_mark_goes_only_from_the_start_of_a_line)
{
	assert_read(SV_DOCUMENT_MANIFEST, "a: 1\n---\n" MARK "b: 'x" MARK "'\n" MARK "---\nc: 3",
		    "[{a: 1}, {b: \"x\\uFEFF\"}, {c: 3}]");
}

TEST(a_key_may_repeat_only_in_kubectls_files)
{
	static const char *const texts[] = {"a: 1\na: 2", "{\"a\": 1,\n\"a\": 2}",
					    "a: 1\n" MARK "'a': 2"};
	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		assert_read(SV_DOCUMENT_MANIFEST, texts[i], "[{a: 2}]");
		assert_read(SV_DOCUMENT_KUBECONFIG, texts[i], "[{a: 2}]");
		assert_refused(SV_DOCUMENT_SETTINGS, texts[i], "line 2: the key \"a\" is repeated");
		assert_refused(SV_DOCUMENT_SNAPSHOT, texts[i], "line 2: the key \"a\" is repeated");
	}
}

TEST(a_merge_hides_no_key_of_our_own_files)
{
	static const char text[] = "{a: 1, <<: {a: 2, b: 2, c: 2}, b: 3}";
	assert_read(SV_DOCUMENT_SETTINGS, text, "[{a: 1, b: 3, c: 2}]");
	assert_read(SV_DOCUMENT_MANIFEST, text, "[{a: 2, b: 3, c: 2}]");
}

/* A List of `items` objects, each with that many values. */
static char *dense_list(const char *start, int items, int values)
{
	struct sv_buffer text = {0};
	sv_buffer_format(&text, "%s{\"items\":[", start);
	for (int item = 0; item < items; item++) {
		sv_buffer_add(&text, item ? ",{\"a\":[null" : "{\"a\":[null");
		for (int value = 1; value < values; value++)
			sv_buffer_add(&text, ",null");
		sv_buffer_add(&text, "]}");
	}
	sv_buffer_add(&text, "]}");
	return sv_buffer_take(&text);
}

TEST(only_a_snapshot_is_weighed_an_object_at_a_time)
{
	/* As many as fit into the 3 MiB that an API server takes. */
	const int most = 3 << 19;
	sv_auto_free char *two = dense_list("", 2, most);
	sv_auto_free char *as_yaml = dense_list("---\n", 2, most);
	sv_auto_free char *heavy = dense_list("", 1, 2 * most);
	assert_refused(SV_DOCUMENT_MANIFEST, two, "more than 256 MiB");
	assert_refused(SV_DOCUMENT_SNAPSHOT, heavy, "more than 256 MiB");
	const char *const texts[] = {two, as_yaml};
	for (size_t i = 0; i < SV_COUNT(texts); i++) {
		sv_auto_error err = {0};
		json_auto_t *documents = sv_document_parse(texts[i], strlen(texts[i]),
							   SV_DOCUMENT_SNAPSHOT, NULL, &err);
		assert_int_equal(json_array_size(sv_at(json_array_get(documents, 0), "items")), 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_is_read_as_json_in_every_kind_of_file),
		cmocka_unit_test(a_mark_goes_only_from_the_start_of_a_line),
		cmocka_unit_test(a_key_may_repeat_only_in_kubectls_files),
		cmocka_unit_test(a_merge_hides_no_key_of_our_own_files),
		cmocka_unit_test(only_a_snapshot_is_weighed_an_object_at_a_time),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
