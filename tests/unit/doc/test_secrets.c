#include "support.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/masking/secret_data.h"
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
}

TEST(string_data_overrides_data)
{
	json_auto_t *secret =
		document("{kind: Secret, data: {a: eA==, b: eA==}, stringData: {a: hi}}");
	sv_secret_fold_string_data(secret);
	assert_document(secret, "{kind: Secret, data: {a: aGk=, b: eA==}}");
}

TEST(only_secret_data_is_masked)
{
	json_auto_t *secret = document("{kind: Secret, data: {a: b}, stringData: oops, metadata: "
				       "{annotations: {" SV_LAST_APPLIED ": x, note: x}}}");
	sv_secret_mask_data(secret);
	assert_document(secret, "{kind: Secret, data: {a: '***'}, stringData: '***', metadata: "
				"{annotations: {" SV_LAST_APPLIED ": '***', note: x}}}");
	json_auto_t *custom = document("{apiVersion: example.com/v1, kind: Secret, data: {a: b}}");
	sv_secret_mask_data(custom);
	assert_document(sv_at(custom, "data"), "{a: b}");
}

static void check_scrubbed(struct sv_secrets *secrets, const char *const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		sv_auto_free char *scrubbed = sv_secrets_scrub_text(secrets, cases[i][0]);
		assert_string_equal(scrubbed, sv_or(cases[i][1], cases[i][0]));
	}
}

TEST(the_credentials_of_any_url_are_hidden)
{
	static const char *const cases[][2] = {
		{"get https://robot:pw@host/a: 404", "get https://***@host/a: 404"},
		{"https://ghp_token@host", "https://***@host"},
		{"postgres://app:p/w@db:5432/x", "postgres://***@db:5432/x"},
		{"http://a:p@ss@host/", "http://***@host/"},
		{"\"http://h/a?ref=v1&access_token=t#top\"",
		 "\"http://h/a?ref=v1&access_token=***#top\""},
		{"http://h?sv=1\\u0026sig=abc.", "http://h?sv=1\\u0026sig=***."},
		{"http://h/?next=https://u:p@other", "http://h/?next=https://***@other"},
		{"ssh://git@host/repo"},
		{"oci://host:5000/chart@sha256:00"},
		{"http://[::1]:80/a@b"},
		{"postgres://app:$(PASSWORD)@db/x?sslmode=disable&password=${PW}"},
		{"://"},
	};
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	check_scrubbed(secrets, cases, SV_COUNT(cases));
}

TEST(the_credentials_of_a_registered_url_are_hidden_on_their_own)
{
	static const char *const cases[][2] = {
		{"bad login long-password, said robot", "bad login ***, said robot"},
		{"GET /a?unusual=grant-1234", "GET /a?***"},
		{"namespace shop"},
	};
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add_url(secrets, "https://robot:long-password@host/a?unusual=grant-1234");
	sv_secrets_add_url(secrets, "https://robot:shop@host/a");
	check_scrubbed(secrets, cases, SV_COUNT(cases));
}

TEST(a_word_is_not_found_inside_a_public_name)
{
	static const char *const cases[][2] = {
		{"pulling registry/shop:2"},
		{"login shop refused", "login *** refused"},
		{"other/shop", "other/***"},
		{"key registry/shop and=more", "key ***"},
	};
	sv_auto(sv_secrets_freep) struct sv_secrets *own = sv_secrets_new();
	sv_secrets_add(own, "shop", strlen("shop"));
	sv_secrets_add(own, "registry/shop and=more", strlen("registry/shop and=more"));
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_merge(secrets, own);
	json_auto_t *names = document("[registry/shop:1, shop]");
	sv_secrets_spare_names(secrets, names);
	check_scrubbed(secrets, cases, SV_COUNT(cases));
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
		cmocka_unit_test(string_data_overrides_data),
		cmocka_unit_test(only_secret_data_is_masked),
		cmocka_unit_test(the_credentials_of_any_url_are_hidden),
		cmocka_unit_test(the_credentials_of_a_registered_url_are_hidden_on_their_own),
		cmocka_unit_test(a_word_is_not_found_inside_a_public_name),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
