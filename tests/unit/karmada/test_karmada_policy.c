#include "karmada/policy/claim.h"
#include "karmada/policy/image.h"
#include "karmada/policy/manifest.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/schedule.h"
#include "karmada/policy/shares.h"

#include "../support.h"
#include "doc/json_text.h"

static void expect(const json_t *each, const json_t *actual, const json_t *expected)
{
	if (!sv_json_equal(actual, expected))
		fail_msg("%s: got %s", sv_text_at(each, "name"),
			 actual ? sv_json_dump(actual, SV_JSON_GO) : "nothing");
}

/* A row gives {kind, name, spec}. Those of a namespaced kind are in "shop". */
static struct sv_policies policies_of(const json_t *rows)
{
	struct sv_policies policies = {0};
	sv_json_each(row, rows) {
		json_auto_t *policy = json_deep_copy(row);
		sv_json_set_text(policy, "apiVersion", SV_POLICY_API);
		json_t *metadata = sv_json_ensure_object_peek(policy, "metadata");
		sv_json_copy_member(metadata, row, "name");
		if (!sv_starts(sv_object_kind(row), "Cluster"))
			sv_json_set_text(metadata, "namespace", "shop");
		sv_policies_add(&policies, policy);
	}
	return policies;
}

TEST(a_template_is_claimed_by_karmadas_rules)
{
	json_auto_t *cases = table("karmada/claims.yaml");
	sv_json_each(each, cases) {
		sv_auto(sv_policies_clear) struct sv_policies policies =
			policies_of(sv_at(each, "policies"));
		json_auto_t *template =
			document("{apiVersion: v1, kind: Service, metadata: "
				 "{namespace: shop, name: web, labels: {app: web}}}");
		json_object_update(sv_at(template, "metadata"), sv_at(each, "metadata"));
		struct sv_claim claim = sv_claim_decide(&policies, template);
		expect(each, sv_at(claim.policy, "name"), sv_at(each, "policy"));
		expect(each, sv_at(claim.preemptor, "name"), sv_at(each, "preemptor"));
	}
}

TEST(a_binding_lags_only_in_what_differs_after_defaults)
{
	json_auto_t *rows = document(
		"[{kind: PropagationPolicy, name: web, spec: {propagateDeps: false, placement: "
		"{replicaScheduling: {}, spreadConstraints: [{maxGroups: 2}]}}}]");
	sv_auto(sv_policies_clear) struct sv_policies policies = policies_of(rows);
	const json_t *policy = sv_policies_peek(
		&policies, (struct sv_ref){SV_POLICY_API, "PropagationPolicy", "shop", "web"});
	json_auto_t *binding = document(
		"{metadata: {namespace: shop}, spec: {schedulerName: default-scheduler,"
		" conflictResolution: Abort, suspension: {scheduling: true}, placement: {"
		" replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference:"
		" Weighted}, spreadConstraints: [{spreadByField: cluster, minGroups: 1,"
		" maxGroups: 2}]}}}");
	json_auto_t *none = sv_binding_lag(binding, policy);
	assert_document(none, "[]");

	json_object_del(sv_at(binding, "spec", "placement"), "spreadConstraints");
	json_object_set_new(sv_at(binding, "spec", "suspension"), "dispatching", json_true());
	json_auto_t *lag = sv_binding_lag(binding, policy);
	assert_document(lag, "[placement, suspension]");
}

TEST(a_cluster_binding_keeps_the_propagate_deps_that_it_was_made_with)
{
	json_auto_t *policy = document("{spec: {placement: {}}}");
	json_auto_t *binding = document("{spec: {placement: {}, propagateDeps: true}}");
	json_auto_t *lag = sv_binding_lag(binding, policy);
	assert_document(lag, "[]");
}

TEST(a_manifest_gets_its_share_and_its_overrides)
{
	json_auto_t *cases = table("karmada/manifests.yaml");
	json_auto_t *cluster = document("{metadata: {name: one, labels: {env: prod}}}");
	sv_json_each(each, cases) {
		sv_auto(sv_policies_clear) struct sv_policies policies =
			policies_of(sv_at(each, "policies"));
		sv_auto_error err = {0};
		json_auto_t *manifest = sv_manifest_predict(
			(struct sv_manifest_inputs){sv_at(each, "template"), sv_at(each, "binding"),
						    cluster, &policies},
			NULL, &err);
		json_auto_t *error = err.code ? json_string(err.text) : NULL;
		expect(each, error, sv_at(each, "error"));
		expect(each, manifest, sv_at(each, "manifest"));
	}
}

TEST(an_image_changes_in_one_component)
{
	const char *const cases[][5] = {
		{"nginx:1", "Registry", "add", "r.test", "r.test/nginx:1"},
		{"a/b:1", "Registry", "replace", "r.test", "r.test/a/b:1"},
		{"localhost/b", "Registry", "remove", "", "b"},
		{"r.test:5000/a/b", "Repository", "replace", "c", "r.test:5000/c"},
		{"b:1", "Tag", "add", "-arm", "b:1-arm"},
		{"b:1", "Tag", "replace", "md5:0123456789abcdef0123456789abcdef",
		 "b@md5:0123456789abcdef0123456789abcdef"},
		{"b:1", "Tag", "replace", "no tag", "b:1"},
		{"b@md5:0123456789abcdef0123456789abcdef", "Tag", "remove", "", "b"},
		{"b:1@md5:0123456789abcdef0123456789abcdef", "Repository", "add", "c", "bc:1"},
		{"Upper", "Tag", "add", "1", "(invalid)"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *overrider = json_pack("{ssssss}", "component", cases[i][1], "operator",
						   cases[i][2], "value", cases[i][3]);
		sv_auto_error err = {0};
		sv_auto_free char *image = sv_image_override(cases[i][0], overrider, &err);
		assert_string_equal(sv_or(image, "(invalid)"), cases[i][4]);
	}
}

TEST(many_replicas_are_divided_at_once)
{
	json_auto_t *weights = document("{a: 1, b: 3, c: 0}");
	json_auto_t *shares = sv_shares_divide(2000000001, weights, "");
	assert_document(shares, "{a: 500000000, b: 1500000001, c: 0}");
}

TEST(the_schedule_is_predicted_or_left_open)
{
	static const char *const OUTCOMES[] = {"decided", "open", "no fit", "refused"};
	json_auto_t *cases = table("karmada/schedules.yaml");
	const json_t *members = sv_at(json_array_get(cases, 0), "members");
	sv_json_each(each, cases) {
		json_auto_t *binding = json_deep_copy(each);
		json_t *resource = sv_json_ensure_object_peek(sv_at(binding, "spec"), "resource");
		json_object_update_missing_new(resource,
					       document("{apiVersion: apps/v1, kind: Deployment}"));
		sv_auto(sv_schedule_clear) struct sv_schedule schedule =
			sv_schedule_predict(binding, members);
		json_auto_t *actual = json_pack("[sOO]", OUTCOMES[schedule.outcome],
						schedule.shares, schedule.candidates);
		expect(each, actual, sv_at(each, "gives"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_template_is_claimed_by_karmadas_rules),
		cmocka_unit_test(a_binding_lags_only_in_what_differs_after_defaults),
		cmocka_unit_test(a_cluster_binding_keeps_the_propagate_deps_that_it_was_made_with),
		cmocka_unit_test(a_manifest_gets_its_share_and_its_overrides),
		cmocka_unit_test(an_image_changes_in_one_component),
		cmocka_unit_test(many_replicas_are_divided_at_once),
		cmocka_unit_test(the_schedule_is_predicted_or_left_open),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
