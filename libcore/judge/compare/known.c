/* What Kubernetes' own types say about their fields. */
#include "doc/object.h"
#include "fleet/names.h"
#include "judge/compare/walk.h"

static bool is_bookkeeping(const char *annotation)
{
	return sv_one_of(annotation, SV_LAST_APPLIED, "deployment.kubernetes.io/revision",
			 "deprecated.daemonset.template.generation", SV_STAMP_ANNOTATIONS);
}

bool sv_spot_is_compared(const struct sv_spot *spot)
{
	if (!spot->parent->parent)
		return !sv_one_of(spot->key, "apiVersion", "kind", "status");
	if (sv_spot_is(spot->parent, "metadata", NULL))
		return sv_one_of(spot->key, "labels", "annotations", "finalizers",
				 "ownerReferences");
	if (sv_spot_is(spot->parent, "metadata", "annotations") && is_bookkeeping(spot->key))
		return false;
	return spot->wanted || !sv_one_of(spot->key, "kubectl.kubernetes.io/restartedAt",
					  "kubernetes.io/metadata.name");
}

/* $(NAME) expands only to a variable above it, and init containers run one after the other. */
bool sv_spot_is_sequence(const struct sv_spot *spot, const json_t *key_names)
{
	return sv_one_of(spot->key, "env", "initContainers") && sv_json_has_text(key_names, "name");
}

bool sv_walk_is_as_created(const struct sv_walk *walk)
{
	return sv_integer_at(walk->live, "metadata", "generation") == 1 ||
	       sv_object_is(walk->live, "", "Pod") || sv_object_is(walk->live, "batch", "Job");
}

/* A map whose keys and values are the user's own strings. */
static bool is_in_string_map(const struct sv_spot *spot)
{
	return spot->key && sv_one_of(spot->parent->key, "data", "binaryData", "labels",
				      "annotations", "matchLabels", "nodeSelector", "selector",
				      "parameters", "volumeAttributes", "options");
}

static bool is_in_resource_list(const struct sv_spot *spot)
{
	const char *list = spot->parent->key;
	if (sv_one_of(list, "limits", "requests"))
		return true;
	return !spot->walk->custom &&
	       sv_one_of(list, "hard", "overhead", "podFixed", "capacity", "max", "min", "default",
			 "defaultRequest", "maxLimitRequestRatio");
}

bool sv_spot_holds_quantity(const struct sv_spot *spot)
{
	if (!spot->key || is_in_string_map(spot))
		return false;
	return is_in_resource_list(spot) ||
	       sv_one_of(spot->key, "sizeLimit", "divisor", "averageValue") ||
	       (!spot->walk->custom && sv_equal(spot->parent->key, "target") &&
		sv_equal(spot->key, "value"));
}

/* Fields that are pointers in Go: a zero there differs from what their absence defaults to. */
static bool is_telling_zero(const char *key)
{
	return sv_one_of(key, "allowPrivilegeEscalation", "automountServiceAccountToken",
			 "enableServiceLinks", "hostUsers", "runAsUser", "runAsGroup", "fsGroup",
			 "replicas", "minReplicas", "minAvailable", "maxUnavailable", "maxSurge",
			 "tolerationSeconds", "ttlSecondsAfterFinished", "startingDeadlineSeconds",
			 "terminationGracePeriodSeconds", "backoffLimit", "revisionHistoryLimit",
			 "successfulJobsHistoryLimit", "failedJobsHistoryLimit", "storageClassName",
			 "stabilizationWindowSeconds", "allocateLoadBalancerNodePorts", "minimum",
			 "maximum", "default", "additionalProperties");
}

static bool is_telling_empty_map(const struct sv_spot *spot)
{
	return sv_one_of(spot->key, "emptyDir", "podSelector", "namespaceSelector", "labelSelector",
			 "selector", "default") ||
	       sv_one_of(spot->parent->key, "subresources", "properties");
}

bool sv_spot_keeps_zero(const struct sv_spot *spot, const json_t *value)
{
	if (!spot->key)
		return true;
	if (json_is_null(value) || json_is_array(value) ||
	    sv_one_of(spot->key, "metadata", "labels", "annotations"))
		return false;
	if (!json_is_object(value) && (is_in_string_map(spot) || is_in_resource_list(spot)))
		return true;
	if (spot->walk->custom)
		return !spot->walk->reencoded;
	/* A PriorityClass has no default for it. */
	if (json_is_number(value) && sv_equal(spot->key, "value"))
		return true;
	return json_is_object(value) ? is_telling_empty_map(spot) : is_telling_zero(spot->key);
}

bool sv_spot_is_default(const struct sv_spot *spot)
{
	static const struct {
		const char *key;
		const char *text; /* or, when NULL, the number */
		json_int_t number;
	} defaults[] = {
		{"protocol", "TCP"},
		{"scope", "*"},
		{"apiVersion", "v1"},
		{"kind", "PersistentVolumeClaim"},
		{"volumeMode", "Filesystem"},
		{"apiGroup", "rbac.authorization.k8s.io"},
		{"divisor", "0"},
		{"pathType", "ImplementationSpecific"},
		{"expirationSeconds", NULL, 3600},
		{"defaultMode", NULL, 0644},
		{"port", NULL, 443},
	};
	if (spot->walk->custom || !spot->key || is_in_string_map(spot))
		return false;
	if (sv_equal(spot->key, "status"))
		return sv_equal(sv_text_at(spot->live, "phase"), "Pending");
	/* A LimitRange's defaults follow from its bounds. */
	if (sv_equal(sv_object_kind(spot->walk->object), "LimitRange"))
		return sv_one_of(spot->key, "default", "defaultRequest") ||
		       sv_one_of(spot->parent->key, "default", "defaultRequest");
	if (sv_equal(spot->key, "port") && !sv_equal(spot->parent->key, "service"))
		return false;
	for (size_t i = 0; i < SV_COUNT(defaults); i++)
		if (sv_equal(spot->key, defaults[i].key))
			return defaults[i].text
				       ? sv_equal(json_string_value(spot->live), defaults[i].text)
				       : sv_json_integer(spot->live) == defaults[i].number;
	return false;
}
