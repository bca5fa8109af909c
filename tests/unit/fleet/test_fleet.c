#include "facts.h"
#include "support.h"

#include "base/encoding.h"
#include "base/text.h"
#include "fleet/cluster_client.h"
#include "fleet/match.h"
#include "kube/snapshot/memory_transport.h"
#include "report/place.h"

#define SVELTOS "apiVersion: lib.projectsveltos.io/v1beta1, kind: SveltosCluster"
#define CAPI "apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster"
#define CONFIG "apiVersion: config.projectsveltos.io/v1beta1, kind: "
#define SUMMARY(profile, cluster, spec)                                                            \
	"- {" CONFIG "ClusterSummary, metadata: {namespace: fleet, name: " profile "-" cluster     \
	", labels: {projectsveltos.io/cluster-name: " cluster                                      \
	", projectsveltos.io/cluster-profile-name: " profile "}}, spec: {clusterName: " cluster    \
	", clusterType: Sveltos, clusterProfileSpec: " spec "}}\n"
#define PROD "{clusterSelector: {matchLabels: {env: prod}}, dependsOn: [base]}"

// clang-format off
static const char objects[] =
	"- {" SVELTOS ", metadata: {namespace: fleet, name: a, labels: {env: prod}, annotations: "
	"{agent.projectsveltos.io/watch-namespaces: 'b, a,,b,'}}, status: {ready: true}}\n"
	"- {" CAPI ", metadata: {namespace: fleet, name: a, labels: {env: prod}}}\n"
	"- {" SVELTOS ", metadata: {namespace: fleet, name: b}, spec: {paused: true}, status: {ready: true}}\n"
	"- {" CONFIG "ClusterProfile, metadata: {name: web}, spec: " PROD "}\n"
	"- {" CONFIG "ClusterProfile, metadata: {name: base}, spec: {clusterSelector: {}, dependsOn: [web]}}\n"
	"- {" CONFIG "ClusterProfile, metadata: {name: picked}, spec: {setRefs: [chosen, absent]}}\n"
	"- {" CONFIG "Profile, metadata: {namespace: team, name: tools}, spec: {clusterSelector: "
	"{matchLabels: {env: prod}}, policyRefs: [{kind: Secret, namespace: vault, name: keys}]}}\n"
	"- {apiVersion: lib.projectsveltos.io/v1beta1, kind: ClusterSet, metadata: {name: chosen}, "
	"status: {selectedClusterRefs: [{" SVELTOS ", namespace: fleet, name: b}]}}\n"
	SUMMARY("web", "a", PROD)
	SUMMARY("web", "b", "{tier: 5}")
	SUMMARY("removed", "a", "{tier: 5}")
	SUMMARY("web", "deregistered", PROD);
// clang-format on

TEST(identity_includes_the_type)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_EVERYTHING);
	const struct sv_cluster *sveltos =
		sv_fleet_cluster_peek(all.fleet, "sveltos", "fleet", "a");
	assert_int_equal(sveltos->summary_count, 2);
	assert_int_equal(sv_fleet_cluster_peek(all.fleet, "Capi", "fleet", "a")->summary_count, 0);
	assert_document(sveltos->namespaces, "[a, b]");
	sv_auto_free char *flags =
		sv_place_flags(sv_fleet_summary_peek(all.fleet, "fleet", "web-a"));
	assert_string_equal(flags, "-c Sveltos/fleet/a -p ClusterProfile/web");
}

TEST(summaries_outlive_their_cluster_and_profile)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_SELECTED);
	assert_null(sv_fleet_summary_peek(all.fleet, "fleet", "removed-a")->profile->object);
	const struct sv_summary *stranded =
		sv_fleet_summary_peek(all.fleet, "fleet", "web-deregistered");
	assert_null(stranded->cluster->object);
	assert_true(stranded->selected);
}

TEST(equal_specs_are_one_pointer)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_SELECTED);
	const struct sv_summary *current = sv_fleet_summary_peek(all.fleet, "fleet", "web-a");
	const struct sv_summary *lagging = sv_fleet_summary_peek(all.fleet, "fleet", "web-b");
	assert_ptr_equal(current->spec, current->profile->spec);
	assert_ptr_equal(lagging->spec,
			 sv_fleet_summary_peek(all.fleet, "fleet", "removed-a")->spec);
	assert_ptr_not_equal(lagging->spec, current->spec);
	assert_true(lagging->paused);
}

TEST(a_profile_cannot_reach_outside_its_namespace)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_NO_SUMMARIES);
	const struct sv_profile *tools =
		sv_fleet_profile_peek(all.fleet, "Profile", "team", "tools");
	assert_document(sv_at(tools->spec, "policyRefs"),
			"[{kind: Secret, namespace: team, name: keys}]");
}

