#include "support.h"

#include "change/backup.h"
#include "change/deletion.h"
#include "judge/stale/contents.h"
#include "judge/stale/leftover.h"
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
	json_auto_t *doomed = document("{web: true, front: true}");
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
	assert_null(sv_first_bystander_peek(contents, doomed));
	json_t *foreign = document("{apiVersion: v1, kind: Secret, metadata: {uid: x, "
				   "ownerReferences: [{uid: outside}]}}");
	json_array_append_new(contents, foreign);
	assert_ptr_equal(sv_first_bystander_peek(contents, doomed), foreign);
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
	assert_null(sv_judge_release(secret, &cluster, NULL));
	json_auto_t *record = document(
		"ClusterProfile/gone: {Helm: {charts: [{releaseName: up, namespace: a}]}}");
	json_auto_t *item = sv_judge_release(secret, &cluster, record);
	assert_string_equal(sv_text_at(item, "verdict"), "Orphaned");
	assert_string_equal(sv_text_at(item, "profile"), "ClusterProfile/gone");
	assert_false(sv_true_at(item, "prunable"));
}

TEST(no_flag_makes_a_system_namespace_prunable)
{
	json_auto_t *request = document("includeNamespaces: true");
	json_auto_t *object =
		document("{apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}");
	json_auto_t *item = sv_leftover_new(json_object(), object, "Orphaned", "gone");
	sv_leftover_require_opt_in(item, request);
	assert_contains(sv_text_at(item, "refusal"), "Kubernetes itself");
}

TEST(containers_are_deleted_last)
{
	json_auto_t *deletions =
		document("- object: {apiVersion: v1, kind: Namespace, name: a}\n"
			 "- object: {kind: ConfigurationGroup, namespace: a, name: b}\n"
			 "- object: {kind: ConfigurationBundle, namespace: a, name: c}\n");
	sv_deletions_order(deletions);
	sv_auto_buffer order = {0};
	sv_json_each(deletion, deletions)
		sv_buffer_add(&order, sv_text_at(deletion, "object", "name"));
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
		cmocka_unit_test(containers_are_deleted_last),
		cmocka_unit_test(a_restored_volume_can_bind_to_its_restored_claim),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
