#include "../support.h"
#include "base/buffer.h"
#include "doc/lines/outline.h"

static const char sample[] = "# about\n"
			     "kind: First\n"
			     "---\n"
			     "spec:\n"
			     "  list:\n"
			     "  - &one {a: 1}\n"
			     "  - *one\n"
			     "  a/b: |- # why\n"
			     "\n"
			     "    second\n"
			     "    third\n"
			     "  quoted: \"first\\nsecond\"\n"
			     "---\n"
			     "broken: [\n";

TEST(values_are_found_on_their_lines)
{
	static const struct {
		const char *pointer;
		int within, line;
		bool exact;
	} cases[] = {
		{"", 0, 4, true},
		{"/spec/list", 0, 5, true},
		{"/spec/list/0/a", 0, 6, true},
		{"/spec/list/1/a", 0, 7, false},
		{"/spec/list/2", 0, 5, false},
		{"/spec/a~1b", 0, 8, true},
		{"/spec/a~1b", 2, 10, true},
		{"/spec/a~1b", 9, 11, true},
		{"/spec/quoted", 2, 12, true},
	};
	json_auto_t *outlines = sv_outline_read(sample, strlen(sample));
	assert_int_equal(json_array_size(outlines), 2);
	assert_string_equal(sv_outline_text_peek(json_array_get(outlines, 0), "/kind"), "First");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		bool exact;
		const json_t *found =
			sv_outline_find_peek(json_array_get(outlines, 1), cases[i].pointer, &exact);
		assert_int_equal(sv_outline_line_within(found, cases[i].within), cases[i].line);
		assert_int_equal(exact, cases[i].exact);
	}
}

TEST(depth_is_limited)
{
	sv_auto_buffer text = {0};
	for (int i = 0; i < 1200; i++)
		sv_buffer_add_char(&text, i < 600 ? '[' : ']');
	json_auto_t *outlines = sv_outline_read(text.data, text.length);
	assert_int_equal(json_array_size(outlines), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_are_found_on_their_lines),
		cmocka_unit_test(depth_is_limited),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
