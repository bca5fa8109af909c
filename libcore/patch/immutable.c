#include "patch/immutable.h"

#include <fnmatch.h>

#include "base/text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "doc/quantity.h"
#include "patch/defaults.h"

#define RBAC "rbac.authorization.k8s.io"
#define STORAGE "storage.k8s.io"
#define EXTENSIONS "apiextensions.k8s.io"

struct update {
	const json_t *live;
	const json_t *next;
};

static bool is_marked_immutable(struct update update)
{
	return sv_true_at(update.live, "immutable");
}

static bool is_suspended(struct update update)
{
	return sv_true_at(update.live, "spec", "suspend");
}

static bool is_running(struct update update)
{
	return !is_suspended(update);
}

static bool is_not_indexed(struct update update)
{
	return !sv_equal(sv_text_at(update.live, "spec", "completionMode"), "Indexed");
}

static bool is_gated(struct update update)
{
	return json_array_size(sv_at(update.live, "spec", "schedulingGates"));
}

static bool is_not_gated(struct update update)
{
	return !is_gated(update);
}

static bool keeps_an_address(struct update update)
{
	return !sv_equal(sv_text_at(update.live, "spec", "type"), "ExternalName") &&
	       !sv_equal(sv_text_at(update.next, "spec", "type"), "ExternalName");
}

static bool has_an_address(struct update update)
{
	return keeps_an_address(update) &&
	       !sv_equal(sv_text_at(update.live, "spec", "clusterIP"), "None");
}

static bool stays_a_load_balancer(struct update update)
{
	return sv_equal(sv_text_at(update.live, "spec", "type"), "LoadBalancer") &&
	       sv_equal(sv_text_at(update.next, "spec", "type"), "LoadBalancer");
}

static bool is_unbound(struct update update)
{
	return !sv_equal(sv_text_at(update.live, "status", "phase"), "Bound");
}

/* Newer servers let a claim take back a growth that has not happened yet. */
static bool shrinks(struct update update)
{
	const json_t *asked = sv_at(update.next, "spec", "resources", "requests", "storage");
	const json_t *had = sv_at(update.live, "spec", "resources", "requests", "storage");
	return sv_quantity_less(asked, had) &&
	       !sv_quantity_less(sv_at(update.live, "status", "capacity", "storage"), asked);
}

enum freezing {
	ALWAYS,
	ONCE_SET, /* it may be given a first value */
	IF_GIVEN, /* that too, and when it is left out the server keeps it */
};

#define POD_MUTABLE                                                                                \
	"*ontainers/*/image", "/spec/activeDeadlineSeconds", "/spec/tolerations",                  \
		"/spec/schedulingGates"

