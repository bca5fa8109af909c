#include "support.h"

#include "base/text.h"
#include "judge/reconcile/redeploy.h"
#include "judge/reconcile/status.h"
#include "patch/json_patch.h"

#define RELEASE(name, rest) "{releaseNamespace: ns, releaseName: " name ", " rest "}"
#define AT(time) "lastAppliedTime: '1970-01-01T" time "Z'"

static json_t *patched(const json_t *object, json_t *operations)
{
	sv_auto_error err = {0};
	json_t *result = json_deep_copy(object);
	size_t budget = SV_PATCH_BUDGET;
	sv_json_each(operation, operations)
		assert_true(sv_json_patch_apply(result, operation, &budget, &err));
	json_decref(operations);
	return result;
}

TEST(a_reset_keeps_what_it_does_not_know_and_is_made_once)
{
	json_auto_t *summary = document(
		"status:\n"
		"  novel: 1\n"
		"  featureSummaries:\n"
		"  - {featureID: Future, status: Provisioned, hash: a}\n"
		"  - {featureID: Helm, status: Failed, hash: b, driftHistory: {truncated: true}}\n"
		"  helmReleaseSummaries:\n"
		"  - {releaseNamespace: other, releaseName: r, valuesHash: c}\n"
		"  - {releaseNamespace: ns, releaseName: r}\n");
	json_auto_t *releases = document("[ns/r]");
	struct sv_reset reset = {{[SV_FEATURE_HELM] = true, [SV_FEATURE_RESOURCES] = true},
				 releases};
	assert_true(sv_reset_wakes(&reset, summary));
	json_auto_t *after = patched(summary, sv_reset_operations(&reset, summary));
	assert_document(
		sv_at(after, "status"),
		"novel: 1\n"
		"featureSummaries:\n"
		"- {featureID: Future, status: Provisioned, hash: a}\n"
		"- {featureID: Helm, status: Provisioning, driftHistory: {truncated: true}}\n"
		"helmReleaseSummaries:\n"
		"- {releaseNamespace: other, releaseName: r, valuesHash: c}\n"
		"- {releaseNamespace: ns, releaseName: r, needsRedeploy: true,\n"
		"   valuesHash: cmVjb25jaWxlIHJlcXVlc3RlZA==}\n");
	json_auto_t *again = sv_reset_operations(&reset, after);
	assert_document(again, "[]");
	assert_false(sv_reset_wakes(&reset, after));
}

TEST(a_flag_is_lowered_only_for_an_entry_that_was_reset)
{
	static const struct {
		const char *entries, *left;
	} rows[] = {
		{"[{featureID: Resources}, {featureID: Helm}]", "{resourceHashes: [h]}"},
		{"[{featureID: Resources}]", "{helmResourcesChanged: true, driftedHelmCharts: [c], "
					     "driftedResources: [r], resourceHashes: [h]}"},
		{"[{featureID: Helm}]",
		 "{resourcesChanged: true, driftedResources: [r], resourceHashes: [h]}"},
	};
	json_auto_t *report =
		document("status: {resourcesChanged: true, helmResourcesChanged: true, "
			 "driftedHelmCharts: [c], driftedResources: [r], resourceHashes: [h]}");
	struct sv_reset reset = {{[SV_FEATURE_HELM] = true, [SV_FEATURE_RESOURCES] = true}};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		sv_auto_free char *text =
			sv_format("status: {featureSummaries: %s}", rows[i].entries);
		json_auto_t *summary = document(text);
		json_auto_t *after = patched(report, sv_reset_clear_flags(&reset, summary, report));
		assert_document(sv_at(after, "status"), rows[i].left);
	}
}

TEST(a_report_that_names_no_known_release_means_all_that_are_managed)
{
	static const char *const rows[][2] = {
		{"[" RELEASE("b", "chartName: x") "]", "[ns/b]"},
		{"[" RELEASE("gone", "chartName: x") "]", "[ns/a, ns/b]"},
		{"[]", "[ns/a, ns/b]"},
	};
	json_auto_t *summary =
		document("status:\n"
			 "  helmReleaseSummaries:\n"
			 "  - {releaseNamespace: ns, releaseName: a}\n"
			 "  - {releaseNamespace: ns, releaseName: b}\n"
			 "  - {releaseNamespace: ns, releaseName: c, status: Conflict}\n");
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_auto_t *charts = document(rows[i][0]);
		json_auto_t *releases = json_array();
		sv_releases_add_reported(releases, summary, charts);
		assert_document(releases, rows[i][1]);
	}
}

