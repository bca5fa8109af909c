#include "support.h"

#include <string.h>

#include "base/encoding.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "doc/quantity.h"
#include "samples.h"

static void assert_rewritten(const char *text, unsigned style, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *value = sv_json_parse(text, strlen(text), &err);
	assert_non_null(value);
	sv_auto_free char *written = sv_json_dump(value, style);
	assert_string_equal(written, expected);
}

TEST(the_bytes_hash_to_the_controllers_stamp)
{
	json_auto_t *object = document("{kind: ConfigMap, apiVersion: v1, data: {k: a<b & é}, "
				       "metadata: {namespace: default, name: a}}");
	sv_auto_free char *text = sv_json_dump(object, SV_JSON_GO);
	sv_auto_free char *hash = sv_sha256_hex(text, strlen(text));
	assert_string_equal(hash,
			    "a67dd0b349fb7d3300c6055d0cdb4fede0bcf6cbae42949f50f316196950ab4c");
}

TEST(numbers_and_escapes_are_gos)
{
	assert_rewritten("6.617444900424222e-24", SV_JSON_GO, "6.617444900424222e-24");
	assert_rewritten(
		"[1.0,0.1,1e-7,0.000001,1e21,1e20,-2.5,9223372036854775807,18446744073709551616]",
		SV_JSON_GO,
		"[1,0.1,1e-7,0.000001,1e+21,100000000000000000000,-2.5,9223372036854775807,"
		"18446744073709552000]");
	assert_rewritten(
		"{\"a\\u0000b\":\"\\u0000\\u001F\\b\\/\\u2028\\ud83d\\ude00\\ud83d\xff\",\"a\":0}",
		SV_JSON_GO,
		"{\"a\":0,\"a\\u0000b\":\"\\u0000\\u001f\\b/\\u2028😀\xef\xbf\xbd\xef\xbf\xbd\"}");
}

TEST(styles_combine)
{
	assert_rewritten("{\"b\":[\"<\\u009b\\u202e\"],\"a\":{}}",
			 SV_JSON_PLAIN | SV_JSON_INDENTED | SV_JSON_INERT,
			 "{\n  \"b\": [\n    \"<\\u009b\\u202e\"\n  ],\n  \"a\": {}\n}");
}

TEST(malformed_and_cut_text_is_refused)
{
	static const char *const bad[] = {"[1,]",    "{\"a\":1,}", "{a:1}", "01",
					  "1.",      "-",          "1e999", "\"\n\"",
					  "\"\\x\"", "{} {}",      "[1 2]", "{\"a\" 1}"};
	static const char whole[] = "{\"a\": [true, -1.5e3, \"\\u00e9\\n\"], \"b\": null}";
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(bad); i++)
		assert_null(sv_json_parse(bad[i], strlen(bad[i]), &err));
	for (size_t length = 0; length < strlen(whole); length++)
		assert_null(sv_json_parse(whole, length, &err));
	sv_auto_free char *deep = repeated("[", 100000);
	assert_null(sv_json_parse(deep, strlen(deep), &err));
	assert_int_equal(err.code, SV_LIMIT);
}

TEST(a_member_is_omitted_from_metadata_alone)
{
	static const char text[] =
		"{\"metadata\":{\"big\":[{\"}\\\"\":1},2],\"name\":\"a\"},\"big\":1}";
	sv_auto_error err = {0};
	json_auto_t *value = sv_json_parse_without(text, strlen(text), "big", &err);
	assert_document(value, "{metadata: {name: a}, big: 1}");
}

TEST(an_outlined_object_keeps_only_its_keys)
{
	static const char text[] =
		"{\"a\":[{\"big\":{\"x\":{\"y\":\"}\"},\"z\":[1]},\"b\":{\"c\":1}}],"
		"\"big\":2,\"d\":{\"e\":3}}";
	sv_auto_error err = {0};
	json_auto_t *value = sv_json_parse_outlining(text, strlen(text), "big", &err);
	assert_document(value, "{a: [{big: {x: true, z: true}, b: {c: 1}}], big: 2, d: {e: 3}}");
}

TEST(whatever_is_written_reads_back)
{
	uint64_t seed = 1;
	for (unsigned round = 0; round < 2000; round++) {
		sv_auto_error err = {0};
		json_auto_t *value = sample_value(&seed, 3);
		sv_auto_free char *text = sv_json_dump(value, round % 16);
		json_auto_t *back = sv_json_parse(text, strlen(text), &err);
		if (!sv_json_equal(value, back))
			fail_msg("%s", text);
	}
}

TEST(equality_is_by_exact_value)
{
	json_auto_t *one = json_integer(1);
	json_auto_t *real_one = json_real(1);
	json_auto_t *odd = json_integer(9007199254740993);
	json_auto_t *rounded = json_real(9007199254740992.0);
	assert_true(sv_json_equal(real_one, one));
	assert_false(sv_json_equal(odd, rounded));
	assert_false(sv_json_equal(NULL, json_null()));
}