static const struct frozen {
	const char *group;
	const char *kind;
	const char *const *pointers;
	bool (*applies)(struct update update);
	enum freezing freezing;
	const char *const *except; /* patterns of the pointers below that may change */
	const char *verdict;       /* in place of "is immutable" */
} frozen_fields[] = {
	{"", "ConfigMap", SV_WORDS("/data", "/binaryData", "/immutable"), is_marked_immutable},
	{"", "Secret", SV_WORDS("/type")},
	{"", "Secret", SV_WORDS("/data", "/immutable"), is_marked_immutable},
	{"", "Service", SV_WORDS("/spec/clusterIP", "/spec/clusterIPs/0"), keeps_an_address,
	 IF_GIVEN},
	{"", "Service", SV_WORDS("/spec/ipFamilies/0"), has_an_address, IF_GIVEN},
	{"", "Service", SV_WORDS("/spec/loadBalancerClass"), stays_a_load_balancer},
	{"", "Service", SV_WORDS("/spec/healthCheckNodePort"), stays_a_load_balancer, IF_GIVEN},
	{"", "PersistentVolumeClaim",
	 SV_WORDS("/spec/accessModes", "/spec/selector", "/spec/volumeMode",
		  "/spec/resources/limits")},
	{"", "PersistentVolumeClaim", SV_WORDS("/spec/storageClassName", "/spec/volumeName"), NULL,
	 ONCE_SET},
	{"", "PersistentVolumeClaim", SV_WORDS("/spec/dataSource", "/spec/dataSourceRef"), NULL,
	 IF_GIVEN},
	{"", "PersistentVolumeClaim", SV_WORDS("/spec/resources/requests"), is_unbound,
	 .verdict = "is immutable until the claim is bound"},
	{"", "PersistentVolumeClaim", SV_WORDS("/spec/resources/requests/storage"), shrinks,
	 .verdict = "cannot shrink"},
	{"", "PersistentVolume", SV_WORDS("/spec"),
	 .except = SV_WORDS("/spec/accessModes", "/spec/capacity", "/spec/claimRef",
			    "/spec/csi/controllerExpandSecretRef", "/spec/mountOptions",
			    "/spec/nodeAffinity", "/spec/persistentVolumeReclaimPolicy",
			    "/spec/storageClassName", "/spec/volumeAttributesClassName")},
	{"", "PersistentVolume", SV_WORDS("/spec/nodeAffinity"), NULL, ONCE_SET},
	{"", "Pod", SV_WORDS("/spec"), is_not_gated, .except = SV_WORDS(POD_MUTABLE)},
	{"", "Pod", SV_WORDS("/spec"), is_gated,
	 .except = SV_WORDS(POD_MUTABLE, "/spec/nodeSelector", "/spec/affinity")},
	{"", "ResourceQuota", SV_WORDS("/spec/scopes")},
	{"apps", "DaemonSet", SV_WORDS("/spec/selector")},
	{"apps", "Deployment", SV_WORDS("/spec/selector")},
	{"apps", "ReplicaSet", SV_WORDS("/spec/selector")},
	{"apps", "StatefulSet",
	 SV_WORDS("/spec/selector", "/spec/serviceName", "/spec/podManagementPolicy",
		  "/spec/volumeClaimTemplates"),
	 .except = SV_WORDS("/spec/volumeClaimTemplates/*/apiVersion",
			    "/spec/volumeClaimTemplates/*/kind",
			    "/spec/volumeClaimTemplates/*/status")},
	{"batch", "Job",
	 SV_WORDS("/spec/selector", "/spec/completionMode", "/spec/podFailurePolicy",
		  "/spec/backoffLimitPerIndex", "/spec/managedBy", "/spec/successPolicy")},
	{"batch", "Job", SV_WORDS("/spec/completions"), is_not_indexed},
	{"batch", "Job", SV_WORDS("/spec/template"), is_running},
	{"batch", "Job", SV_WORDS("/spec/template/spec"), is_suspended,
	 .except = SV_WORDS("*/spec/affinity", "*/spec/nodeSelector", "*/spec/schedulingGates",
			    "*/spec/tolerations", "*ontainers/*/resources")},
	{RBAC, "ClusterRoleBinding", SV_WORDS("/roleRef")},
	{RBAC, "RoleBinding", SV_WORDS("/roleRef")},
	{STORAGE, "CSIDriver", SV_WORDS("/spec/attachRequired", "/spec/volumeLifecycleModes")},
	{STORAGE, "StorageClass",
	 SV_WORDS("/provisioner", "/parameters", "/reclaimPolicy", "/volumeBindingMode")},
	{"scheduling.k8s.io", "PriorityClass", SV_WORDS("/value", "/preemptionPolicy")},
	{"networking.k8s.io", "IngressClass", SV_WORDS("/spec/controller")},
	{"node.k8s.io", "RuntimeClass", SV_WORDS("/handler")},
	{"discovery.k8s.io", "EndpointSlice", SV_WORDS("/addressType")},
	{EXTENSIONS, "CustomResourceDefinition", SV_WORDS("/spec/scope", "/spec/names/kind")},
};

struct search {
	struct update update;
	const struct frozen *frozen;
	struct sv_buffer pointer;
};

/* The server drops most zero values, so they are taken for absent. */
static bool is_excepted(const struct search *search)
{
	for (const char *const *pattern = search->frozen->except; pattern && *pattern; pattern++)
		if (fnmatch(*pattern, search->pointer.data, 0) == 0)
			return true;
	return false;
}

