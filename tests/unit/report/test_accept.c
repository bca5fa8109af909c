#include "facts.h"
#include "support.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/accept.h"

#define OBJECT "object: {kind: Deployment, namespace: shop, name: web}"
#define ENTRY "{cluster: 'fleet/*', " OBJECT ", reason: sale, expires: 2030-01-31, "
#define SCALED ENTRY "verdict: Modified, fields: [{path: /spec/replicas, live: 5}]}"
#define ITEM "{cluster: fleet/a, " OBJECT ", verdict: Modified, fields: "

static struct sv_accepted *parse(const char *entry, const char *time, struct sv_error *err)
{
	int64_t now = 0;
	assert_true(sv_time_parse(time, &now));
	sv_auto_free char *text = sv_format("[{findings: [%s]}]", entry);
	json_auto_t *documents = document(text);
	return sv_accepted_new(documents, now, err);
}

static json_t *judged(const char *entry, const char *time, const char *item_text)
{
	sv_auto_error err = {0};
	sv_auto(sv_accepted_freep) struct sv_accepted *accepted = parse(entry, time, &err);
	assert_non_null(accepted);
	json_auto_t *item = document(item_text);
	sv_auto_finding finding = finding_of(item, SV_DRIFT | SV_STALE);
	sv_accepted_apply(accepted, &finding);
	assert_int_equal(finding.accepted, sv_at(finding.details, "accepted") != NULL);
	return sv_finding_to_json(&finding, "verdict");
}

TEST(an_entry_holds_through_its_last_day)
{
	const char *finding = ITEM "[{path: /spec/replicas, wanted: 2, live: 5}]}";
	json_auto_t *last_day = judged(SCALED, "2030-01-31T23:59:59Z", finding);
	assert_document(sv_at(last_day, "accepted"), "{reason: sale, expires: '2030-01-31'}");
	json_auto_t *next_day = judged(SCALED, "2030-02-01T00:00:00Z", finding);
	assert_document(sv_at(next_day, "notes"), "[it was accepted until 2030-01-31 (sale)]");
}

TEST(another_value_field_or_verdict_is_a_finding_again)
{
	static const char *const changed[][2] = {
		{ITEM "[{path: /spec/replicas, live: '5'}]}",
		 "live of /spec/replicas is \"5\", not 5"},
		{ITEM "[{path: /spec/replicas, live: 5}, {path: /spec/paused, live: true}]}",
		 "/spec/paused is not listed"},
		{"{cluster: fleet/a, " OBJECT ", verdict: Missing}",
		 "verdict is \"Missing\", not \"Modified\""},
	};
	for (size_t i = 0; i < SV_COUNT(changed); i++) {
		json_auto_t *item = judged(SCALED, "2030-01-01T00:00:00Z", changed[i][0]);
		sv_auto_free char *note =
			sv_format("it has changed since it was accepted (sale): %s", changed[i][1]);
		assert_string_equal(sv_json_text_peek(json_array_get(sv_at(item, "notes"), 0)),
				    note);
	}
}

TEST(an_entry_without_its_namespace_is_pointed_out)
{
	json_auto_t *item =
		judged(ENTRY "verdict: Missing, object: {kind: Deployment, name: web}}",
		       "2030-01-01T00:00:00Z", "{cluster: fleet/a, " OBJECT ", verdict: Missing}");
	assert_document(sv_at(item, "notes"),
			"['it is not accepted, since its entry has no namespace']");
}

TEST(other_clusters_are_untouched)
{
	const char *finding = "{cluster: team/a, " OBJECT ", verdict: Modified}";
	json_auto_t *item = judged(SCALED, "2030-01-01T00:00:00Z", finding);
	assert_document(item, finding);
}

#define LEFTOVER                                                                                   \
	"{cluster: fleet/a, clusterType: Sveltos, profile: Profile/fleet/old, feature: "           \
	"Resources, verdict: Orphaned, object: {apiVersion: apps/v1, kind: Deployment, "           \
	"namespace: shop, name: web}}"

/* How an entry for LEFTOVER that has these keys in place of its own bears on it. */
static const char *bearing(const char *keys)
{
	sv_auto_free char *entry = sv_format(ENTRY "verdict: Orphaned, %s}", keys);
	sv_auto_error err = {0};
	sv_auto(sv_accepted_freep) struct sv_accepted *accepted =
		parse(entry, "2030-01-01T00:00:00Z", &err);
	assert_non_null(accepted);
	json_auto_t *item = document(LEFTOVER);
	sv_auto_finding finding = finding_of(item, SV_STALE);
	bool protects = sv_accepted_protects(accepted, finding.place);
	sv_accepted_apply(accepted, &finding);
	if (finding.accepted)
		return protects ? "accepts" : "accepts without protecting";
	return protects ? "protects" : "none";
}

