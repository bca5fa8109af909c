#include "facts.h"
#include "support.h"

#include "options/verdicts.h"
#include "report/report.h"

/* `gathered` is {items, gaps: [reasons], examined}. The items may have any command's verdicts. */
static json_t *conclude(const char *request_text, const char *gathered_text,
			struct sv_secrets *secrets, enum sveltos_status *status)
{
	json_auto_t *request = document(request_text);
	json_auto_t *gathered = document(gathered_text);
	sv_auto_findings findings = {0};
	sv_json_each(item, sv_at(gathered, "items")) {
		struct sv_finding finding = finding_of(item, SV_EVERY_COMMAND);
		finding.excused = sv_true_at(item, "excused");
		sv_findings_add(&findings, finding);
	}
	sv_auto_error err = {0};
	sv_json_each(reason, sv_at(gathered, "gaps")) {
		sv_error_set(&err, sv_code_from_reason(json_string_value(reason)), "%s",
			     json_string_value(reason));
		sv_findings_gap(&findings, (struct sv_place){"fleet/b"}, &err);
	}
	if (sv_true_at(gathered, "examined"))
		sv_findings_examined(&findings, (struct sv_place){"fleet/a", "Sveltos"});
	struct sv_options options = options_of("stale", request);
	sv_auto_buffer text = {0};
	*status = sv_report_write(&(struct sv_report_rules){&options, NULL, secrets}, &findings,
				  &text);
	return document(text.data);
}

TEST(the_exit_status_follows_findings_gaps_and_flags)
{
	static const struct {
		const char *request, *gathered;
		enum sveltos_status status;
	} cases[] = {
		{"{}", "items: [{verdict: InSync}, {verdict: LeftBehind}]", SVELTOS_CLEAN},
		{"{}", "items: [{verdict: Orphaned}]", SVELTOS_FINDINGS},

		{"{}", "items: [{verdict: Orphaned, excused: true}]", SVELTOS_CLEAN},
		{"{}", "{items: [{verdict: Orphaned}], gaps: [Forbidden]}", SVELTOS_INCOMPLETE},
		{"failOn: leftbehind", "items: [{verdict: Orphaned}]", SVELTOS_CLEAN},
		{"failOn: leftbehind", "items: [{verdict: LeftBehind}]", SVELTOS_FINDINGS},
		{"failOn: Orphaned", "items: [{verdict: Interrupted}]", SVELTOS_INCOMPLETE},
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
				       "{items: [{cluster: a-b, verdict: Orphaned}, {cluster: a, "
				       "verdict: LeftBehind}, {verdict: InSync}], "
				       "gaps: [Forbidden, Forbidden], examined: true}",
				       NULL, &status);
	assert_document(
		report,
		"{apiVersion: kubectl-sveltos/v1, kind: StaleReport, "
		"items: [{cluster: a, verdict: LeftBehind}, {cluster: a-b, verdict: Orphaned}], "
		"gaps: [{cluster: fleet/b, reason: Forbidden, message: Forbidden}], "
		"summary: {findings: 1, gaps: 1, clusters: 1, counts: {InSync: 1, LeftBehind: 1, "
		"Orphaned: 1}}}");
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
	json_auto_t *report =
		conclude("{}",
			 "items: [{verdict: Orphaned, object: {name: shop}, notes: [is "
			 "bearer-token], source: {name: 'http://a:b@host'}}]",
			 secrets, &status);
	assert_document(sv_at(report, "items"), "[{verdict: Orphaned, object: {name: shop}, notes: "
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