TEST(but_the_login_of_a_remote_kustomization_keeps_its_namespace)
{
	json_auto_t *profile =
		document("{kind: Profile, metadata: {namespace: team}, spec: {"
			 "policyRefs: [{remoteURL: {secretRef: {namespace: shared}}}], "
			 "kustomizationRefs: [{remoteURL: {secretRef: {namespace: shared}}}]}}");
	json_auto_t *spec = sv_spec_of_profile(profile);
	assert_document(
		spec,
		"{policyRefs: [{namespace: team, remoteURL: {secretRef: {namespace: team}}}], "
		"kustomizationRefs: [{namespace: team, remoteURL: {secretRef: {namespace: "
		"shared}}}]}");
}

TEST(a_filter_keeps_the_neighbours_as_evidence)
{
	auto_loaded narrow = load_fleet(objects, "profile: [web]", SV_EXTENT_SELECTED);
	assert_null(sv_fleet_summary_peek(narrow.fleet, "fleet", "removed-a"));
	assert_non_null(sv_fleet_summary_peek(narrow.fleet, "fleet", "web-a")->cluster->object);
	auto_loaded wide = load_fleet(objects, "profile: [web]", SV_EXTENT_NEIGHBOURS);
	assert_false(sv_fleet_summary_peek(wide.fleet, "fleet", "removed-a")->selected);
}

TEST(a_selection_must_match_and_be_unambiguous)
{
	static const char *const cases[][2] = {
		{"managedCluster: [a]", "Capi/fleet/a, Sveltos/fleet/a"},
		{"managedCluster: [b, absent]", "-c absent"},
		{"managedCluster: ['x,y=z']", "-c x,y=z"},
		{"selector: env=test", "-l env=test"},
		{"{managedCluster: [b], selector: env=prod}", "-l env=prod"},
		{"profile: [absent]", "-p absent"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		auto_loaded some = load_fleet(objects, cases[i][0], SV_EXTENT_SELECTED);
		sv_auto_error err = {0};
		assert_false(sv_fleet_check_selection(some.fleet, some.selection, &err));
		assert_contains(err.text, cases[i][1]);
	}
}

TEST(matching_follows_selectors_sets_and_dependents)
{
	static const char *const expected[][2] = {
		{"ClusterProfile/base",
		 "Sveltos/fleet/a by dependency"}, /* through web, cycle and all */
		{"ClusterProfile/picked", "Sveltos/fleet/b by name"},
		{"ClusterProfile/removed", ""},
		{"ClusterProfile/web",
		 "Sveltos/fleet/a by selector"}, /* the CAPI namesake is not ready */
		{"Profile/team/tools", ""},
	};
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_EVERYTHING);
	static const char *const reasons[] = {[SV_MATCH_UNKNOWN] = "chance",
					      [SV_MATCH_SELECTOR] = "selector",
					      [SV_MATCH_NAMED] = "name",
					      [SV_MATCH_DEPENDENCY] = "dependency"};
	struct sv_matcher *matcher = sv_matcher_new(all.fleet, all.cache);
	assert_int_equal(all.fleet->profile_count, SV_COUNT(expected));
	for (size_t p = 0; p < SV_COUNT(expected); p++) {
		sv_auto_buffer matched = {0};
		for (size_t c = 0; c < all.fleet->cluster_count; c++) {
			const struct sv_cluster *cluster = all.fleet->clusters[c];
			sv_auto_error err = {0};
			enum sv_match match =
				sv_matcher_test(matcher, all.fleet->profiles[p], cluster, &err);
			if (match)
				sv_buffer_format(&matched, "%s/%s by %s", cluster->type,
						 cluster->id, reasons[match]);
		}
		assert_string_equal(all.fleet->profiles[p]->id, expected[p][0]);
		assert_string_equal(sv_buffer_peek(&matched), expected[p][1]);
	}
	sv_matcher_free(matcher);
}

TEST(an_overlay_replaces_and_hides)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_NO_SUMMARIES);
	json_auto_t *web =
		document("{" CONFIG "ClusterProfile, metadata: {name: web}, spec: {tier: 1}}");
	struct sv_ref base = {SV_CONFIG_API, "ClusterProfile", "", "base"};
	sv_cache_overlay(all.cache, sv_ref_of(web), web);
	sv_cache_overlay(all.cache, base, NULL);
	sv_auto_error err = {0};
	sv_auto(sv_fleet_freep) struct sv_fleet *proposed =
		sv_fleet_load(all.cache, all.selection, SV_EXTENT_NO_SUMMARIES, &err);
	assert_int_equal(
		sv_spec_tier(sv_fleet_profile_peek(proposed, "ClusterProfile", "", "web")->spec),
		1);
	assert_null(sv_fleet_profile_peek(proposed, "ClusterProfile", "", "base"));
	assert_null(sv_cache_get_peek(all.cache, base, &err));
	assert_int_equal(err.code, SV_NOT_FOUND);
}

