#include "desired/pass/scope.h"

#include "base/text.h"
#include "doc/object.h"
#include "fleet/names.h"
#include "patch/list_keys.h"

static const char *const cluster_scoped[] = {
	"APIService",
	"CSIDriver",
	"CSINode",
	"CertificateSigningRequest",
	"ClusterRole",
	"ClusterRoleBinding",
	"ClusterTrustBundle",
	"ComponentStatus",
	"CustomResourceDefinition",
	"DeviceClass",
	"FlowSchema",
	"IPAddress",
	"IngressClass",
	"MutatingAdmissionPolicy",
	"MutatingAdmissionPolicyBinding",
	"MutatingWebhookConfiguration",
	"Namespace",
	"Node",
	"PersistentVolume",
	"PodSecurityPolicy",
	"PriorityClass",
	"PriorityLevelConfiguration",
	"ResourceSlice",
	"RuntimeClass",
	"ServiceCIDR",
	"StorageClass",
	"ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding",
	"ValidatingWebhookConfiguration",
	"VolumeAttachment",
	"VolumeAttributesClass",
	NULL,
};

void sv_scope_learn(json_t *defined, const json_t *object)
{
	if (!sv_is_crd(sv_ref_of(object)))
		return;
	sv_auto_free char *key = sv_format("%s/%s", sv_text_at(object, "spec", "group"),
					   sv_text_at(object, "spec", "names", "kind"));
	bool cluster = sv_equal(sv_text_at(object, "spec", "scope"), "Cluster");
	json_object_set_new(defined, key,
			    json_integer(cluster ? SV_SCOPE_CLUSTER : SV_SCOPE_NAMESPACED));
}

enum sv_scope sv_scope_infer(const json_t *defined, const json_t *object)
{
	const char *kind = sv_object_kind(object);
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	sv_auto_free char *key = sv_format("%s/%s", group, kind);
	if (json_object_get(defined, key))
		return (enum sv_scope)sv_integer_at(defined, key);
	if (sv_group_is_built_in(group) ||
	    sv_one_of(group, "apiextensions.k8s.io", "apiregistration.k8s.io"))
		return sv_among(kind, cluster_scoped) ? SV_SCOPE_CLUSTER : SV_SCOPE_NAMESPACED;
	if (sv_equal(group, SV_CONFIG_GROUP))
		return sv_one_of(kind, "ClusterProfile", "ClusterPromotion") ? SV_SCOPE_CLUSTER
									     : SV_SCOPE_NAMESPACED;
	if (sv_equal(group, SV_LIB_GROUP) &&
	    sv_one_of(kind, "ClusterSet", "EventTrigger", "EventSource", "Classifier"))
		return SV_SCOPE_CLUSTER;
	if (sv_equal(kind, "SveltosCluster") || sv_object_is(object, SV_LIB_GROUP, "Set") ||
	    sv_one_of(group, SV_CAPI_GROUP, "source.toolkit.fluxcd.io"))
		return SV_SCOPE_NAMESPACED;
	return SV_SCOPE_UNKNOWN;
}