TEST(an_entry_may_be_spelt_as_the_selection_is)
{
	static const char *const cases[][2] = {
		{"cluster: a", "accepts"},
		{"cluster: Fleet/A", "accepts"},
		{"cluster: 'fl*'", "accepts"},
		{"cluster: SveltosCluster/fleet/a", "accepts"},
		{"cluster: 'sveltos/*/a'", "accepts"},
		{"clusterType: sveltoscluster", "accepts"},
		{"profile: old", "accepts"},
		{"profile: fleet/old", "accepts"},
		{"profile: null, feature: resources, verdict: orphaned", "accepts"},
		{"object: {kind: deploy, namespace: shop, name: web}", "accepts"},
		{"object: {kind: Deployments.v1.apps, namespace: shop, name: web}", "accepts"},
		{"object: {apiVersion: apps/v2, kind: deployment, namespace: shop, name: web}",
		 "accepts"},
		{"object: {kind: Deployment, name: web}", "protects"},
		{"verdict: Unwanted", "protects"},
		{"profile: ClusterProfile/old", "protects"},
		{"feature: Kustomize", "protects"},
		{"expires: 2029-12-31", "none"},
		{"cluster: b", "none"},
		{"cluster: fleet", "none"},
		{"cluster: management", "none"},
		{"cluster: capi/fleet/a", "none"},
		{"clusterType: Capi", "none"},
		{"object: {kind: deploy.example.com, namespace: shop, name: web}", "none"},
		{"object: {apiVersion: v1, kind: Deployment, namespace: shop, name: web}", "none"},
		{"object: {kind: Service, namespace: shop, name: web}", "none"},
		{"object: {kind: Deployment, namespace: till, name: web}", "none"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++)
		if (!sv_equal(bearing(cases[i][0]), cases[i][1]))
			fail_msg("%s: %s", cases[i][0], bearing(cases[i][0]));
}

TEST(the_management_cluster_and_karmada_members_can_be_named)
{
	static const char *const cases[][2] = {
		{"management", "cluster: fleet/a, clusterType: Capi, inManagement: true"},
		{"karmada/one", "cluster: one, clusterType: Karmada"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *entry =
			sv_format(ENTRY "verdict: Missing, cluster: %s}", cases[i][0]);
		sv_auto_free char *text =
			sv_format("{%s, " OBJECT ", verdict: Missing}", cases[i][1]);
		json_auto_t *item = judged(entry, "2030-01-01T00:00:00Z", text);
		assert_non_null(sv_at(item, "accepted"));
	}
}

TEST(mistakes_name_the_entry_and_cause)
{
	static const char *const cases[][2] = {
		{ENTRY "verdict: Modified}", "needs the list of fields"},
		{ENTRY "verdict: modified}", "needs the list of fields"},
		{ENTRY "verdict: Missing, cluster: eks/fleet/a}", "does not name a cluster"},
		{ENTRY "verdict: Missing, clusterType: eks}", "write Sveltos, Capi or Karmada"},
		{ENTRY "verdict: Missing, object: {kind: cm, name: shop/a}}", "apart"},
		{ENTRY "verdict: Missing, until: x}", "unknown key \"until\""},
		{ENTRY "verdict: Missing, expires: 31/01/2030}", "YYYY-MM-DD"},
		{ENTRY "verdict: Missing, reason: ''}", "needs reason"},
		{ENTRY "verdict: Modified, fields: [{path: /data/a, live: '***'}]}",
		 "add its time"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_error err = {0};
		assert_null(parse(cases[i][0], "2030-01-01T00:00:00Z", &err));
		assert_contains(err.text, "entry 1 of findings: ");
		assert_contains(err.text, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_entry_holds_through_its_last_day),
		cmocka_unit_test(another_value_field_or_verdict_is_a_finding_again),
		cmocka_unit_test(an_entry_without_its_namespace_is_pointed_out),
		cmocka_unit_test(other_clusters_are_untouched),
		cmocka_unit_test(an_entry_may_be_spelt_as_the_selection_is),
		cmocka_unit_test(the_management_cluster_and_karmada_members_can_be_named),
		cmocka_unit_test(mistakes_name_the_entry_and_cause),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
