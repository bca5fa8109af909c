#include "support.h"

#include "report/log_tail.h"

static json_t *tail_of(const char *text, bool cut, const char *secret)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add(secrets, secret, strlen(secret));
	sv_auto_buffer log = {0};
	sv_buffer_add(&log, text);
	return sv_log_tail(&log, cut, secrets);
}

static void check(const char *text, const char *secret, const char *expected)
{
	json_auto_t *lines = tail_of(text, false, secret);
	assert_document(lines, expected);
}

TEST(it_is_plain_text)
{
	check("\x1b[1;31mred\x1b[0m\r\n\n\x1b]0;title\aa\tb\bc\x1b", "", "[red, a    bc]");
	check("\x1b]0;never ended\nnext\xff", "", "[\"next\\ufffd\"]");
}

TEST(a_secret_is_found_however_the_log_breaks_it)
{
	check("is canary-\x1b[1mvalue\x1b[0m.", "canary-value", "['is ***.']");
	check("is canary\x1b[1m\tvalue.", "canary\x1b[1m\tvalue", "['is ***.']");
	check("second-line\nthird-line\nend", "first-line\nsecond-line\nthird-line",
	      "['***', '***', end]");
	check("pin\n42\n", "42", "[pin, '***']");
}

TEST(it_is_shortened_after_it_is_scrubbed)
{
	sv_auto_buffer log = {0};
	for (int i = 0; i < 30; i++)
		sv_buffer_format(&log, "%0494d canary-value and more\n", i);
	sv_buffer_add(&log, "canary-va");
	json_auto_t *lines = tail_of(log.data, true, "canary-value");
	assert_int_equal(json_array_size(lines), 21);
	assert_true(sv_ends(json_string_value(json_array_get(lines, 19)), "029 *** a..."));
	assert_contains(json_string_value(json_array_get(lines, 20)), "too long");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_is_plain_text),
		cmocka_unit_test(a_secret_is_found_however_the_log_breaks_it),
		cmocka_unit_test(it_is_shortened_after_it_is_scrubbed),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
