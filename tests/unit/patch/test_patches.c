#include "support.h"

#include "base/buffer.h"
#include "base/text.h"
#include "patch/exclusions.h"
#include "patch/list_keys.h"
#include "patch/patch.h"

#define HEAD "apiVersion: v1, kind: Pod, metadata: {name: web}"
#define POD(spec) "{" HEAD ", spec: " spec "}"
#define PATCH(body, target) "{patch: '" body "', target: " target "}"
#define FOR_PODS(body) PATCH(body, "{kind: Pod}")
#define REMOVE_A "[{op: remove, path: /spec/a}]"

static json_t *patched(const char *source, const char *patch_list, struct sv_error *err)
{
	sv_auto_free char *listed = sv_format("[%s]", patch_list);
	json_auto_t *list = document(listed);
	json_auto_t *input = document(source);
	sv_auto(sv_patches_freep) struct sv_patches *patches = sv_patches_parse(list, err);
	if (!patches)
		return NULL;
	json_t *result = json_is_array(input) ? sv_patches_apply_manifest(patches, input, err)
					      : sv_patches_apply_object(patches, input, err);
	assert_document(input, source);
	return result;
}

/* A `source` that is a list is patched as a Helm manifest. */
static void assert_patched(const char *source, const char *patches, const char *expected)
{
	sv_auto_error err = {0};
	json_auto_t *result = patched(source, patches, &err);
	if (!result)
		fail_msg("%s", err.text);
	assert_document(result, expected);
}

static void assert_refused(const char *source, const char *patches, const char *message)
{
	sv_auto_error err = {0};
	assert_null(patched(source, patches, &err));
	assert_contains(err.text, message);
}

TEST(every_json_operation_works)
{
	assert_patched(
		POD("{l: [a, b], m: 1}"),
		FOR_PODS(
			"[{op: add, path: /spec/l/-, value: c}, {op: add, path: /spec/l/0, value: "
			"z},"
			" {op: remove, path: /spec/l/1}, {op: replace, path: /spec/l/-1, value: d},"
			" {op: test, path: /spec/m, value: 1}, {op: copy, from: /spec/m, path: "
			"/spec/c},"
			" {op: move, from: /spec/m, path: /spec/v}, {op: replace, path: /spec/new, "
			"value: 2}]"),
		POD("{l: [z, b, d], c: 1, v: 1, new: 2}"));
	assert_refused(POD("{l: []}"), FOR_PODS("[{op: add, path: /spec/l/1, value: 1}]"),
		       "no index 1");
	assert_refused(POD("{m: 1}"), FOR_PODS("[{op: test, path: /spec/m, value: 2}]"), "differs");
	assert_refused(POD("{}"), FOR_PODS("[{op: set, path: /spec/m}]"), "op must be");
}

TEST(only_annotations_need_no_parent)
{
	assert_refused(POD("{}"), FOR_PODS("[{op: add, path: /metadata/labels/a, value: b}]"),
		       "patch 1: Pod web: add /metadata/labels/a: the parent");
	assert_patched(POD("{}"), FOR_PODS("[{op: add, path: /metadata/annotations/a, value: 1}]"),
		       "{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {a: '1'}}, "
		       "spec: {}}");
}

TEST(a_removal_is_judged_on_the_unpatched_object)
{
	assert_patched(POD("{}"),
		       FOR_PODS("[{op: add, path: /spec/a, value: 1}]") "," FOR_PODS(REMOVE_A),
		       POD("{a: 1}"));
	assert_refused("[" POD("{}") "]", FOR_PODS(REMOVE_A), "nothing to remove");
}

TEST(targets_match_whole_values_and_stated_namespaces)
{
	assert_patched(POD("{a: 1}"), PATCH(REMOVE_A, "{name: we}"), POD("{a: 1}"));
	assert_patched(POD("{a: 1}"), PATCH(REMOVE_A, "{name: db|w.*, version: v1}"), POD("{}"));
	assert_patched(POD("{a: 1}"), PATCH(REMOVE_A, "{labelSelector: app}"), POD("{a: 1}"));
	assert_patched(POD("{a: 1}"), PATCH(REMOVE_A, "{namespace: default}"), POD("{a: 1}"));
	assert_patched("[" POD("{a: 1}") "]", PATCH(REMOVE_A, "{namespace: default}"),
		       "[" POD("{}") "]");
	assert_refused(POD("{}"), PATCH(REMOVE_A, "{name: '*'}"), "patch 1: target: name");
}

TEST(a_patch_without_a_target_must_name_its_object)
{
	assert_refused(POD("{a: 1}"), "{patch: '" REMOVE_A "'}", "needs a target");
	assert_patched(POD("{a: 1}"), "{patch: '" POD("{a: 2}") "'}", POD("{a: 2}"));
	assert_refused("{apiVersion: v1, kind: Pod, metadata: {name: db}}",
		       "{patch: '" POD("{}") "'}", "give it a target");
}

TEST(a_flawed_body_fails_only_where_it_is_used)
{
	assert_refused(POD("{}"), FOR_PODS(""), "empty");
	assert_refused(POD("{}"), FOR_PODS("{kind: Pod, spec: {}}"), "metadata.name");
	assert_patched(POD("{}"), PATCH("", "{kind: Service}"), POD("{}"));
}