static bool differs(struct search *search, const json_t *was, const json_t *is);

static bool part_differs(struct search *search, const json_t *was, const json_t *is,
			 const char *step)
{
	size_t length = search->pointer.length;
	sv_pointer_add(&search->pointer, step);
	bool found =
		differs(search, sv_pointer_step_peek(was, step), sv_pointer_step_peek(is, step));
	sv_buffer_set_length(&search->pointer, length);
	return found;
}

static bool parts_differ(struct search *search, const json_t *was, const json_t *is)
{
	if (json_array_size(was) != json_array_size(is))
		return true;
	for (size_t i = 0; i < json_array_size(was); i++) {
		sv_auto_free char *index = sv_format("%zu", i);
		if (part_differs(search, was, is, index))
			return true;
	}
	sv_json_each_member(key, value, was)
		if (part_differs(search, was, is, key))
			return true;
	sv_json_each_member(key, value, is)
		if (!sv_at(was, key) && part_differs(search, was, is, key))
			return true;
	return false;
}

static bool differs(struct search *search, const json_t *was, const json_t *is)
{
	const char *pointer = search->pointer.data;
	if (sv_json_equal(was, is) || is_excepted(search))
		return false;
	if (sv_json_is_zero(was) && sv_json_is_zero(is))
		return sv_starts(pointer, "/data/") || sv_starts(pointer, "/binaryData/");
	if (sv_json_is_zero(is) && !json_is_boolean(is) && !json_is_number(is)) {
		json_auto_t *reset = sv_default_at(search->update.next, pointer);
		if (reset)
			return !sv_json_equal(was, reset);
	}
	const json_t *either = sv_json_is_zero(was) ? is : was;
	if (json_is_object(either) || json_is_array(either))
		return parts_differ(search, was, is);
	return !sv_contains(pointer, "/resources/") || !sv_quantity_equal(was, is);
}

static bool is_violated(struct update update, const struct frozen *frozen, const char *pointer)
{
	const json_t *was = sv_pointer_peek(update.live, pointer);
	const json_t *is = sv_pointer_peek(update.next, pointer);
	if ((frozen->freezing != ALWAYS && sv_json_is_zero(was)) ||
	    (frozen->freezing == IF_GIVEN && sv_json_is_zero(is)))
		return false;
	struct search search = {update, frozen};
	sv_buffer_add(&search.pointer, pointer);
	bool found = differs(&search, was, is);
	sv_buffer_clear(&search.pointer);
	return found;
}

static struct sv_immutable change_at(const char *pointer, const char *verdict)
{
	json_auto_t *steps = sv_pointer_split(pointer);
	sv_auto_free char *path = sv_json_join(steps, ".");
	return (struct sv_immutable){sv_copy(pointer), sv_format("%s %s", path, verdict)};
}

static bool drops_a_stored_version(struct update update)
{
	sv_json_each(name, sv_at(update.live, "status", "storedVersions"))
		if (!sv_json_find_peek(sv_at(update.next, "spec", "versions"), "name",
				       sv_json_text_peek(name)))
			return true;
	return false;
}

struct sv_immutable sv_immutable_find(const json_t *live, const json_t *next)
{
	struct update update = {live, next};
	for (size_t i = 0; i < SV_COUNT(frozen_fields); i++) {
		const struct frozen *frozen = &frozen_fields[i];
		if (!sv_object_is(live, frozen->group, frozen->kind) ||
		    (frozen->applies && !frozen->applies(update)))
			continue;
		const char *verdict =
			frozen->applies == is_marked_immutable
				? "cannot change, since the object is marked immutable"
				: sv_or(frozen->verdict, "is immutable");
		for (const char *const *pointer = frozen->pointers; *pointer; pointer++)
			if (is_violated(update, frozen, *pointer))
				return change_at(*pointer, verdict);
	}
	if (sv_is_crd(sv_ref_of(live)) && drops_a_stored_version(update))
		return change_at("/spec/versions", "must keep each of status.storedVersions");
	return (struct sv_immutable){0};
}

void sv_immutable_clear(struct sv_immutable *change)
{
	free(change->pointer);
	free(change->message);
}
