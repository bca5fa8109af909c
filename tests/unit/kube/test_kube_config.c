#include <string.h>

#include "kube/auth/kubeconfig.h"
#include "kube/http/proxy.h"
#include "support.h"

static const char two_contexts[] =
	"current-context: one\n"
	"contexts:\n"
	"- {name: one, context: {cluster: a, user: u, namespace: shop}}\n"
	"- {name: two, context: {cluster: b, user: absent}}\n"
	"clusters:\n"
	"- {name: a, cluster: {server: 'https://a', tls-server-name: x, certificate-authority: "
	"ca}}\n"
	"- {name: b, cluster: {server: 'https://b', insecure-skip-tls-verify: true, proxy-url: "
	"''}}\n"
	"users:\n"
	"- {name: u, user: {tokenFile: /token, exec: {command: bin/login}}}\n";

static json_t *select_with(const char *flags_text, struct sv_error *err)
{
	json_auto_t *flags = document(flags_text);
	json_auto_t *config =
		sv_kubeconfig_parse(two_contexts, strlen(two_contexts), "/home/kube/config", err);
	return sv_kubeconfig_select(config, flags, err);
}

static void check_selected(const char *flags, const char *part, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *selection = select_with(flags, &err);
	assert_document(sv_at(selection, part), expected);
}

TEST(paths_are_relative_to_their_file)
{
	check_selected("{}", "user", "{tokenFile: /token, exec: {command: /home/kube/bin/login}}");
	check_selected(
		"{}", "cluster",
		"{server: 'https://a', tls-server-name: x, certificate-authority: /home/kube/ca}");
}

TEST(flags_override_and_displace)
{
	check_selected("{server: 'https://c', insecureSkipTlsVerify: true}", "cluster",
		       "{server: 'https://c', insecure-skip-tls-verify: true}");
	check_selected("{cluster: b, certificateAuthority: ca}", "cluster",
		       "{server: 'https://b', certificate-authority: ca}");
	check_selected("{context: two, as: x, asUserExtra: [k=a=b, k=c]}", "user",
		       "{as: x, as-user-extra: {k: [a=b, c]}}");
	check_selected("{namespace: other}", "namespace", "other");
}

TEST(unknown_names_are_errors)
{
	static const char *const flags[] = {"{context: x}", "{cluster: x}", "{user: x}"};
	for (size_t i = 0; i < SV_COUNT(flags); i++) {
		sv_auto_error err = {0};
		assert_null(select_with(flags[i], &err));
		assert_contains(err.text, "\"x\"; `kubectl config get-");
	}
}

TEST(malformed_files_name_the_cause)
{
	static const char *const cases[][2] = {
		{"users: [{name: a}, {name: a}]", "two users are named \"a\""},
		{"users: [{name: a, user: {token: 123}}]", "user \"a\": token must be text"},
		{"users: [{name: 7}]", "needs a name"},
		{"clusters: {a: b}", "clusters must be a list"},
		{"kind: Secret", "not a kubeconfig"},
		{"YXBpVmVyc2lvbjogdjEK", "not a kubeconfig"},
		{"a: b\n\tc", "line 2"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_error err = {0};
		assert_null(sv_kubeconfig_parse(cases[i][0], strlen(cases[i][0]), NULL, &err));
		assert_contains(err.text, cases[i][1]);
	}
}

TEST(contradictions_are_refused)
{
	static const char *const cases[][2] = {
		{"cluster: {certificate-authority: a, certificate-authority-data: b}", "both"},
		{"cluster: {certificate-authority-data: b, insecure-skip-tls-verify: true}",
		 "both"},
		{"user: {token: a, username: b}", "both token and username"},
		{"user: {exec: {}, auth-provider: {}}", "both exec and auth-provider"},
		{"user: {client-certificate-data: a}", "no key"},
		{"user: {as-groups: [a]}", "--as"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_error err = {0};
		json_auto_t *selection = document(cases[i][0]);
		assert_false(sv_kubeconfig_check(selection, &err));
		assert_contains(err.text, cases[i][1]);
	}
}

TEST(no_proxy_follows_go)
{
	static const struct {
		const char *host, *no_proxy;
		bool bypassed;
	} cases[] = {
		{"localhost", "", true},
		{"127.8.0.1", "", true},
		{"::1", "", true},
		{"api.test", "", false},
		{"api.test", "x, *", true},
		{"API.corp.test", "Corp.test", true},
		{"corp.test", "corp.test", true},
		{"corp.test", ".corp.test", false},
		{"a.corp.test", "*.corp.test", true},
		{"mycorp.test", "corp.test", false},
		{"corp.test", "corp.test:443", true},
		{"corp.test", "corp.test:80", false},
		{"192.0.2.9", "192.0.2.0/28", true},
		{"192.0.2.19", "192.0.2.0/28", false},
		{"192.0.2.9", "192.0.2.0/33,192.0.2.0/,2.9", false},
		{"192.0.2.9", "192.0.2.9:443", true},
		{"2001:db8::1", "2001:db8::/32", true},
		{"2001:db8::1", "[2001:db8:0::1]:443", true},
		{"2001:db8::1", "2001:db8::2", false},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++)
		if (sv_proxy_bypassed(cases[i].host, "443", cases[i].no_proxy) != cases[i].bypassed)
			fail_msg("%s under NO_PROXY=%s", cases[i].host, cases[i].no_proxy);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_are_relative_to_their_file),
		cmocka_unit_test(flags_override_and_displace),
		cmocka_unit_test(unknown_names_are_errors),
		cmocka_unit_test(malformed_files_name_the_cause),
		cmocka_unit_test(contradictions_are_refused),
		cmocka_unit_test(no_proxy_follows_go),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
