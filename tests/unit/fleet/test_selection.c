#include "facts.h"
#include "support.h"

#include "base/text.h"
#include "fleet/kind_names.h"
#include "fleet/selection.h"

#define auto_selection sv_auto(sv_selection_freep) struct sv_selection

static struct sv_selection *selection_for(const char *request_text)
{
	json_auto_t *request = document(request_text);
	sv_auto_error err = {0};
	struct sv_options options = options_of("inventory", request);
	struct sv_selection *selection = sv_selection_new(&options, &err);
	assert_non_null(selection);
	return selection;
}

TEST(malformed_and_empty_selections_are_refused)
{
	static const char *const cases[][2] = {
		{"managedCluster: ['']", "does not name a cluster"},
		{"managedCluster: [fleet/]", "does not name a cluster"},
		{"managedCluster: [eks/fleet/a]", "TYPE is sveltos or capi"},
		{"profile: [ClusterProfile/fleet/a]", "does not name a profile"},
		{"arguments: [deploy/]", "KIND/NAME"},
		{"selector: ' '", "-l is empty"},
		{"selector: 'a in ('", "-l \"a in (\""},
		{"namespace: ''", "-n is empty"},
		{"shard: 4/4", "from 0 to N-1"},
		{"shard: '1'", "from 0 to N-1"},
		{"shard: -1/2", "from 0 to N-1"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		json_auto_t *request = document(cases[i][0]);
		sv_auto_error err = {0};
		struct sv_options options = options_of("inventory", request);
		assert_null(sv_selection_new(&options, &err));
		assert_contains(err.text, cases[i][1]);
	}
}

TEST(a_cluster_pattern_is_as_narrow_as_it_is_written)
{
	auto_selection *selection = selection_for("managedCluster: [capi/fleet/a, team/b, c]");
	assert_true(sv_selects_cluster(selection, "Capi", "fleet", "a", NULL));
	assert_false(sv_selects_cluster(selection, "Sveltos", "fleet", "a", NULL));
	assert_false(sv_selects_cluster(selection, "Sveltos", "fleet", "b", NULL));
	assert_true(sv_selects_cluster(selection, "Sveltos", "anywhere", "c", NULL));
	assert_string_equal(sv_patterns_unmatched_peek(&selection->clusters)->text, "team/b");
}

TEST(two_parts_of_a_profile_are_a_kind_or_a_namespace)
{
	auto_selection *selection = selection_for("profile: [clusterprofile/web, team/tools]");
	assert_true(sv_selects_profile(selection, "ClusterProfile", "", "web"));
	assert_false(sv_selects_profile(selection, "Profile", "team", "web"));
	assert_true(sv_selects_profile(selection, "Profile", "team", "tools"));
	assert_false(sv_selects_profile(selection, "ClusterProfile", "", "tools"));
}

TEST(kinds_are_spelt_as_for_kubectl)
{
	static const char *const words[] = {"deploy", "Deployment", "deployments",
					    "deployment.apps", "deployments.v1.apps"};
	for (size_t i = 0; i < SV_COUNT(words); i++)
		assert_true(sv_kind_is_named(words[i], "apps/v1", "Deployment"));
	assert_true(sv_kind_is_named("networkpolicies", "networking.k8s.io/v1", "NetworkPolicy"));
	assert_true(sv_kind_is_named("ingresses", "networking.k8s.io/v1", "Ingress"));
	assert_false(sv_kind_is_named("deployment.example.com", "apps/v1", "Deployment"));
	assert_false(sv_kind_is_named("serviceaccount", "v1", "Service"));
}

TEST(a_namespace_does_not_hide_a_named_cluster_scoped_object)
{
	struct sv_ref role = {"rbac.authorization.k8s.io/v1", "ClusterRole", "", "reader"};
	auto_selection *by_namespace = selection_for("namespace: shop");
	assert_false(sv_selects_object(by_namespace, role));
	assert_true(
		sv_selects_object(by_namespace, (struct sv_ref){"v1", "Namespace", "", "shop"}));
	auto_selection *by_name =
		selection_for("{namespace: shop, arguments: [clusterrole/reader, cm/a]}");
	assert_true(sv_selects_object(by_name, role));
	assert_false(sv_selects_object(by_name, (struct sv_ref){"v1", "ConfigMap", "ops", "a"}));
}

TEST(shards_divide_the_fleet_without_overlap)
{
	auto_selection *first = selection_for("shard: 0/2");
	auto_selection *second = selection_for("shard: 1/2");
	int in_first = 0;
	for (int i = 0; i < 200; i++) {
		sv_auto_free char *name = sv_format("edge-%d", i);
		bool chosen = sv_selects_cluster(first, "Sveltos", "fleet", name, NULL);
		assert_int_not_equal(chosen,
				     sv_selects_cluster(second, "Sveltos", "fleet", name, NULL));
		in_first += chosen;
	}
	assert_in_range(in_first, 70, 130);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(malformed_and_empty_selections_are_refused),
		cmocka_unit_test(a_cluster_pattern_is_as_narrow_as_it_is_written),
		cmocka_unit_test(two_parts_of_a_profile_are_a_kind_or_a_namespace),
		cmocka_unit_test(kinds_are_spelt_as_for_kubectl),
		cmocka_unit_test(a_namespace_does_not_hide_a_named_cluster_scoped_object),
		cmocka_unit_test(shards_divide_the_fleet_without_overlap),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
