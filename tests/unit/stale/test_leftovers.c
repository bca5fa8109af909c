#include "facts.h"
#include "support.h"

#include "base/text.h"
#include "change/backup.h"
#include "change/deletion.h"
#include "judge/stale/contents.h"
#include "judge/stale/proofs.h"
#include "judge/stale/release.h"

static bool same_revision(const char *before_text, const char *after_text)
{
	json_auto_t *before = document(before_text);
	json_auto_t *after = document(after_text);
	sv_auto_free char *first = sv_leftover_revision(before);
	sv_auto_free char *second = sv_leftover_revision(after);
	return sv_equal(first, second);
}

TEST(a_status_update_is_no_new_revision_but_any_edit_is)
{
	const char *workload = "metadata: {uid: a, generation: 1, resourceVersion: '1'}";
	assert_true(
		same_revision(workload, "metadata: {uid: a, generation: 1, resourceVersion: '2'}"));
	assert_false(
		same_revision(workload, "metadata: {uid: b, generation: 1, resourceVersion: '1'}"));
	assert_false(
		same_revision(workload, "metadata: {uid: a, generation: 1, annotations: {a: b}}"));
	assert_false(same_revision("metadata: {uid: a, resourceVersion: '1'}",
				   "metadata: {uid: a, resourceVersion: '2'}"));
}

TEST(children_and_furniture_do_not_hold_a_namespace)
{
	json_auto_t *to_delete = document("{web: true, front: true}");
	json_auto_t *contents = document(
		"- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: web}}\n"
		"- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {uid: rs, ownerReferences: "
		"[{uid: web}]}}\n"
		"- {apiVersion: v1, kind: Pod, metadata: {uid: pod, ownerReferences: [{uid: "
		"rs}]}}\n"
		"- {apiVersion: v1, kind: Service, metadata: {name: front, uid: front}}\n"
		"- {apiVersion: v1, kind: Endpoints, metadata: {name: front, uid: e}}\n"
		"- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, uid: s}}\n"
		"- {apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, uid: "
		"c}}\n");
	assert_null(sv_first_survivor_peek(contents, to_delete));
	json_t *foreign = document("{apiVersion: v1, kind: Secret, metadata: {uid: x, "
				   "ownerReferences: [{uid: outside}]}}");
	json_array_append_new(contents, foreign);
	assert_ptr_equal(sv_first_survivor_peek(contents, to_delete), foreign);
}

TEST(the_newest_revision_decides_whether_a_release_is_installed)
{
	json_auto_t *secrets = document(
		"- metadata: {namespace: a, labels: {name: up, version: '10', status: deployed}}\n"
		"- metadata: {namespace: a, labels: {name: up, version: '9', status: "
		"uninstalled}}\n"
		"- metadata: {namespace: a, labels: {name: down, version: '1', status: "
		"superseded}}\n"
		"- metadata: {namespace: a, labels: {name: down, version: '2', status: "
		"uninstalled}}\n");
	json_auto_t *releases = sv_newest_revisions(secrets);
	json_auto_t *keys = sv_json_sorted_keys(releases);
	assert_document(keys, "[/HelmRelease/a/up]");
}

TEST(a_release_installed_by_hand_is_nobodys_leftover)
{
	struct sv_cluster cluster = {"Sveltos", "fleet", "edge", "fleet/edge"};
	json_auto_t *secret =
		document("metadata: {namespace: a, labels: {name: up}, managedFields: "
			 "[{manager: Helm, operation: Update, fieldsV1: {f:data: {}}}]}");
	struct sv_fleet fleet = {0};
	assert_null(sv_judge_release(secret, &fleet, &cluster, NULL, NULL));
	json_auto_t *record = document(
		"ClusterProfile/gone: {Helm: {charts: [{releaseName: up, namespace: a}]}}");
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover =
		sv_judge_release(secret, &fleet, &cluster, record, NULL);
	json_t *item = leftover->finding.details;
	assert_int_equal(leftover->finding.verdict, SV_ORPHANED);
	assert_string_equal(leftover->finding.place.profile, "ClusterProfile/gone");
	assert_false(sv_judge_prunable(&leftover->proofs, item));
	assert_contains(sv_text_at(item, "refusal"), "only Helm");
}

TEST(no_flag_makes_a_system_namespace_prunable)
{

	json_auto_t *object =
		document("{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}");
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover =
		sv_leftover_new(SV_NO_PLACE, object, SV_ORPHANED, "gone");
	sv_prove_record(leftover, NULL, NULL);
	sv_prove_allowed(leftover, false, &(struct sv_options){.include_namespaces = true});
	assert_false(sv_judge_prunable(&leftover->proofs, leftover->finding.details));
	assert_contains(sv_text_at(leftover->finding.details, "refusal"), "Kubernetes itself");
}

TEST(a_proof_that_nobody_gave_is_a_refusal)
{
	for (enum sv_proof omitted = 0; omitted <= SV_PROOF_COUNT; omitted++) {
		sv_auto(sv_proofs_clear) struct sv_proofs proofs = {0};
		for (enum sv_proof proof = 0; proof < SV_PROOF_COUNT; proof++)
			if (proof != omitted)
				sv_proofs_settle(&proofs, proof, NULL);
		json_auto_t *item = json_object();
		bool whole = omitted == SV_PROOF_COUNT;
		assert_int_equal(sv_judge_prunable(&proofs, item), whole);
		assert_int_equal(sv_true_at(item, "prunable"), whole);
		assert_int_equal(sv_starts(sv_text_at(item, "refusal"), "nothing proves that "),
				 !whole);
	}
}

