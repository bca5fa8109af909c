#include "base/text.h"
#include "doc/json_text.h"
#include "kube/transport/snapshot_format.h"
#include "report/redact/redact.h"
#include "support.h"

#define SVELTOS(kind) "apiVersion: config.projectsveltos.io/v1beta1, kind: " kind
#define CONFIG_MAP "apiVersion: v1, kind: ConfigMap, metadata: {name: c}"

/* Redacts `object` beside a Secret, and checks that no canary is left. */
static json_t *redacted(const char *object)
{
	sv_auto_free char *text = sv_format(
		"items:\n"
		"- %s\n"
		"- {apiVersion: v1, kind: Secret, metadata: {name: read, namespace: shop},\n"
		"   stringData: {a: canary-known, b: 'true', c: postgres,\n"
		"                d: \"namespace: shop\\nreplicas: 2\"}}\n",
		object);
	json_auto_t *member = document(text);
	json_auto_t *names = json_object();
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	json_auto_t *specs = json_object();
	struct sv_masking masking = {secrets, names, specs};
	sv_redact_study(&masking, member);
	sv_redact_member(&masking, member);
	sv_auto_free char *saved = sv_json_dump(member, SV_JSON_PLAIN);
	if (sv_contains(saved, "canary") || sv_contains(saved, "Y2FuYXJ5"))
		fail_msg("leaked: %s", saved);
	return json_incref(json_array_get(sv_at(member, "items"), 0));
}

static bool is_withheld(const char *object)
{
	json_auto_t *saved = redacted(object);
	return sv_true_at(saved, SV_SNAPSHOT_PARTIAL);
}

TEST(copies_are_withheld_and_coincidences_are_not)
{
	assert_true(is_withheld("{" CONFIG_MAP ", data: {url: 'db://u:canary-known@db'}}"));
	assert_true(is_withheld("{" CONFIG_MAP ", binaryData: {k: Y2FuYXJ5LWtub3du}}"));
	assert_true(
		is_withheld("{" CONFIG_MAP ", data: {k: \"apiVersion: v1\\nk: canary-known\"}}"));
	assert_false(is_withheld("{" CONFIG_MAP ", data: {enabled: 'true'}}"));
	assert_false(is_withheld("{" CONFIG_MAP ", data: {k: \"apiVersion: v1\\nreplicas: 2\"}}"));
	assert_false(is_withheld("{apiVersion: v1, kind: Pod, metadata: {name: p},"
				 " status: {message: 'bad canary-known', name: postgres}}"));
}

TEST(a_source_keeps_all_but_its_secrets)
{
	json_auto_t *source = redacted(
		"{" CONFIG_MAP ", data: {k: \"kind: Pod # {{ kept }}\\n---\\napiVersion: v1\\n"
		"kind: Secret\\nstringData: {k: canary-new}\\n---\\nkind: Job\\n\"}}");
	assert_string_equal(sv_text_at(source, "data", "k"),
			    "kind: Pod # {{ kept }}\n---\napiVersion: v1\nkind: Secret\n"
			    "stringData:\n  k: '***'\n---\nkind: Job\n");
	assert_true(is_withheld("{" CONFIG_MAP ", data: {k: \"{{ if .X }}\\nkind: Secret\\n"
				"stringData: {k: canary-new}\\n{{ end }}\"}}"));
}

TEST(records_are_masked_in_place)
{
	assert_false(is_withheld(
		"{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {name: w}, spec: "
		"{manifests: [{apiVersion: v1, kind: Secret, data: {k: Y2FuYXJ5LXdvcms=}}]}}"));
	assert_false(is_withheld(
		"{apiVersion: lib.projectsveltos.io/v1beta1, kind: ConfigurationBundle, metadata: "
		"{name: b}, spec: {resources: ['{\"apiVersion\":\"v1\",\"kind\":\"Secret\","
		"\"stringData\":{\"k\":\"canary-bundle\"}}']}}"));
	assert_false(is_withheld("{" SVELTOS(
		"ClusterReport") ", metadata: {name: r}, status: "
				 "{resourceReports: [{resource: {kind: Secret}, message: "
				 "\"-k: canary-before\\n+k: canary-after\"}]}}"));
	json_auto_t *labelled =
		redacted("{" SVELTOS("Profile") ", metadata: {name: p, labels: {a: postgres}}}");
	assert_document(sv_at(labelled, "metadata", "labels"), "{a: postgres}");
}

TEST(a_masked_spec_names_the_features_that_it_spoils)
{
	json_auto_t *one = redacted("{" SVELTOS(
		"Profile") ", metadata: {name: p}, spec: "
			   "{policyRefs: [{}], helmCharts: [{values: 'k: canary-known'}]}}");
	assert_document(sv_at(one, "spec", SV_SNAPSHOT_MASKED), "[Helm]");
	json_auto_t *all = redacted("{" SVELTOS("Profile") ", metadata: {name: p}, spec: "
							   "{patches: [{patch: canary-known}]}}");
	assert_int_equal(json_array_size(sv_at(all, "spec", SV_SNAPSHOT_MASKED)), 3);
}

#define FAILING(source, message)                                                                   \
	"{" SVELTOS("ClusterSummary") ", metadata: {name: s, namespace: shop},"                    \
				      " spec: {clusterProfileSpec: {policyRefs: [{kind: Secret, "  \
				      "name: " source "}]}},"                                      \
				      " status: {featureSummaries: [{failureMessage: " message     \
				      "}]}}"

TEST(a_failure_that_may_quote_an_unread_secret_is_withheld)
{
	json_auto_t *read = redacted(FAILING("read", "bad canary-known here"));
	assert_document(sv_at(read, "status", "featureSummaries"),
			"[{failureMessage: bad *** here}]");
	json_auto_t *unread = redacted(FAILING("unread", "bad canary-unknown here"));
	assert_contains(sv_text_at(json_array_get(sv_at(unread, "status", "featureSummaries"), 0),
				   "failureMessage"),
			"withheld");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(copies_are_withheld_and_coincidences_are_not),
		cmocka_unit_test(a_source_keeps_all_but_its_secrets),
		cmocka_unit_test(records_are_masked_in_place),
		cmocka_unit_test(a_masked_spec_names_the_features_that_it_spoils),
		cmocka_unit_test(a_failure_that_may_quote_an_unread_secret_is_withheld),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
