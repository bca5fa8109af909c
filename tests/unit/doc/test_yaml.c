#include "support.h"

#include <string.h>

#include "doc/json_text.h"
#include "doc/yaml.h"
#include "samples.h"

static void assert_read(const char *yaml, const char *json)
{
	json_auto_t *value = document(yaml);
	sv_auto_free char *text = sv_json_dump(value, SV_JSON_RAW_HTML);
	assert_string_equal(text, json);
}

static void assert_refused(const char *yaml, enum sv_code code, const char *message)
{
	sv_auto_error err = {0};
	assert_null(sv_yaml_parse_all(yaml, strlen(yaml), &err));
	assert_int_equal(err.code, code);
	assert_contains(err.text, message);
}

static void assert_written(const char *source, const char *expected)
{
	json_auto_t *value = document(source);
	sv_auto_free char *text = sv_yaml_dump(value, SV_YAML_GO);
	assert_string_equal(text, expected);
}

TEST(plain_scalars_are_typed_as_in_go)
{
	assert_read("[y, On, NO, tRue, ~, NULL, 'y']",
		    "[true,true,false,\"tRue\",null,null,\"y\"]");
	assert_read("[0644, 0o17, 0x1F, 0b11, 1_000, 089, +1, -0x10]",
		    "[420,15,31,3,1000,89,1,-16]");
	assert_read("[1.0, 1e3, 12e03, 1.10, .5]", "[1,1000,12000,1.1,0.5]");
	assert_read("[1:30, 2001-01-01, =, 1.2.3, 0x, 1e999]",
		    "[\"1:30\",\"2001-01-01\",\"=\",\"1.2.3\",\"0x\",\"1e999\"]");
	assert_read("[!!str 1, !!int '2', !!binary aGk=, !other 3]", "[\"1\",2,\"hi\",\"3\"]");
}

TEST(keys_become_strings_and_the_last_one_wins)
{
	assert_read("{n: 1, 0x10: 2, 1.50: 3, a: 4, a: 5}",
		    "{\"1.5\":3,\"16\":2,\"a\":5,\"false\":1}");
}

TEST(a_merge_overwrites_the_keys_before_it)
{
	assert_read("{a: 0, <<: [{a: 1, b: 1}, {a: 2, c: 2}], b: 3}", "{\"a\":1,\"b\":3,\"c\":2}");
	assert_read("{'<<': 1}", "{\"<<\":1}");
}

TEST(an_alias_is_a_copy)
{
	json_auto_t *value = document("{a: &x {k: 1}, b: *x}");
	json_object_clear(sv_at(value, "a"));
	assert_document(value, "{a: {}, b: {k: 1}}");
}

TEST(errors_name_the_line_and_the_cause)
{
	assert_refused("a: 1\nb: .inf\n", SV_INVALID, "line 2: .inf");
	assert_refused("a: 1\n---\n~: 2\n", SV_INVALID, "line 3: a key is null");
	assert_refused("a:\n\tb: 1\n", SV_INVALID, "not tabs");
	assert_refused("a: 1\nb: caf\xe9 x\n", SV_INVALID, "line 2");
	assert_refused("a: {{ .Name }}\n", SV_INVALID, "template");
	assert_refused("a: &x [*x]\n", SV_INVALID, "unknown anchor");
	assert_refused("<<: 1\n", SV_INVALID, "needs a map");
	assert_refused("a: !!int x\n", SV_INVALID, "!!int");
}

TEST(depth_and_aliases_are_bounded)
{
	sv_auto_free char *deep = repeated("[", 100000);
	assert_refused(deep, SV_LIMIT, "levels deep");

	sv_auto_buffer wide = {0};
	sv_auto_buffer tall = {0};
	sv_auto_free char *open = repeated("[", 100);
	sv_auto_free char *close = repeated("]", 100);
	sv_buffer_format(&wide, "- &a0 %01000d_\n", 9);
	sv_buffer_add(&tall, "- &a0 x\n");
	for (int i = 0; i < 40; i++) {
		sv_buffer_format(&wide, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
		sv_buffer_format(&tall, "- &a%d %s*a%d%s\n", i + 1, open, i, close);
	}
	assert_refused(wide.data, SV_LIMIT, "aliases expand");
	assert_refused(tall.data, SV_LIMIT, "levels deep");
}

TEST(the_writer_orders_and_quotes_as_go_does)
{
	assert_written("{b: 0, a10: 0, a2: 0, a.b: 0, B: 0, '10': 0, '9': 0, _x: 0}",
		       "_x: 0\n\"9\": 0\n\"10\": 0\nB: 0\na.b: 0\na2: 0\na10: 0\nb: 0\n");
	assert_written("k: ['y', '1:30', '2001-01-01', '', 'a: b', 😀, 1000000.5, 1e-7, {}, []]",
		       "k:\n- \"y\"\n- \"1:30\"\n- \"2001-01-01\"\n- \"\"\n- 'a: b'\n"
		       "- \"\\U0001F600\"\n- 1.0000005e+06\n- 1e-07\n- {}\n- []\n");
	assert_written("[\"a\\nb\", \"a \\nb\", \"a\\n\\n\"]",
		       "- |-\n  a\n  b\n- \"a \\nb\"\n- |+\n  a\n\n");
	assert_written("text", "text\n");
}

TEST(long_lines_fold_unless_told_not_to)
{
	sv_auto_free char *words = repeated("123456789 ", 9);
	json_auto_t *value = json_pack("{ss+}", "k", words, "end");
	sv_auto_free char *folded = sv_yaml_dump(value, SV_YAML_GO);
	sv_auto_free char *whole = sv_yaml_dump(value, SV_YAML_UNFOLDED);
	assert_contains(folded, "9\n  123456789 end\n");
	assert_contains(whole, words);
}

TEST(bytes_that_are_not_utf8_are_replaced)
{
	json_auto_t *value = json_object();
	json_object_set_new_nocheck(value, "k\xFF", json_string_nocheck("v\xC3"));
	sv_auto_free char *text = sv_yaml_dump(value, SV_YAML_GO);
	assert_string_equal(text, "k\uFFFD: v\uFFFD\n");
}

TEST(whatever_is_written_reads_back)
{
	uint64_t seed = 2;
	for (unsigned round = 0; round < 2000; round++) {
		json_auto_t *value = sample_value(&seed, 3);
		sv_auto_free char *text = sv_yaml_dump(value, round % 4);
		assert_document(value, text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_scalars_are_typed_as_in_go),
		cmocka_unit_test(keys_become_strings_and_the_last_one_wins),
		cmocka_unit_test(a_merge_overwrites_the_keys_before_it),
		cmocka_unit_test(an_alias_is_a_copy),
		cmocka_unit_test(errors_name_the_line_and_the_cause),
		cmocka_unit_test(depth_and_aliases_are_bounded),
		cmocka_unit_test(the_writer_orders_and_quotes_as_go_does),
		cmocka_unit_test(long_lines_fold_unless_told_not_to),
		cmocka_unit_test(bytes_that_are_not_utf8_are_replaced),
		cmocka_unit_test(whatever_is_written_reads_back),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
