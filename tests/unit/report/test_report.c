#include "support.h"

#include "report/report.h"

static const struct sv_command command = {
	.report_kind = "TestReport",
	.outcome_key = "verdict",
	.outcomes = (const struct sv_outcome[]){{"Fine", SV_HIDDEN},
						{"Kept", SV_LISTED},
						{"Odd", SV_FINDING},
						{"Broken", SV_FAILURE},
						{0}},
};

/* `gathered` is {items, gaps: [reasons], examined}. */
static json_t *conclude(const char *request_text, const char *gathered_text,
			struct sv_secrets *secrets, enum sveltos_status *status)
{
	json_auto_t *request = document(request_text);
	json_auto_t *gathered = document(gathered_text);
	sv_auto(sv_report_freep) struct sv_report *report = sv_report_new();
	sv_json_each(item, sv_at(gathered, "items"))
		sv_report_add(report, json_incref(item));
	sv_auto_error err = {0};
	sv_json_each(reason, sv_at(gathered, "gaps")) {
		sv_error_set(&err, sv_code_from_reason(json_string_value(reason)), "%s",
			     json_string_value(reason));
		sv_report_gap(report, document("cluster: fleet/b"), &err);
	}
	if (sv_true_at(gathered, "examined"))
		sv_report_examined(report, "Sveltos", "fleet/a");
	sv_auto(sv_policy_clear) struct sv_policy policy = {0};
	assert_true(sv_policy_read(&policy, &command, request, &err));
	sv_auto_buffer text = {0};
	*status = sv_conclude(&policy, report, secrets, &text);
	return document(text.data);
}

TEST(the_exit_status_follows_findings_gaps_and_flags)
{
	static const struct {
		const char *request, *gathered;
		enum sveltos_status status;
	} cases[] = {
		{"{}", "items: [{verdict: Fine}, {verdict: Kept}]", SVELTOS_CLEAN},
		{"{}", "items: [{verdict: Odd}]", SVELTOS_FINDINGS},
		{"{}", "items: [{verdict: Unheard}]", SVELTOS_FINDINGS},
		{"{}", "items: [{verdict: Odd, finding: false}]", SVELTOS_CLEAN},
		{"{}", "{items: [{verdict: Odd}], gaps: [Forbidden]}", SVELTOS_INCOMPLETE},
		{"failOn: kept", "items: [{verdict: Odd}]", SVELTOS_CLEAN},
		{"failOn: kept", "items: [{verdict: Kept}]", SVELTOS_FINDINGS},
		{"failOn: Odd", "items: [{verdict: Broken}]", SVELTOS_INCOMPLETE},
		{"allowGaps: true", "{gaps: [Forbidden], examined: true}", SVELTOS_CLEAN},
		{"allowGaps: true", "{gaps: [Forbidden]}", SVELTOS_INCOMPLETE},
		{"allowGaps: NoAccess", "{gaps: [NoAccess], examined: true}", SVELTOS_CLEAN},
		{"allowGaps: NoAccess", "{gaps: [NoAccess, Forbidden], examined: true}",
		 SVELTOS_INCOMPLETE},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		enum sveltos_status status = SVELTOS_FATAL;
		json_decref(conclude(cases[i].request, cases[i].gathered, NULL, &status));
		if (status != cases[i].status)
			fail_msg("%s on %s gave %d", cases[i].request, cases[i].gathered, status);
	}
}

TEST(items_are_sorted_and_counted_and_gaps_are_given_once)
{
	enum sveltos_status status = SVELTOS_FATAL;
	json_auto_t *report = conclude("{}",
				       "{items: [{cluster: a-b, verdict: Odd}, {cluster: a, "
				       "verdict: Kept}, {verdict: Fine}], "
				       "gaps: [Forbidden, Forbidden], examined: true}",
				       NULL, &status);
	assert_document(report,
			"{apiVersion: kubectl-sveltos/v1, kind: TestReport, "
			"items: [{cluster: a, verdict: Kept}, {cluster: a-b, verdict: Odd}], "
			"gaps: [{cluster: fleet/b, reason: Forbidden, message: Forbidden}], "
			"summary: {findings: 1, gaps: 1, clusters: 1, counts: {Fine: 1, Kept: 1, "
			"Odd: 1}}}");
}

TEST(a_misspelt_request_is_fatal)
{
	static const char *const cases[][2] = {
		{"{\"command\": \"clusters\", \"profiles\": [\"a\"]}",
		 "does not take \"profiles\""},
		{"{\"command\": \"clusters\", \"profile\": \"a\"}", "an array of strings"},
		{"{\"command\": \"clusters\", \"selector\": \"a\\u0000b\"}", "must be a string"},
		{"{\"command\": \"clusters\", \"allowGaps\": \"Dead\"}", "choose from Unreachable"},
		{"{\"command\": \"clusters\", \"concurrency\": \"0\"}", "--concurrency \"0\""},
		{"{\"command\": \"clusters\", \"requestTimeout\": \"soon\"}", "--request-timeout"},
		{"{\"command\": \"clusters\", \"agentMode\": \"pull\"}", "agent or agentless"},
		{"{\"command\": \"destroy\"}", "unknown command"},
		{"clusters", "not JSON"},
	};
	struct sveltos_context *context = sveltos_context_new();
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_int_equal(sveltos_run(context, cases[i][0]), SVELTOS_FATAL);
		assert_null(sveltos_report(context));
		assert_contains(sveltos_error(context), cases[i][1]);
	}
	sveltos_context_free(context);
}

TEST(the_exit_scrubs_credentials_wherever_they_stand)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add_credential(secrets, "bearer-token");
	sv_secrets_add_credential(secrets, "shop");
	enum sveltos_status status = SVELTOS_FATAL;
	json_auto_t *report = conclude("{}",
				       "items: [{verdict: Odd, object: {name: shop}, notes: [is "
				       "bearer-token], source: {name: 'http://a:b@host'}}]",
				       secrets, &status);
	assert_document(sv_at(report, "items"), "[{verdict: Odd, object: {name: shop}, notes: "
						"['is ***'], source: {name: 'http://***@host'}}]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_exit_status_follows_findings_gaps_and_flags),
		cmocka_unit_test(items_are_sorted_and_counted_and_gaps_are_given_once),
		cmocka_unit_test(a_misspelt_request_is_fatal),
		cmocka_unit_test(the_exit_scrubs_credentials_wherever_they_stand),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
