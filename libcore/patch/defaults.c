#include "patch/defaults.h"

#include <fnmatch.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "patch/list_keys.h"

#define POD "*/template/spec/"
#define CONTAINER "*ontainers/*/"
#define ROLLING "\"rollingUpdate\":{\"maxSurge\":\"25%\",\"maxUnavailable\":\"25%\"}"

static const struct {
	const char *kind; /* NULL: any built-in one */
	const char *pointer;
	const char *value;
} defaults[] = {
	{"Deployment", "/spec/replicas", "1"},
	{"Deployment", "/spec/progressDeadlineSeconds", "600"},
	{"Deployment", "/spec/strategy", "{\"type\":\"RollingUpdate\"," ROLLING "}"},
	{"Deployment", "/spec/strategy/type", "\"RollingUpdate\""},
	{"Deployment", "/spec/strategy/rollingUpdate/max*", "\"25%\""},
	{"StatefulSet", "/spec/replicas", "1"},
	{"StatefulSet", "/spec/podManagementPolicy", "\"OrderedReady\""},
	{"StatefulSet", "/spec/updateStrategy",
	 "{\"type\":\"RollingUpdate\",\"rollingUpdate\":{\"partition\":0}}"},
	{"StatefulSet", "/spec/persistentVolumeClaimRetentionPolicy",
	 "{\"whenDeleted\":\"Retain\",\"whenScaled\":\"Retain\"}"},
	{"DaemonSet", "/spec/updateStrategy",
	 "{\"type\":\"RollingUpdate\",\"rollingUpdate\":{\"maxSurge\":0,\"maxUnavailable\":1}}"},
	{"CronJob", "/spec/concurrencyPolicy", "\"Allow\""},
	{"CronJob", "/spec/suspend", "false"},
	{"CronJob", "/spec/successfulJobsHistoryLimit", "3"},
	{"CronJob", "/spec/failedJobsHistoryLimit", "1"},
	{"HorizontalPodAutoscaler", "/spec/minReplicas", "1"},
	{"Secret", "/type", "\"Opaque\""},
	{"Service", "/spec/type", "\"ClusterIP\""},
	{"Service", "/spec/sessionAffinity", "\"None\""},
	{"Service", "/spec/internalTrafficPolicy", "\"Cluster\""},
	{"Job", "/spec/completionMode", "\"NonIndexed\""},
	{"Job", "/spec/parallelism", "1"},
	{"Job", "/spec/backoffLimit", "6"},
	{"Job", "/spec/suspend", "false"},
	{"PriorityClass", "/preemptionPolicy", "\"PreemptLowerPriority\""},
	{"StorageClass", "/reclaimPolicy", "\"Delete\""},
	{"StorageClass", "/volumeBindingMode", "\"Immediate\""},
	{"CSIDriver", "/spec/attachRequired", "true"},
	{"CSIDriver", "/spec/volumeLifecycleModes", "[\"Persistent\"]"},
	{NULL, "/roleRef/apiGroup", "\"rbac.authorization.k8s.io\""},
	{NULL, "*/spec/volumeMode", "\"Filesystem\""},
	{NULL, "*/fieldRef/apiVersion", "\"v1\""},
	{NULL, "/spec/revisionHistoryLimit", "10"},
	{NULL, "*/ports/*/protocol", "\"TCP\""},
	{NULL, POD "dnsPolicy", "\"ClusterFirst\""},
	{NULL, POD "restartPolicy", "\"Always\""},
	{NULL, POD "schedulerName", "\"default-scheduler\""},
	{NULL, POD "securityContext", "{}"},
	{NULL, POD "terminationGracePeriodSeconds", "30"},
	{NULL, POD "volumes/*/defaultMode", "420"},
	{NULL, CONTAINER "resources", "{}"},
	{NULL, CONTAINER "terminationMessagePath", "\"/dev/termination-log\""},
	{NULL, CONTAINER "terminationMessagePolicy", "\"File\""},
	{NULL, CONTAINER "*Probe/failureThreshold", "3"},
	{NULL, CONTAINER "*Probe/periodSeconds", "10"},
	{NULL, CONTAINER "*Probe/successThreshold", "1"},
	{NULL, CONTAINER "*Probe/timeoutSeconds", "1"},
	{NULL, CONTAINER "httpGet/scheme", "\"HTTP\""},
};

static const json_t *sibling_peek(const json_t *object, const char *pointer, const char *key)
{
	json_auto_t *steps = sv_pointer_split(pointer);
	const char *last = NULL;
	return sv_at(sv_pointer_parent_peek(object, steps, &last), key);
}

static json_t *pull_policy(const char *image)
{
	const char *name = sv_or(strrchr(image, '/'), image);
	bool latest = !strpbrk(name, ":@") || sv_ends(name, ":latest");
	return json_string(latest ? "Always" : "IfNotPresent");
}

