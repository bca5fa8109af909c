#include "support.h"

#include <string.h>

#include "base/clock.h"
#include "base/encoding.h"

/* "hello\n" */
#define GZIPPED                                                                                    \
	"\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\x48\xcd\xc9\xc9\xe7\x02\0\x20\x30\x3a\x36\x06\0\0\0"

TEST(base64_keeps_every_length_and_byte)
{
	static const char bytes[] = "\0\xff\x10xyz";
	for (size_t length = 0; length <= sizeof(bytes); length++) {
		sv_auto_free char *text = sv_base64_encode(bytes, length);
		sv_auto_buffer back = {0};
		sv_auto_error err = {0};
		assert_true(sv_base64_decode(&back, text, strlen(text), &err));
		assert_int_equal(back.length, length);
		assert_memory_equal(back.data, bytes, length);
	}
}

TEST(base64_skips_line_breaks_and_nothing_else)
{
	static const char *const bad[] = {"aGk", " aGk=", "a=Gk", "aGk=aGk=", "a===", "a-_k"};
	sv_auto_buffer out = {0};
	sv_auto_error err = {0};
	for (size_t i = 0; i < SV_COUNT(bad); i++)
		assert_false(sv_base64_decode(&out, bad[i], strlen(bad[i]), &err));
	assert_true(sv_base64_decode(&out, "aG\r\nk=\n", 7, &err));
	assert_string_equal(out.data, "hi");
}

TEST(path_segments_are_escaped)
{
	sv_auto_free char *text = sv_percent_encode("a:b?#+ /é-._~");
	assert_string_equal(text, "a%3Ab%3F%23%2B%20%2F%C3%A9-._~");
}

TEST(gunzip_joins_members_and_refuses_cut_or_large_data)
{
	static const char two[] = GZIPPED GZIPPED;
	sv_auto_buffer out = {0};
	sv_auto_error err = {0};
	assert_true(sv_gunzip(&out, two, sizeof(two) - 1, 12, &err));
	assert_string_equal(out.data, "hello\nhello\n");
	assert_false(sv_gunzip(&out, two, sizeof(two) - 1, 11, &err));
	assert_int_equal(err.code, SV_LIMIT);
	assert_false(sv_gunzip(&out, two, sizeof(two) - 3, 100, &err));
	assert_int_equal(err.code, SV_INVALID);
}

TEST(times_are_read_in_any_zone)
{
	static const char *const bad[] = {NULL,
					  "",
					  "2026-02-30T00:00:00Z",
					  "2026-01-01T24:00:00Z",
					  "2026-01-01T00:00:60Z",
					  "2026-01-01T00:00:00",
					  "2026-01-01T00:00:00Zx"};
	int64_t instant = 0;
	assert_true(sv_time_parse("2026-01-02T05:34:05.123+02:30", &instant));
	sv_auto_free char *text = sv_time_format(instant);
	assert_string_equal(text, "2026-01-02T03:04:05Z");
	for (size_t i = 0; i < SV_COUNT(bad); i++)
		assert_false(sv_time_parse(bad[i], &instant));
}

TEST(ages_use_one_unit)
{
	sv_auto_free char *future = sv_age_format(-5);
	sv_auto_free char *hours = sv_age_format(11000);
	assert_string_equal(future, "0s");
	assert_string_equal(hours, "3h");
}

TEST(a_cancelled_sleep_returns)
{
	atomic_bool cancelled = true;
	assert_false(sv_sleep_ms(INT32_MAX, &cancelled));
	assert_true(sv_sleep_ms(1, NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(base64_keeps_every_length_and_byte),
		cmocka_unit_test(base64_skips_line_breaks_and_nothing_else),
		cmocka_unit_test(path_segments_are_escaped),
		cmocka_unit_test(gunzip_joins_members_and_refuses_cut_or_large_data),
		cmocka_unit_test(times_are_read_in_any_zone),
		cmocka_unit_test(ages_use_one_unit),
		cmocka_unit_test(a_cancelled_sleep_returns),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