TEST(only_a_result_newer_than_the_request_counts)
{
	static const struct {
		const char *entry;
		enum sv_result result;
	} rows[] = {
		{"status: Provisioned, hash: a, " AT("00:01:41"), SV_RESULT_PROVISIONED},
		{"status: Provisioned, hash: a, " AT("00:01:40"), SV_RESULT_NONE},
		{"status: Provisioned, hash: a", SV_RESULT_NONE},
		{"status: Provisioned, " AT("00:01:41"), SV_RESULT_NONE},
		{"status: Provisioning, hash: a, " AT("00:01:41"), SV_RESULT_NONE},
		{"status: FailedNonRetriable, " AT("00:01:40"), SV_RESULT_NONE},
		{"status: FailedNonRetriable, " AT("00:01:41"), SV_RESULT_FAILED},
		{"status: Provisioning, failureMessage: old, " AT("00:01:40"), SV_RESULT_NONE},
		{"status: Provisioning, failureMessage: new, " AT("00:01:41"), SV_RESULT_FAILED},
		{"status: Failed, failureMessage: health check x, " AT("00:01:41"),
		 SV_RESULT_FAILING},
		{"status: Failed, failureMessage: did not fetch any resource, " AT("00:01:41"),
		 SV_RESULT_FAILING},
		{"status: Failed, failureMessage: resource Pod a/b is not healthy, " AT("00:01:41"),
		 SV_RESULT_FAILING},
		{"status: Failed, failureMessage: '<string>:3: nil stack traceback:', " AT(
			 "00:01:41"),
		 SV_RESULT_FAILING},
		{"status: Failed, failureMessage: agent in managed cluster is not healthy., " AT(
			 "00:01:41"),
		 SV_RESULT_FAILED},
	};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		sv_auto_free char *text = sv_format(
			"status: {featureSummaries: [{featureID: Helm, %s}]}", rows[i].entry);
		json_auto_t *summary = document(text);
		const char *message = NULL;
		if (sv_result_since(summary, SV_FEATURE_HELM, 100, &message) != rows[i].result)
			fail_msg("%s", rows[i].entry);
	}
}

TEST(the_jobs_of_checks_get_their_time_up_to_an_hour)
{
	json_auto_t *spec = document("preDeployChecks: [{featureID: Helm, jobCheck: {}}]\n"
				     "validateHealths:\n"
				     "- {featureID: Helm, jobCheck: {timeout: 10m30s}}\n"
				     "- {featureID: Resources, kind: Pod}\n"
				     "- {featureID: Kustomize, jobCheck: {timeout: 900h}}\n");
	assert_int_equal(sv_job_checks_allowance_ms(spec, SV_FEATURE_HELM), 930000);
	assert_int_equal(sv_job_checks_allowance_ms(spec, SV_FEATURE_RESOURCES), 0);
	assert_int_equal(sv_job_checks_allowance_ms(spec, SV_FEATURE_KUSTOMIZE), 3600000);
}

TEST(the_baseline_is_the_last_result_or_about_the_time_of_the_request)
{
	json_auto_t *summary =
		document("metadata: {managedFields: [{time: '1970-01-01T00:10:00Z'}]}\n"
			 "status:\n"
			 "  featureSummaries:\n"
			 "  - {featureID: Helm, lastAppliedTime: '1970-01-01T00:00:10Z'}\n"
			 "  - {featureID: Resources, lastAppliedTime: '1970-01-01T00:09:59Z'}\n");
	assert_int_equal(sv_reset_baseline(summary, SV_FEATURE_HELM), 540);
	assert_int_equal(sv_reset_baseline(summary, SV_FEATURE_RESOURCES), 599);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reset_keeps_what_it_does_not_know_and_is_made_once),
		cmocka_unit_test(a_flag_is_lowered_only_for_an_entry_that_was_reset),
		cmocka_unit_test(a_report_that_names_no_known_release_means_all_that_are_managed),
		cmocka_unit_test(only_a_result_newer_than_the_request_counts),
		cmocka_unit_test(the_jobs_of_checks_get_their_time_up_to_an_hour),
		cmocka_unit_test(the_baseline_is_the_last_result_or_about_the_time_of_the_request),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
