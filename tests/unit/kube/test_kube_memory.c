#include "doc/selector.h"
#include "kube/api.h"
#include "kube/snapshot/memory_transport.h"
#include "kube/transport/recorder.h"
#include "support.h"

static const char objects_text[] =
	"- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: x, labels: {t: web}}}\n"
	"- {apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: z, labels: {t: db}}}\n"
	"- {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}\n"
	"- {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: x}, type: tls}\n"
	"- {apiVersion: a.io/v1, kind: Role, metadata: {name: 'a=b,c'}}\n"
	"- {apiVersion: a.io/v1, kind: Thing, metadata: {name: t}}\n"
	"- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,\n"
	"   metadata: {name: d}, spec: {group: b.io, names: {kind: Gadget},\n"
	"   versions: [{name: v1}, {name: v2, served: false}]}}\n";

struct cluster {
	struct sv_endpoint *endpoint;
	struct sv_api *api;
};

static void leave(struct cluster *cluster)
{
	sv_api_close(cluster->api);
	sv_endpoint_free(cluster->endpoint);
}

static struct cluster enter(struct sv_recorder *recorder)
{
	json_auto_t *objects = document(objects_text);
	struct sv_endpoint *endpoint = sv_endpoint_from_objects(objects);
	struct sv_api_options options = {.member = "m", .recorder = recorder};
	return (struct cluster){endpoint, sv_api_open(endpoint, &options)};
}

static void check_list(struct cluster cluster, struct sv_list list, enum sv_code code,
		       const char *expected)
{
	sv_auto_buffer names = {0};
	sv_api_list(cluster.api, &list, 1);
	sv_json_each(object, list.items)
		sv_buffer_add(&names, sv_object_name(object));
	assert_int_equal(list.error.code, code);
	assert_string_equal(sv_buffer_peek(&names), expected);
	sv_list_clear(&list);
}

static enum sv_code get(struct cluster cluster, const char *kind, const char *namespace,
			const char *name)
{
	sv_auto_error err = {0};
	json_decref(sv_api_get(cluster.api, (struct sv_ref){"v1", kind, namespace, name}, &err));
	return err.code;
}

TEST(plain_objects_are_a_whole_cluster)
{
	sv_auto(leave) struct cluster cluster = enter(NULL);
	check_list(cluster, (struct sv_list){"v1", "ConfigMap"}, SV_OK, "abc");
	check_list(cluster, (struct sv_list){"v1", "ConfigMap", "default"}, SV_OK, "c");
	check_list(cluster, (struct sv_list){"v1", "ConfigMap", "", "t,t!=web"}, SV_OK, "b");
	check_list(cluster, (struct sv_list){"v1", "ConfigMap", "", "", "metadata.name!=a"}, SV_OK,
		   "bc");
	check_list(cluster, (struct sv_list){"v1", "Secret", "", "", "type==tls"}, SV_OK, "s");
	sv_auto_free char *by_name = sv_name_selector("a=b,c");
	check_list(cluster, (struct sv_list){"a.io/v1", "Role", "", "", by_name}, SV_OK, "a=b,c");
	assert_int_equal(get(cluster, "ConfigMap", "x", "a"), SV_OK);
	assert_int_equal(get(cluster, "ConfigMap", "x", "b"), SV_NOT_FOUND);
}

TEST(kinds_come_from_objects_definitions_and_the_table)
{
	sv_auto(leave) struct cluster cluster = enter(NULL);
	check_list(cluster, (struct sv_list){"a.io/", "Thing"}, SV_OK, "t");
	check_list(cluster, (struct sv_list){"b.io/v1", "Gadget"}, SV_OK, "");
	check_list(cluster, (struct sv_list){"b.io/v2", "Gadget"}, SV_NOT_SERVED, "");
	check_list(cluster, (struct sv_list){"config.projectsveltos.io/v1beta1", "ClusterSummary"},
		   SV_OK, "");
}

static struct cluster replay(void)
{
	sv_auto(sv_recorder_freep) struct sv_recorder *recorder = sv_recorder_new();
	sv_auto(leave) struct cluster live = enter(recorder);
	check_list(live, (struct sv_list){"v1", "ConfigMap", "", "t"}, SV_OK, "ab");
	check_list(live, (struct sv_list){"v1", "Secret", "x", .metadata_only = true}, SV_OK, "s");
	assert_int_equal(get(live, "ConfigMap", "x", "gone"), SV_NOT_FOUND);
	sv_auto_error denied = {0};
	sv_error_set(&denied, SV_FORBIDDEN, "no");
	json_auto_t *read = document("{apiVersion: v1, kind: Pod}");
	sv_recorder_add_read(recorder, "m", read, &denied);

	json_auto_t *saved = sv_recorder_member(recorder, "m");
	struct sv_endpoint *endpoint = sv_memory_endpoint(
		"saved", sv_at(saved, "items"), sv_at(saved, "reads"), sv_at(saved, "discovery"));
	return (struct cluster){endpoint, sv_api_open(endpoint, NULL)};
}

TEST(a_recording_answers_narrower_questions)
{
	sv_auto(leave) struct cluster saved = replay();
	check_list(saved, (struct sv_list){"v1", "ConfigMap", "", "t in (db,x),!u"}, SV_OK, "b");
	check_list(saved, (struct sv_list){"v1", "ConfigMap", "x", "t=web"}, SV_OK, "a");
	check_list(saved, (struct sv_list){"v1", "Secret", "x", .metadata_only = true}, SV_OK, "s");
	assert_int_equal(get(saved, "ConfigMap", "z", "b"), SV_OK);
	assert_int_equal(get(saved, "ConfigMap", "x", "gone"), SV_NOT_FOUND);
	assert_int_equal(get(saved, "Secret", "x", "other"), SV_NOT_FOUND);
}

TEST(what_was_not_recorded_is_never_absent)
{
	sv_auto(leave) struct cluster saved = replay();
	check_list(saved, (struct sv_list){"v1", "ConfigMap"}, SV_NOT_IN_SNAPSHOT, "ab");
	check_list(saved, (struct sv_list){"v1", "ConfigMap", "", "t!=web"}, SV_NOT_IN_SNAPSHOT,
		   "b");
	check_list(saved, (struct sv_list){"v1", "Service"}, SV_NOT_IN_SNAPSHOT, "");
	check_list(saved, (struct sv_list){"v1", "Secret", "x", "", "type=tls"}, SV_NOT_IN_SNAPSHOT,
		   "");
	assert_int_equal(get(saved, "ConfigMap", "default", "c"), SV_NOT_IN_SNAPSHOT);
	assert_int_equal(get(saved, "Secret", "x", "s"), SV_NOT_IN_SNAPSHOT);
	assert_int_equal(get(saved, "Secret", "z", "s"), SV_NOT_IN_SNAPSHOT);
	assert_int_equal(get(saved, "Pod", "x", "p"), SV_FORBIDDEN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_objects_are_a_whole_cluster),
		cmocka_unit_test(kinds_come_from_objects_definitions_and_the_table),
		cmocka_unit_test(a_recording_answers_narrower_questions),
		cmocka_unit_test(what_was_not_recorded_is_never_absent),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
