#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "kube/auth/credential.h"
#include "support.h"

SV_DEFINE_CLEANUP(struct sv_credential, sv_credential_free)

static struct sv_credential *credential_of(const char *format, const char *path)
{
	sv_auto_free char *text = sv_format(format, path);
	json_auto_t *selection = document(text);
	sv_auto_error err = {0};
	return sv_credential_new(selection, "", true, &err);
}

static void check_header(struct sv_credential *credential, struct sv_identity *identity,
			 const char *expected)
{
	sv_auto_error err = {0};
	assert_true(sv_credential_update(credential, identity, NULL, NULL, &err));
	assert_string_equal(identity->authorization, expected);
}

static void put(const char *path, const char *text)
{
	sv_auto_error err = {0};
	assert_true(sv_file_write(path, text, strlen(text), 0600, &err));
}

#define ANSWER(token, expiry)                                                                      \
	"{\"apiVersion\":\"client.authentication.k8s.io/v1beta1\",\"status\":{\"token\":\"" token  \
	"\",\"expirationTimestamp\":\"" expiry "-01-01T00:00:00Z\"}}"

TEST(a_plugin_runs_again_when_its_token_expires)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(&err);
	sv_auto_free char *path = sv_format("%s/answer", root);
	sv_auto(sv_credential_freep) struct sv_credential *credential = credential_of(
		"user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: cat, "
		"args: ['%s']}}",
		path);
	sv_auto(sv_identity_clear) struct sv_identity identity = {0};
	put(path, ANSWER("first", "2001"));
	check_header(credential, &identity, "Bearer first");
	put(path, ANSWER("second", "2999"));
	sv_sleep_ms(2000, NULL);
	check_header(credential, &identity, "Bearer second");
	put(path, ANSWER("third", "2999"));
	check_header(credential, &identity, "Bearer second");
}

TEST(a_refusal_renews_once_until_a_token_is_accepted)
{
	sv_auto_error err = {0};
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(&err);
	sv_auto_free char *path = sv_format("%s/token", root);
	sv_auto(sv_credential_freep) struct sv_credential *credential =
		credential_of("user: {tokenFile: '%s'}", path);
	sv_auto(sv_identity_clear) struct sv_identity identity = {0};
	put(path, "first\n");
	check_header(credential, &identity, "Bearer first");
	put(path, "\xef\xbb\xbfsecond\r\n");
	assert_true(sv_credential_report(credential, identity.issue, true));
	check_header(credential, &identity, "Bearer second");
	assert_false(sv_credential_report(credential, identity.issue, true));
	sv_credential_report(credential, identity.issue, false);
	assert_true(sv_credential_report(credential, identity.issue, true));
}

TEST(a_token_cannot_add_a_header)
{
	assert_null(credential_of("user: {token: \"%s\"}", "a\\r\\nImpersonate-User: b"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_plugin_runs_again_when_its_token_expires),
		cmocka_unit_test(a_refusal_renews_once_until_a_token_is_accepted),
		cmocka_unit_test(a_token_cannot_add_a_header),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