TEST(built_in_lists_merge_with_the_patchs_items_first)
{
	assert_patched(POD("{containers: [{name: a}, {name: b, args: [p], image: i}, {name: d}]}"),
		       FOR_PODS(POD("{containers: [{name: c}, {name: b, args: [q], image: null}, "
				    "{name: d, $patch: delete}]}")),
		       POD("{containers: [{name: c}, {name: b, args: [q]}, {name: a}]}"));
	assert_patched(POD("{containers: [{name: a}], m: {a: 1}}"),
		       FOR_PODS(POD("{containers: [{name: c}, {$patch: replace}], m: {$patch: "
				    "replace, b: 2}}")),
		       POD("{containers: [{name: c}], m: {b: 2}}"));
	assert_refused(POD("{containers: []}"), FOR_PODS(POD("{containers: [{image: i}]}")),
		       "/spec/containers: an item of the patch lacks its name");
	assert_refused(POD("{m: {}}"), FOR_PODS(POD("{m: 5}")), "differ in type");
}

TEST(ports_are_told_apart_by_protocol)
{
#define PORTS(ports) POD("{containers: [{name: a, ports: [" ports "]}]}")
	assert_patched(
		PORTS("{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}"),
		FOR_PODS(PORTS("{containerPort: 53, protocol: UDP, name: dns}")),
		PORTS("{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP, "
		      "name: dns}"));
	assert_patched(PORTS("{containerPort: 80}"),
		       FOR_PODS(PORTS("{containerPort: 80, protocol: TCP, name: lost}")),
		       PORTS("{containerPort: 80}"));
}

TEST(a_custom_kinds_lists_are_replaced_and_its_identity_stays)
{
	assert_patched("{apiVersion: a.io/v1, kind: Pod, metadata: {name: db}, spec: {containers: "
		       "[{name: a}]}}",
		       FOR_PODS(POD("{containers: [{name: b}]}")),
		       "{apiVersion: a.io/v1, kind: Pod, metadata: {name: db}, spec: {containers: "
		       "[{name: b}]}}");
}

TEST(only_helm_deletes_a_whole_object)
{
	assert_patched(POD("{}"), FOR_PODS("{" HEAD ", $patch: delete}"), POD("{}"));
	assert_patched("[" POD("{}") "]", FOR_PODS("{" HEAD ", $patch: delete}"), "[]");
}

TEST(copies_cannot_blow_an_object_up)
{
	sv_auto_buffer body = {0};
	for (int i = 0; i < 64; i++)
		sv_buffer_format(&body, "{op: copy, from: /spec, path: /spec/k%d},", i);
	sv_auto_free char *patch = sv_format(FOR_PODS("[%s]"), body.data);
	sv_auto_free char *pod = sv_format(POD("{text: x%010000d}"), 0);
	assert_refused(pod, patch, "64 MiB");
}

TEST(list_keys_depend_on_kind_and_place)
{
	json_auto_t *service = document("{apiVersion: v1, kind: Service}");
	json_auto_t *job = document("{apiVersion: batch/v1, kind: CronJob}");
	json_auto_t *custom = document("{apiVersion: a.io/v1, kind: Service}");
	json_auto_t *ports = document("[{port: 53}, {port: 53, protocol: TCP}, {name: a}]");
	const struct sv_list_keys *keys = sv_list_keys_peek(service, "/spec/ports");
	sv_auto_free char *implied = sv_list_item_key(keys, json_array_get(ports, 0));
	sv_auto_free char *stated = sv_list_item_key(keys, json_array_get(ports, 1));
	assert_string_equal(implied, stated);
	assert_null(sv_list_item_key(keys, json_array_get(ports, 2)));
	assert_string_equal(
		sv_list_keys_peek(job,
				  "/spec/jobTemplate/spec/template/spec/containers/12/volumeMounts")
			->first,
		"mountPath");
	assert_null(sv_list_keys_peek(job, "/spec/jobTemplate/spec/template/spec/tolerations"));
	assert_null(sv_list_keys_peek(custom, "/spec/ports"));
	assert_null(sv_list_keys_peek(custom, "/metadata/finalizers")->first);
}

TEST(exclusions_give_the_paths_of_matching_targets)
{
	json_auto_t *source =
		document("[{paths: [/spec/a, /spec/absent, ''], target: {kind: Pod}},"
			 " {paths: [/spec/b], target: {kind: Po}}, {paths: [/spec/c]}]");
	json_auto_t *pod = document(POD("{a: 1, b: 2, c: 3}"));
	sv_auto_error err = {0};
	sv_auto(sv_exclusions_freep) struct sv_exclusions *exclusions =
		sv_exclusions_parse(source, &err);
	json_auto_t *paths = sv_exclusions_paths(exclusions, pod, &err);
	assert_document(paths, "[/spec/a, /spec/absent, /spec/c]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_json_operation_works),
		cmocka_unit_test(only_annotations_need_no_parent),
		cmocka_unit_test(a_removal_is_judged_on_the_unpatched_object),
		cmocka_unit_test(targets_match_whole_values_and_stated_namespaces),
		cmocka_unit_test(a_patch_without_a_target_must_name_its_object),
		cmocka_unit_test(a_flawed_body_fails_only_where_it_is_used),
		cmocka_unit_test(built_in_lists_merge_with_the_patchs_items_first),
		cmocka_unit_test(ports_are_told_apart_by_protocol),
		cmocka_unit_test(a_custom_kinds_lists_are_replaced_and_its_identity_stays),
		cmocka_unit_test(only_helm_deletes_a_whole_object),
		cmocka_unit_test(copies_cannot_blow_an_object_up),
		cmocka_unit_test(list_keys_depend_on_kind_and_place),
		cmocka_unit_test(exclusions_give_the_paths_of_matching_targets),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