static int by_first_byte(const json_t *left, const json_t *right)
{
	return *json_string_value(left) - *json_string_value(right);
}

TEST(sorting_is_stable)
{
	json_auto_t *texts = sv_json_split(" b2, a9,,b1 ,a1", ',');
	sv_json_sort(texts, by_first_byte);
	assert_document(texts, "[a9, a1, b2, b1]");
}

TEST(identity_ignores_the_version)
{
	json_auto_t *object =
		document("{apiVersion: apps/v1, kind: K, metadata: {name: a, namespace: b}}");
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	assert_string_equal(key, "apps/K/b/a");
	assert_true(sv_object_is(object, "apps", "K"));
	assert_false(sv_object_is(object, "", "K"));
	assert_false(sv_object_is(object, "app", "K"));
}

TEST(pointers_escape_find_and_remove)
{
	json_auto_t *value = document("{a/b~1: [p, q], '': 1}");
	sv_auto_buffer pointer = {0};
	sv_pointer_add(&pointer, "a/b~1");
	sv_pointer_add_index(&pointer, 1);
	assert_string_equal(pointer.data, "/a~1b~01/1");
	assert_document(sv_pointer_peek(value, pointer.data), "q");
	assert_document(sv_pointer_peek(value, "/"), "1");
	assert_null(sv_pointer_peek(value, "no-slash"));
	assert_true(sv_pointer_remove(value, pointer.data));
	assert_false(sv_pointer_remove(value, pointer.data));
	assert_false(sv_pointer_remove(value, ""));
	assert_true(sv_pointer_within("/a/b", "/a"));
	assert_false(sv_pointer_within("/ab", "/a"));
}

TEST(quantities_are_equal_by_value)
{
	json_auto_t *equal =
		document("[[1000m, 1], [1000M, 1G], [3072Mi, 3Gi], [0.5, 500m], ['1e3', 1k],"
			 " [1.5Gi, '1610612736'], [0Gi, '-0'], [0.1n, 1n], [1E, '1E18']]");
	json_auto_t *unequal =
		document("[[1M, 1Mi], [1m, 1M], [-1, 1], ['', ''], [1K, 1k], [a, a], [m, 0],"
			 " ['9007199254740993', '9007199254740992']]");
	sv_json_each(pair, equal)
		assert_true(sv_quantity_equal(json_array_get(pair, 0), json_array_get(pair, 1)));
	sv_json_each(pair, unequal)
		assert_false(sv_quantity_equal(json_array_get(pair, 0), json_array_get(pair, 1)));
}

TEST(a_value_is_picked_by_its_keys_alone)
{
	static const char text[] = "{\"spec\": {\"name\": \"},\\\"\"}, \"metadata\" : "
				   "{\"labels\": [{\"name\": 1}], \"n\\u0061me\": \"web\"}}";
	const char *const name[] = {"metadata", "name", NULL};
	json_auto_t *picked = sv_json_pick(text, strlen(text), name);
	assert_string_equal(json_string_value(picked), "web");
	assert_null(sv_json_pick(text, strlen(text), name + 1));
	for (size_t length = 0; length < strlen(text) - strlen("}}"); length++)
		assert_null(sv_json_pick(text, length, name));
}

TEST(a_compact_tree_equals_the_plain_one)
{
	static const char text[] = "{\"a\":{},\"b\":[{},{ },{\"c\":{}}]}";
	sv_auto_error err = {0};
	json_auto_t *plain = sv_json_parse(text, strlen(text), &err);
	json_auto_t *compact = sv_json_parse_compact(text, strlen(text), &err);
	assert_true(json_equal(plain, compact));
	assert_ptr_equal(sv_at(compact, "a"), json_array_get(sv_at(compact, "b"), 0));
	assert_ptr_not_equal(sv_at(plain, "a"), json_array_get(sv_at(plain, "b"), 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_bytes_hash_to_the_controllers_stamp),
		cmocka_unit_test(numbers_and_escapes_are_gos),
		cmocka_unit_test(styles_combine),
		cmocka_unit_test(malformed_and_cut_text_is_refused),
		cmocka_unit_test(a_member_is_omitted_from_metadata_alone),
		cmocka_unit_test(an_outlined_object_keeps_only_its_keys),
		cmocka_unit_test(a_value_is_picked_by_its_keys_alone),
		cmocka_unit_test(a_compact_tree_equals_the_plain_one),
		cmocka_unit_test(whatever_is_written_reads_back),
		cmocka_unit_test(equality_is_by_exact_value),
		cmocka_unit_test(sorting_is_stable),
		cmocka_unit_test(identity_ignores_the_version),
		cmocka_unit_test(pointers_escape_find_and_remove),
		cmocka_unit_test(quantities_are_equal_by_value),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
