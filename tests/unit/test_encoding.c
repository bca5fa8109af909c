#include "support.h"

#include <string.h>

#include "base/blake3.h"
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

TEST(blake3_is_right_across_blocks_chunks_and_subtrees)
{
	static const struct {
		size_t length;
		const char *digest;
	} cases[] = {
		{0, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"},
		{1, "2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213"},
		{64, "4eed7141ea4a5cd4b788606bd23f46e212af9cacebacdc7d1f4c6dc7f2511b98"},
		{65, "de1e5fa0be70df6d2be8fffd0e99ceaa8eb6e8c93a63f2d8d1c30ecb6b263dee"},
		{1024, "42214739f095a406f3fc83deb889744ac00df831c10daa55189b5d121c855af7"},
		{1025, "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444"},
		{2048, "e776b6028c7cd22a4d0ba182a8bf62205d2ef576467e838ed6f2529b85fba24a"},
		{3073, "7124b49501012f81cc7f11ca069ec9226cecb8a2c850cfe644e327d22d3e1cd3"},
		{102400, "bc3e3d41a1146b069abffad3c0d44860cf664390afce4d9661f7902e7943e085"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free unsigned char *bytes = sv_alloc(cases[i].length + 1, 1);
		for (size_t at = 0; at < cases[i].length; at++)
			bytes[at] = (unsigned char)(at % 251);
		unsigned char digest[SV_BLAKE3_BYTES];
		sv_blake3(bytes, cases[i].length, digest);
		sv_auto_free char *hex = sv_hex(digest, sizeof(digest));
		assert_string_equal(hex, cases[i].digest);
	}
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
		cmocka_unit_test(blake3_is_right_across_blocks_chunks_and_subtrees),
		cmocka_unit_test(ages_use_one_unit),
		cmocka_unit_test(a_cancelled_sleep_returns),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
