#include <string.h>

#include "kube/http/splitter.h"
#include "support.h"

static void collect(void *items, const char *text, size_t length)
{
	sv_buffer_add_bytes(items, text, length);
	sv_buffer_add_char(items, '|');
}

/* The items, each followed by "|"; NULL when the list is refused. */
static char *split(const char *text, size_t piece)
{
	sv_auto_buffer items = {0};
	sv_auto_error err = {0};
	sv_auto(sv_splitter_reset) struct sv_splitter splitter = {collect, &items};
	for (size_t at = 0; at < strlen(text); at += piece)
		if (!sv_splitter_feed(&splitter, text + at, strnlen(text + at, piece), &err))
			return NULL;
	json_auto_t *envelope = sv_splitter_finish(&splitter, &err);
	return envelope ? sv_buffer_take(&items) : NULL;
}

static void check_split(const char *text, const char *expected)
{
	for (size_t piece = 1; piece <= strlen(text); piece++) {
		sv_auto_free char *items = split(text, piece);
		assert_string_equal(items ? items : "refused", expected);
	}
}

TEST(items_are_found_wherever_the_bytes_are_cut)
{
	check_split("{\"a\":[{}], \"items\" : [ {\"s\":\"}]\\\"\\\\\"} ,\n{\"items\":[{}]}],"
		    "\"metadata\":{\"items\":[{}]}}",
		    "{\"s\":\"}]\\\"\\\\\"}|{\"items\":[{}]}|");
	check_split("{\"x\\\"items\":[{}],\"items\":[]}", "");
	check_split("{\"kind\":\"PartialObjectMetadataList\",\"items\":null}", "");
}

TEST(anything_but_a_whole_list_is_refused)
{
	static const char *const texts[] = {
		"{\"items\":[{}]",       "{\"items\":[{},]}", "{\"items\":[{}{}]}",
		"{\"items\":[1]}",       "{\"items\":[]}{}",  "{\"items\":{}}",
		"[{\"items\":[]}]",      "]]{\"items\":[]}",  "{\"items\":[{\"a\":",
		"{\"kind\":\"Status\"}",
	};
	for (size_t i = 0; i < SV_COUNT(texts); i++)
		check_split(texts[i], "refused");
}

TEST(an_endless_item_meets_the_limit)
{
	sv_auto_error err = {0};
	sv_auto(sv_splitter_reset) struct sv_splitter splitter = {0};
	sv_auto_free char *zeros = sv_alloc(SV_SPLITTER_ITEM_LIMIT, 1);
	const char *start = "{\"items\":[{\"a\":\"";
	assert_true(sv_splitter_feed(&splitter, start, strlen(start), &err));
	assert_false(sv_splitter_feed(&splitter, zeros, SV_SPLITTER_ITEM_LIMIT, &err));
	assert_int_equal(err.code, SV_LIMIT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(items_are_found_wherever_the_bytes_are_cut),
		cmocka_unit_test(anything_but_a_whole_list_is_refused),
		cmocka_unit_test(an_endless_item_meets_the_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