/* Finding the route sends nothing to the address. */
static const char *route_to(const char *server)
{
	auto_loaded all = load_fleet(objects, "{}", SV_EXTENT_NO_SUMMARIES);
	sv_auto_free char *kubeconfig =
		sv_format("{current-context: c, clusters: [{name: c, cluster: {server: '%s'}}], "
			  "contexts: [{name: c, context: {cluster: c}}]}",
			  server);
	sv_auto_free char *encoded = sv_base64_encode(kubeconfig, strlen(kubeconfig));
	json_auto_t *secret = json_pack("{s:{s:s}}", "data", "kubeconfig", encoded);
	json_auto_t *stored = document("- {apiVersion: v1, kind: Secret, metadata: {namespace: "
				       "fleet, name: b-sveltos-kubeconfig}}\n"
				       "- {apiVersion: v1, kind: Service, metadata: {namespace: "
				       "default, name: kubernetes}, spec: {clusterIP: 127.0.0.9}}");
	json_object_update(json_array_get(stored, 0), secret);
	sv_auto(sv_endpoint_freep) struct sv_endpoint *management =
		sv_endpoint_from_objects(stored);
	struct sv_management_cache *cache = sv_cache_new(management, &(struct sv_api_options){0});

	sv_auto_error err = {0};
	sv_auto(sv_routes_freep) struct sv_routes *routes =
		sv_routes_load(&(struct sv_options){0}, &(struct sv_config){0}, &err);
	struct sv_access access = {cache, management, routes};
	struct sv_cluster_client *client = sv_cluster_client_new(
		&access, sv_fleet_cluster_peek(all.fleet, "Sveltos", "fleet", "b"));
	const char *route = sv_client_route_peek(client);
	sv_cluster_client_free(client);
	sv_cache_free(cache);
	return route;
}

TEST(the_in_cluster_address_means_the_callers_own_connection)
{
	assert_string_equal(route_to("https://kubernetes.default.svc"), "caller");
	assert_string_equal(route_to("https://127.0.0.9:443"), "caller");
	assert_string_equal(route_to("https://127.0.0.9:6443"), "secret");
	assert_string_equal(route_to("https://127.0.0.1"), "secret");
}

static void add_controller(struct sv_install *install, const char *role, const char *container)
{
	sv_auto_free char *text =
		sv_format("{metadata: {namespace: sveltos, name: c, labels: {control-plane: %s}}, "
			  "spec: {template: {spec: {containers: [{name: proxy}, %s]}}}}",
			  role, container);
	json_auto_t *deployment = document(text);
	sv_install_add(install, deployment);
}

TEST(each_controller_has_its_own_mode_and_shard)
{
	sv_auto(sv_install_clear) struct sv_install install = {0};
	assert_false(sv_install_lacks_shard(&install, "east"));
	assert_int_equal(sv_install_agent_mode(&install, SV_ROLE_ADDONS, ""), SV_AGENT_UNKNOWN);
	add_controller(
		&install, "addon-controller",
		"{name: controller, image: 'mirror:5000/a:v1.9.0@sha256:00', args: "
		"[--agent-in-mgmt-cluster=false, --shard-key, west, --agent-in-mgmt-cluster]}");
	add_controller(&install, "classifier", "{name: manager, args: [--version=main]}");
	assert_string_equal(sv_install_controller_peek(&install, SV_ROLE_ADDONS, "west")->version,
			    "v1.9.0");
	assert_int_equal(sv_install_agent_mode(&install, SV_ROLE_ADDONS, "west"), SV_AGENTLESS);
	assert_int_equal(sv_install_agent_mode(&install, SV_ROLE_CLASSIFIER, ""),
			 SV_AGENT_IN_CLUSTER);
	assert_true(sv_install_lacks_shard(&install, ""));
	assert_string_equal(install.namespace, "sveltos");
}

TEST(a_version_that_the_image_contradicts_is_unknown_and_the_image_likelier)
{
	static const char *const rows[][2] = {
		{"v1.14.0", "v1.14.0"},
		{"v1.14.0-fips", "v1.14.0"},
		{"stable", "v1.14.0"},
		{"v1.13.0", ""},
	};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		sv_auto(sv_install_clear) struct sv_install install = {0};
		sv_auto_free char *container = sv_format(
			"{name: controller, image: 'a:%s', args: [--version=v1.14.0]}", rows[i][0]);
		add_controller(&install, "addon-controller", container);
		assert_string_equal(install.controllers[0].version, rows[i][1]);
		assert_string_equal(sv_install_release(&install, "").name,
				    sv_or(rows[i][1], rows[i][0]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(identity_includes_the_type),
		cmocka_unit_test(summaries_outlive_their_cluster_and_profile),
		cmocka_unit_test(equal_specs_are_one_pointer),
		cmocka_unit_test(a_profile_cannot_reach_outside_its_namespace),
		cmocka_unit_test(but_the_login_of_a_remote_kustomization_keeps_its_namespace),
		cmocka_unit_test(a_filter_keeps_the_neighbours_as_evidence),
		cmocka_unit_test(a_selection_must_match_and_be_unambiguous),
		cmocka_unit_test(matching_follows_selectors_sets_and_dependents),
		cmocka_unit_test(an_overlay_replaces_and_hides),
		cmocka_unit_test(the_in_cluster_address_means_the_callers_own_connection),
		cmocka_unit_test(each_controller_has_its_own_mode_and_shard),
		cmocka_unit_test(
			a_version_that_the_image_contradicts_is_unknown_and_the_image_likelier),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
