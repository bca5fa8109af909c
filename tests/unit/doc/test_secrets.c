#include "support.h"

#include "base/encoding.h"
#include "doc/mask.h"
#include "doc/object.h"
#include "doc/yaml.h"
#include "samples.h"

static char *scrubbed(const char *secret, const char *text)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add(secrets, secret, strlen(secret));
	return sv_secrets_scrub_text(secrets, text);
}

static void assert_scrubbed(const char *secret, const char *text, const char *expected)
{
	sv_auto_free char *result = scrubbed(secret, text);
	assert_string_equal(result, expected);
}

TEST(a_value_is_hidden_plain_and_quoted)
{
	assert_scrubbed("s3cr3t-value\n", "xs3cr3t-valuex, s3cr3t-value", "x***x, ***");
	assert_scrubbed(
		"a<b\"c\x01'def",
		"a\\u003cb\\\"c\\u0001'def a<b\\\"c\\x01'def a<b\"c\x01''def a%3Cb%22c%01%27def",
		"*** *** *** ***");
}

TEST(base64_is_hidden_at_every_alignment)
{
	for (int shift = 0; shift < 3; shift++) {
		sv_auto_free char *plain = sv_format("%.*suser:s3cr3t-value@host", shift, "xx");
		sv_auto_free char *encoded = sv_base64_encode(plain, strlen(plain));
		sv_auto_free char *result = scrubbed("s3cr3t-value", encoded);
		assert_contains(result, SV_MASK);
		assert_in_range(strlen(result), 0, strlen(encoded) - 15 + strlen(SV_MASK));
	}
	assert_scrubbed("pw", "k: cHc=", "k: ***");
}

TEST(lines_and_the_credentials_in_them_are_hidden)
{
	static const char file[] =
		"kind: Config\nusers:\n  first long line\n  password: \"hunter2\"\n";
	assert_scrubbed(file, "+    first long line\n+  copy: hunter2\n kind: Config\n users:",
			"+    ***\n+  copy: ***\n kind: Config\n users:");
	assert_scrubbed("{\"auths\":{\"r\":{\"password\":\"hunter2\"}}}", "bad hunter2", "bad ***");
}

TEST(a_value_is_hidden_when_yaml_folds_it)
{
	static const char phrase[] = "correct horse battery staple";
	sv_auto_free char *filler = repeated("x", 64);
	json_auto_t *value = json_pack("{ss++}", "k", filler, " ", phrase);
	sv_auto_free char *yaml = sv_yaml_dump(value, SV_YAML_GO);
	assert_false(sv_contains(yaml, phrase));
	sv_auto_free char *result = scrubbed(phrase, yaml);
	assert_true(sv_ends(result, "x ***\n  ***\n"));
	assert_scrubbed(phrase, "-k: correct horse\n-  battery staple\n", "-k: ***\n-  ***\n");
}

TEST(the_more_commonplace_a_value_the_less_it_hides)
{
	assert_scrubbed("pw12", "pw12 (pw12) a\\npw12 pw123", "*** (***) a\\n*** pw123");
	assert_scrubbed("admin", "ask an admin for cluster-admin",
			"ask an admin for cluster-admin");
	assert_scrubbed("admin", "k: admin\n\"admin\" k=admin", "k: ***\n\"***\" k=***");
	assert_scrubbed("default", "Pod default/web", "Pod default/web");
	assert_scrubbed("1", "replicas: 1\n1 of 1", "replicas: 1\n1 of 1");
	assert_scrubbed("true", "true", "***");
	assert_scrubbed("", "text", "text");
}

TEST(each_of_many_values_is_found_and_no_other)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_auto_buffer text = {0};
	for (int i = 0; i < 10000; i++) {
		sv_auto_free char *value = sv_format("password-%05d", i);
		if (i % 2 == 0)
			sv_secrets_add(secrets, value, strlen(value));
		sv_buffer_join(&text, " ", value);
	}
	sv_auto_free char *result = sv_secrets_scrub_text(secrets, text.data);
	assert_int_equal(strlen(result), text.length - 5000 * (strlen("password-00000") - 3));
	assert_true(sv_ends(result, "password-09997 *** password-09999"));
}

TEST(every_copy_in_a_secret_is_registered)
{
	json_auto_t *secret =
		document("{apiVersion: v1, kind: Secret, data: {a: Zmlyc3QtdmFsdWU=}, stringData: "
			 "{b: second-value, c: 31415926},"
			 " metadata: {annotations: {" SV_LAST_APPLIED
			 ": '{\"stringData\":{\"b\":\"third-value\"}}'}}}");
	json_auto_t *other = document("{apiVersion: v1, kind: ConfigMap, data: {a: public-value}}");
	json_auto_t *report = document(
		"{k: [first-value, second-value, a third-value, public-value, 31415926, 7]}");
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add_object(secrets, secret);
	sv_secrets_add_object(secrets, other);
	sv_secrets_scrub(secrets, report);
	assert_document(report, "{k: ['***', '***', a ***, public-value, '***', 7]}");

	json_auto_t *field = document("{wanted: 31415926, count: 31415926}");
	sv_secrets_scrub_member(secrets, field, "wanted");
	assert_document(field, "{wanted: '***', count: 31415926}");
}

TEST(masking_compares_first)
{
	json_auto_t *before =
		document("{kind: Secret, data: {same: a, changed: b, gone: c},"
			 " metadata: {annotations: {" SV_LAST_APPLIED ": x, note: x}}}");
	json_auto_t *after =
		document("{kind: Secret, data: {same: a, changed: d, new: e}, stringData: oops}");
	sv_mask_pair(before, after);
	assert_document(before,
			"{kind: Secret, data: {same: '***', changed: '*** (before)', gone: '***'},"
			" metadata: {annotations: {" SV_LAST_APPLIED ": '***', note: x}}}");
	assert_document(after,
			"{kind: Secret, data: {same: '***', changed: '*** (after)', new: '***'},"
			" stringData: '***'}");
}

TEST(only_secret_data_is_masked)
{
	json_auto_t *custom = document("{apiVersion: example.com/v1, kind: Secret, data: {a: b}}");
	json_auto_t *copy = sv_mask_copy(custom);
	assert_true(sv_json_equal(copy, custom));
	assert_true(sv_mask_covers("/data/key"));
	assert_true(sv_mask_covers("/metadata/annotations"));
	assert_false(sv_mask_covers("/metadata/annotations/note"));
}

TEST(string_data_overrides_data)
{
	json_auto_t *secret =
		document("{kind: Secret, data: {a: eA==, b: eA==}, stringData: {a: hi}}");
	sv_secret_fold_string_data(secret);
	assert_document(secret, "{kind: Secret, data: {a: aGk=, b: eA==}}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_value_is_hidden_plain_and_quoted),
		cmocka_unit_test(base64_is_hidden_at_every_alignment),
		cmocka_unit_test(lines_and_the_credentials_in_them_are_hidden),
		cmocka_unit_test(a_value_is_hidden_when_yaml_folds_it),
		cmocka_unit_test(the_more_commonplace_a_value_the_less_it_hides),
		cmocka_unit_test(each_of_many_values_is_found_and_no_other),
		cmocka_unit_test(every_copy_in_a_secret_is_registered),
		cmocka_unit_test(masking_compares_first),
		cmocka_unit_test(only_secret_data_is_masked),
		cmocka_unit_test(string_data_overrides_data),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
