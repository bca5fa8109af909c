#include "kube/snapshot/builtin.h"

#include "base/text.h"
#include "kube/transport/discovery.h"

static const struct group {
	const char *api_version, *namespaced, *cluster_wide;
} groups[] = {
	{"v1",
	 "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate "
	 "ReplicationController ResourceQuota Secret Service ServiceAccount",
	 "Namespace Node PersistentVolume"},
	{"admissionregistration.k8s.io/v1", "",
	 "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
	 "ValidatingWebhookConfiguration"},
	{"apiextensions.k8s.io/v1", "", "CustomResourceDefinition"},
	{"apiregistration.k8s.io/v1", "", "APIService"},
	{"apps/v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
	{"autoscaling/v2", "HorizontalPodAutoscaler", ""},
	{"autoscaling/v1", "HorizontalPodAutoscaler", ""},
	{"batch/v1", "CronJob Job", ""},
	{"certificates.k8s.io/v1", "", "CertificateSigningRequest"},
	{"coordination.k8s.io/v1", "Lease", ""},
	{"discovery.k8s.io/v1", "EndpointSlice", ""},
	{"flowcontrol.apiserver.k8s.io/v1", "", "FlowSchema PriorityLevelConfiguration"},
	{"networking.k8s.io/v1", "Ingress NetworkPolicy", "IngressClass IPAddress ServiceCIDR"},
	{"node.k8s.io/v1", "", "RuntimeClass"},
	{"policy/v1", "PodDisruptionBudget", ""},
	{"rbac.authorization.k8s.io/v1", "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
	{"resource.k8s.io/v1", "ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"},
	{"scheduling.k8s.io/v1", "", "PriorityClass"},
	{"storage.k8s.io/v1", "CSIStorageCapacity",
	 "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"},
	{"config.projectsveltos.io/v1beta1",
	 "ClusterConfiguration ClusterReport ClusterSummary Profile",
	 "ClusterProfile ClusterPromotion"},
	{"lib.projectsveltos.io/v1beta1",
	 "ClassifierReport ConfigurationBundle ConfigurationGroup ResourceSummary Set "
	 "SveltosCluster",
	 "Classifier ClusterSet RoleRequest"},
};

/* The resource is only shown in messages, so English rules will do. */
static void add_kind(json_t *document, const char *api_version, const char *kind, bool namespaced)
{
	sv_auto_free char *name = sv_lower(kind);
	const char *ending = sv_ends(name, "ss") ? "es" : sv_ends(name, "s") ? "" : "s";
	if (sv_ends(name, "cy") || sv_ends(name, "ry") || sv_ends(name, "ty")) {
		name[strlen(name) - 1] = '\0';
		ending = "ies";
	}
	sv_auto_free char *plural = sv_format("%s%s", name, ending);
	sv_discovery_add(document,
			 &(struct sv_kind){api_version, NULL, kind, plural, namespaced, true});
}

static void add_kinds(json_t *document, const char *api_version, const char *names, bool namespaced)
{
	json_auto_t *kinds = sv_json_split(names, ' ');
	sv_json_each(kind, kinds)
		add_kind(document, api_version, sv_json_text_peek(kind), namespaced);
}

void sv_builtin_discovery_add(json_t *document, const json_t *object)
{
	const json_t *spec = sv_is_crd(sv_ref_of(object)) ? sv_at(object, "spec") : NULL;
	sv_json_each(version, sv_at(spec, "versions")) {
		sv_auto_free char *api_version =
			sv_api_version(sv_text_at(spec, "group"), sv_text_at(version, "name"));
		if (!json_is_false(sv_at(version, "served")))
			add_kind(document, api_version, sv_text_at(spec, "names", "kind"),
				 !sv_equal(sv_text_at(spec, "scope"), "Cluster"));
	}
}

json_t *sv_builtin_discovery(const json_t *objects, bool management)
{
	json_t *document = json_object();
	/* Versions that objects come in are the best ones, so they get their places first. */
	json_t *served = sv_json_ensure_object_peek(document, "served");
	sv_json_each(object, objects)
		sv_json_ensure_object_peek(served, sv_text_at(object, "apiVersion"));
	for (size_t i = 0; i < SV_COUNT(groups); i++) {
		if (!management && sv_starts(groups[i].api_version, "config.projectsveltos.io/"))
			continue;
		add_kinds(document, groups[i].api_version, groups[i].namespaced, true);
		add_kinds(document, groups[i].api_version, groups[i].cluster_wide, false);
	}
	sv_json_each(object, objects)
		sv_builtin_discovery_add(document, object);
	sv_json_each(object, objects) {
		struct sv_ref ref = sv_ref_of(object);
		if (!sv_at(served, ref.api_version, ref.kind))
			add_kind(document, ref.api_version, ref.kind, *ref.namespace != '\0');
	}
	return document;
}