json_t *sv_default_at(const json_t *object, const char *pointer)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	if (!sv_group_is_built_in(group) || sv_is_crd(sv_ref_of(object)))
		return NULL;
	if (fnmatch(CONTAINER "imagePullPolicy", pointer, 0) == 0)
		return pull_policy(sv_json_text_peek(sibling_peek(object, pointer, "image")));
	if (fnmatch("/spec/ports/*/targetPort", pointer, 0) == 0)
		return json_deep_copy(sibling_peek(object, pointer, "port"));
	sv_auto_free char *as_in_template =
		sv_object_is(object, "", "Pod") ? sv_format("/template%s", pointer) : NULL;
	const char *place = sv_or(as_in_template, pointer);
	if (fnmatch(POD "serviceAccount", place, 0) == 0)
		return json_deep_copy(sibling_peek(object, pointer, "serviceAccountName"));
	for (size_t i = 0; i < SV_COUNT(defaults); i++) {
		sv_auto_error ignored = {0};
		if ((!defaults[i].kind || sv_equal(defaults[i].kind, sv_object_kind(object))) &&
		    fnmatch(defaults[i].pointer, place, 0) == 0)
			return sv_json_parse(defaults[i].value, strlen(defaults[i].value),
					     &ignored);
	}
	return NULL;
}

/* Of the object at `place`, if there is one. */
static void fill(json_t *object, const json_t *live, const char *place, const char *const *keys)
{
	json_t *holder = sv_pointer_peek(object, place);
	const json_t *stored = sv_pointer_peek(live, place);
	for (; *keys && json_is_object(holder); keys++) {
		sv_auto_free char *pointer = sv_format("%s/%s", place, *keys);
		if (!sv_at(holder, *keys) && (!stored || sv_at(stored, *keys)))
			json_object_set_new(holder, *keys, sv_default_at(object, pointer));
	}
}

static void fill_containers(json_t *object, const json_t *live, const char *pod, const char *list)
{
	for (size_t i = 0; i < json_array_size(sv_at(sv_pointer_peek(object, pod), list)); i++) {
		sv_auto_free char *container = sv_format("%s/%s/%zu", pod, list, i);
		fill(object, live, container,
		     SV_WORDS("imagePullPolicy", "resources", "terminationMessagePath",
			      "terminationMessagePolicy"));
		for (const char *const *kind = SV_WORDS("liveness", "readiness", "startup"); *kind;
		     kind++) {
			sv_auto_free char *probe = sv_format("%s/%sProbe", container, *kind);
			fill(object, live, probe,
			     SV_WORDS("failureThreshold", "periodSeconds", "successThreshold",
				      "timeoutSeconds"));
		}
	}
}

void sv_defaults_fill(json_t *object, const json_t *live)
{
	const char *kind = sv_object_kind(object);
	for (size_t i = 0; i < SV_COUNT(defaults); i++) {
		const char *pointer = defaults[i].pointer, *last = strrchr(pointer, '/');
		if (!sv_equal(defaults[i].kind, kind) || strchr(pointer, '*'))
			continue;
		sv_auto_free char *place = sv_copy_bytes(pointer, (size_t)(last - pointer));
		fill(object, live, place, SV_WORDS(last + 1));
	}
	if (sv_one_of(kind, "Deployment", "StatefulSet", "DaemonSet"))
		fill(object, live, "/spec", SV_WORDS("revisionHistoryLimit"));
	const char *pod = sv_equal(kind, "CronJob") ? "/spec/jobTemplate/spec/template/spec"
						    : "/spec/template/spec";
	fill(object, live, pod,
	     SV_WORDS("dnsPolicy", "restartPolicy", "schedulerName", "securityContext",
		      "terminationGracePeriodSeconds"));
	fill_containers(object, live, pod, "initContainers");
	fill_containers(object, live, pod, "containers");
}

static void default_ports(json_t *after, const json_t *live, const char *pointer)
{
	json_t *ports = sv_pointer_peek(after, pointer);
	const json_t *live_ports = sv_pointer_peek(live, pointer);
	for (size_t i = 0; i < json_array_size(ports); i++) {
		json_t *port = json_array_get(ports, i);
		if (sv_json_equal(port, json_array_get(live_ports, i)))
			continue;
		sv_auto_free char *place = sv_format("%s/%zu", pointer, i);
		fill(after, NULL, place, SV_WORDS("protocol", "targetPort"));
	}
}

static void keep_node_ports(json_t *ports, const json_t *live_ports)
{
	json_auto_t *taken = json_object();
	json_auto_t *by_name = json_object();
	sv_json_each(port, ports) {
		sv_auto_free char *number = sv_format("%d", (int)sv_integer_at(port, "nodePort"));
		json_object_set_new(taken, number, json_true());
	}
	sv_json_each(port, live_ports) {
		sv_auto_free char *number = sv_format("%d", (int)sv_integer_at(port, "nodePort"));
		if (!sv_at(taken, number))
			json_object_set_new(by_name, sv_text_at(port, "name"),
					    json_deep_copy(sv_at(port, "nodePort")));
	}
	sv_json_each(port, ports)
		if (!sv_at(port, "nodePort"))
			json_object_set(port, "nodePort", sv_at(by_name, sv_text_at(port, "name")));
}

void sv_default_new_ports(json_t *after, const json_t *live)
{
	bool is_service = sv_object_is(after, "", "Service");
	if (is_service)
		default_ports(after, live, "/spec/ports");
	if (is_service && sv_one_of(sv_text_at(after, "spec", "type"), "NodePort", "LoadBalancer"))
		keep_node_ports(sv_at(after, "spec", "ports"), sv_at(live, "spec", "ports"));
	const json_t *containers = sv_at(after, "spec", "template", "spec", "containers");
	for (size_t i = 0; i < json_array_size(containers); i++) {
		sv_auto_free char *pointer =
			sv_format("/spec/template/spec/containers/%zu/ports", i);
		default_ports(after, live, pointer);
	}
}
