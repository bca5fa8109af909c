#include "patch/list_keys.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/pointer.h"

struct known_list {
	const char *kind; /* NULL: any built-in kind */
	const char *path; /* without indexes; it may lie anywhere unless it starts with "/" */
	struct sv_list_keys keys;
};

/* Kustomize has the schema of Kubernetes 1.21, so its patches merge no list added since. */
static const struct known_list known_lists[] = {
	{NULL, "metadata/finalizers", {.merges = true}},
	{NULL, "metadata/ownerReferences", {"uid", .merges = true}},
	{NULL, "spec/containers", {"name", .merges = true}},
	{NULL, "spec/initContainers", {"name", .merges = true}},
	{NULL, "spec/ephemeralContainers", {"name", .merges = true}},
	{NULL, "spec/volumes", {"name", .merges = true}},
	{NULL, "spec/imagePullSecrets", {"name", .merges = true}},
	{NULL, "spec/hostAliases", {"ip", .merges = true}},
	{NULL, "spec/topologySpreadConstraints", {"topologyKey", "whenUnsatisfiable", "", true}},
	{NULL, "spec/resourceClaims", {"name"}},
	{NULL, "spec/schedulingGates", {"name"}},
	{NULL, "containers/ports", {"containerPort", "protocol", "TCP", true}},
	{NULL, "initContainers/ports", {"containerPort", "protocol", "TCP", true}},
	{NULL, "ephemeralContainers/ports", {"containerPort", "protocol", "TCP"}},
	{NULL, "env", {"name", .merges = true}},
	{NULL, "volumeMounts", {"mountPath", .merges = true}},
	{NULL, "volumeDevices", {"devicePath", .merges = true}},
	{NULL, "resources/claims", {"name"}},
	{NULL, "/status/conditions", {"type", .merges = true}},
	{"Service", "/spec/ports", {"port", "protocol", "TCP", true}},
	{"ServiceAccount", "/secrets", {"name", .merges = true}},
	{"Node", "/spec/podCIDRs", {.merges = true}},
	{"CSINode", "/spec/drivers", {"name", .merges = true}},
	{"CSIDriver", "/spec/volumeLifecycleModes", {0}},
	{NULL, "/webhooks", {"name", .merges = true}},
	{NULL, "/webhooks/matchConditions", {"name"}},
	{NULL, "/spec/matchConditions", {"name"}},
	{"ValidatingAdmissionPolicy", "/spec/variables", {"name"}},
	{"ValidatingAdmissionPolicyBinding", "/spec/validationActions", {0}},
};

bool sv_group_is_built_in(const char *group)
{
	return sv_one_of(group, "", "admissionregistration.k8s.io", "apiextensions.k8s.io",
			 "apiregistration.k8s.io", "apps", "autoscaling", "batch",
			 "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io",
			 "events.k8s.io", "extensions", "flowcontrol.apiserver.k8s.io",
			 "networking.k8s.io", "node.k8s.io", "policy", "rbac.authorization.k8s.io",
			 "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io");
}

static char *without_indexes(const char *pointer)
{
	struct sv_buffer path = {0};
	while (*pointer) {
		size_t length = 1 + strcspn(pointer + 1, "/");
		if (1 + strspn(pointer + 1, SV_DIGITS) != length)
			sv_buffer_add_bytes(&path, pointer, length);
		pointer += length;
	}
	return sv_buffer_take(&path);
}

static bool lies_at(const char *path, const char *known)
{
	if (*known == '/')
		return sv_equal(path, known);
	size_t length = strlen(path);
	return length > strlen(known) && sv_ends(path, known) &&
	       path[length - strlen(known) - 1] == '/';
}

const struct sv_list_keys *sv_list_keys_peek(const json_t *object, const char *pointer)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	if (!sv_group_is_built_in(group) && !sv_pointer_within(pointer, "/metadata"))
		return NULL;
	sv_auto_free char *path = without_indexes(pointer);
	for (size_t i = 0; i < SV_COUNT(known_lists); i++) {
		const struct known_list *list = &known_lists[i];
		if (lies_at(path, list->path) &&
		    (!list->kind || sv_equal(list->kind, sv_object_kind(object))))
			return &list->keys;
	}
	return NULL;
}

char *sv_list_item_key(const struct sv_list_keys *keys, const json_t *item)
{
	const json_t *first = keys->first ? json_object_get(item, keys->first) : item;
	if (!first || json_is_null(first))
		return NULL;
	struct sv_buffer key = {0};
	sv_json_write(&key, first, SV_JSON_GO);
	if (keys->second)
		sv_buffer_join(&key, "/",
			       sv_or(sv_text_at(item, keys->second), keys->second_default));
	return sv_buffer_take(&key);
}

json_t *sv_list_index(const struct sv_list_keys *keys, const json_t *list)
{
	json_t *index = json_object();
	for (size_t i = 0; i < json_array_size(list); i++) {
		sv_auto_free char *key = sv_list_item_key(keys, json_array_get(list, i));
		if (key)
			json_object_set_new(index, key, json_integer((json_int_t)i));
	}
	return index;
}