TEST(a_doubt_outlasts_a_later_proof)
{
	sv_auto(sv_proofs_clear) struct sv_proofs proofs = {0};
	sv_proofs_settle(&proofs, SV_PROOF_EMPTY, sv_copy("first"));
	sv_proofs_settle(&proofs, SV_PROOF_EMPTY, sv_copy("second"));
	for (enum sv_proof proof = 0; proof < SV_PROOF_COUNT; proof++)
		sv_proofs_settle(&proofs, proof, NULL);
	json_auto_t *item = json_object();
	sv_judge_prunable(&proofs, item);
	assert_document(item, "{prunable: false, refusal: first}");
}

/* The refusal of a ConfigMap whose profile is gone, given these facts; "" when it is prunable. */
static char *refusal_of_orphan(struct sv_suspect suspect, const char *cluster_stamp)
{
	static const struct sv_cluster edge = {"Sveltos", "fleet", "edge", "fleet/edge",
					       .ready = true};
	json_auto_t *object = document(
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: shop, labels: "
		"{projectsveltos.io/reason: Resources}, annotations: "
		"{projectsveltos.io/owner-kind: "
		"ClusterProfile, projectsveltos.io/owner-name: gone, "
		"projectsveltos.io/reference-name: gone}}}");
	suspect.object = object;
	suspect.stamps = sv_stamps_read(object);
	suspect.stamps.cluster = cluster_stamp;
	suspect.cluster = &edge;
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover = sv_judge_suspect(&suspect);
	sv_prove_object(leftover, &suspect);
	sv_prove_allowed(leftover, false, NULL);
	sv_prove_fleet_read(leftover, &(struct sv_error){0});
	sv_prove_empty(leftover, NULL, NULL, NULL);
	sv_judge_prunable(&leftover->proofs, leftover->finding.details);
	return sv_copy(sv_text_at(leftover->finding.details, "refusal"));
}

TEST(each_fact_against_an_orphan_refuses_it)
{
	static const struct sv_cluster other = {.id = "fleet/other"};
	static const char here[] = "sveltos-fleet-edge";
	static const struct {
		struct sv_suspect facts;
		const char *stamp;
		const char *refusal;
		bool yields_to_name;
	} cases[] = {
		{{.foreign = true}, here, "another management cluster"},
		{{.other_master = "a sign", .source_exists = true}, "", "a sign"},
		{{.claimant = "ClusterProfile/next"}, here, "ClusterProfile/next wants it"},
		{{.sibling_unrendered = true}, here, "cannot be rendered"},
		{{.profile_matches = true}, here, "may take it back"},
		{{.recorder = "ClusterProfile/web"}, here, "still records it"},
		{{.record_unread = true}, here, "could not be read"},
		{{.maybe_twin = &other}, here, "fleet/other may want it", true},
		{{.maybe_pulled = true}, here, "pull-mode", true},
		{{.source_exists = false}, "", "nothing shows", true},
		{{.source_exists = true, .in_management = true}, "", "nothing shows", true},
		{{.source_exists = true}, "", "", true},
		{{.in_management = true, .other_master = "a sign"}, here, "", true},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_suspect facts = cases[i].facts;
		sv_auto_free char *refusal = refusal_of_orphan(facts, cases[i].stamp);
		assert_contains(refusal, cases[i].refusal);
		assert_int_equal(!*refusal, !*cases[i].refusal);
		facts.named = true;
		sv_auto_free char *when_named = refusal_of_orphan(facts, cases[i].stamp);
		assert_string_equal(when_named, cases[i].yields_to_name ? "" : refusal);
	}
}

TEST(containers_are_deleted_last)
{
	json_auto_t *items =
		document("- object: {apiVersion: v1, kind: Namespace, name: a}\n"
			 "- object: {kind: ConfigurationGroup, namespace: a, name: b}\n"
			 "- object: {kind: ConfigurationBundle, namespace: a, name: c}\n");
	sv_auto_finding_list leftovers = findings_of(items, SV_PRUNE);
	sv_auto(sv_deletions_clear) struct sv_deletions deletions = {0};
	sv_each_finding(leftover, leftovers)
		*SV_APPEND(deletions.all, deletions.count) = leftover;
	auto_loaded empty = load_fleet("[]", "{}", SV_EXTENT_NO_SUMMARIES);
	sv_auto_lease lease = sv_cache_lease(empty.cache);
	sv_deletions_recheck(lease.api, &deletions);
	sv_auto_buffer order = {0};
	for (size_t i = 0; i < deletions.count; i++)
		sv_buffer_add(&order, deletions.all[i]->place.object.name);
	assert_string_equal(order.data, "cba");
}

TEST(a_restored_volume_can_bind_to_its_restored_claim)
{
	json_auto_t *live =
		document("{apiVersion: v1, kind: PersistentVolume, status: {phase: Bound}, "
			 "metadata: {name: a, uid: u, ownerReferences: [{uid: gone}]}, "
			 "spec: {claimRef: {name: data, uid: c, resourceVersion: '1'}}}");
	json_auto_t *saved = sv_backup_restorable(live);
	assert_document(saved, "{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, "
			       "spec: {claimRef: {name: data}}}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_status_update_is_no_new_revision_but_any_edit_is),
		cmocka_unit_test(children_and_furniture_do_not_hold_a_namespace),
		cmocka_unit_test(the_newest_revision_decides_whether_a_release_is_installed),
		cmocka_unit_test(a_release_installed_by_hand_is_nobodys_leftover),
		cmocka_unit_test(no_flag_makes_a_system_namespace_prunable),
		cmocka_unit_test(a_proof_that_nobody_gave_is_a_refusal),
		cmocka_unit_test(a_doubt_outlasts_a_later_proof),
		cmocka_unit_test(each_fact_against_an_orphan_refuses_it),
		cmocka_unit_test(containers_are_deleted_last),
		cmocka_unit_test(a_restored_volume_can_bind_to_its_restored_claim),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
